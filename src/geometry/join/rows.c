/* rows.c: reads an input's rows, computes their keys and boxes, and copies them. */
#include "graticule.h"

#include <float.h>

#include "access/detoast.h"
#include "access/sysattr.h"
#include "executor/executor.h"
#include "optimizer/optimizer.h"
#include "utils/datum.h"

#include "base/settings.h"
#include "geometry/geography/reach.h"
#include "geometry/index/key.h"
#include "geometry/join/rows.h"

#define LEAST_BLOCK 1024
#define MOST_BLOCK (32 * 1024)

#define PLAIN_POINT_HEADER (GEOMETRY_FORMAT_VERSION | GEOMETRY_POINT << HEADER_TYPE_SHIFT)

typedef struct PlainPoint
{
    Geometry head;
    double ordinates[2];
} PlainPoint;

void
arena_init(Arena *arena, Size limit)
{
    *arena = (Arena){.limit = limit};
    arena->context = AllocSetContextCreate(CurrentMemoryContext, "spatial join rows", 0,
                                           4 * LEAST_BLOCK, 4 * LEAST_BLOCK);
}

void
arena_reset(Arena *arena)
{
    MemoryContextReset(arena->context);
    *arena = (Arena){arena->context, .limit = arena->limit};
}

/* Blocks start small, for the many searches that have one row. What a block wastes is counted. */
static pg_noinline void *
arena_grow(Arena *arena, Size size)
{
    Size block = Min(Max(arena->used / 4, LEAST_BLOCK), MOST_BLOCK);

    if (size > block / 4)
    {
        void *own = MemoryContextAlloc(arena->context, size);

        arena->used += GetMemoryChunkSpace(own);
        return own;
    }
    arena->used += arena->end - arena->next + size;
    arena->next = (char *) MemoryContextAlloc(arena->context, MAXALIGN(block)) + size;
    arena->end = arena->next - size + MAXALIGN(block);
    return arena->next - size;
}

void *
arena_alloc(Arena *arena, Size size)
{
    size = MAXALIGN(size);
    if (unlikely(size > (Size) (arena->end - arena->next)))
        return arena_grow(arena, size);
    arena->used += size;
    arena->next += size;
    return arena->next - size;
}

void
side_init(Side *side, CustomScanState *node, PlanState *input, int first_place, List *readers)
{
    TupleTableSlot *slot = node->ss.ss_ScanTupleSlot;
    Bitmapset *read = NULL;

    *side = (Side){input, first_place, input ? ExecGetResultType(input)->natts : 0, slot,
                   node->ss.ps.ps_ExprContext};
    side->context->ecxt_scantuple = slot;
    side->kept = palloc(side->column_count * sizeof(KeptColumn));
    pull_varattnos((Node *) readers, INDEX_VAR, &read);
    for (int i = 0; i < side->column_count; i++)
    {
        Form_pg_attribute column = TupleDescAttr(slot->tts_tupleDescriptor, first_place + i);

        slot->tts_isnull[first_place + i] = true;
        if (!bms_is_member(first_place + i + 1 - FirstLowInvalidHeapAttributeNumber, read))
            continue;
        side->kept[side->kept_count++] =
            (KeptColumn){i, first_place + i, column->attlen, column->attbyval};
        side->sources_needed = i + 1;
    }
}

void
side_set_key(Side *side, CustomScanState *node, const Condition *condition, int argument,
             bool gives_distance)
{
    Expr *key = condition->arguments[argument];
    Bitmapset *read = NULL;

    side->key_source = IsA(key, Var) ? ((Var *) key)->varattno - 1 - side->first_place : -1;
    side->key = side->key_source < 0 ? ExecInitExpr(key, &node->ss.ps) : NULL;
    side->has_distance = gives_distance && condition->distance != NULL;
    if (side->has_distance && IsA(condition->distance, Const) &&
        !((Const *) condition->distance)->constisnull)
        side->fixed_distance = ((Const *) condition->distance)->constvalue;
    else if (side->has_distance)
        side->distance = ExecInitExpr(condition->distance, &node->ss.ps);
    side->is_geography = condition->kind == CONDITION_ON_EARTH;
    side->widens = side->has_distance || (gives_distance && side->is_geography);
    side->empties_match = condition->empties_match;
    side->has_empty_box = condition->kind != CONDITION_BOXES_MEET;
    pull_varattnos((Node *) list_make2(key, gives_distance ? condition->distance : NULL), INDEX_VAR,
                   &read);
    if (read != NULL)
        side->sources_needed =
            Max(side->sources_needed,
                bms_prev_member(read, -1) + FirstLowInvalidHeapAttributeNumber - side->first_place);
}

/* Most keys are points in a table, which need no more checks than these. */
static inline bool
read_plain_point(const char *value, uint32 *header, double *x, double *y)
{
    const size_t size = sizeof(PlainPoint) - VARHDRSZ;

    if (VARATT_IS_SHORT(value) && VARSIZE_SHORT(value) == size + VARHDRSZ_SHORT)
        value += VARHDRSZ_SHORT;
    else if (VARATT_IS_4B_U(value) && VARSIZE(value) == sizeof(PlainPoint))
        value += VARHDRSZ;
    else
        return false;
    memcpy(header, value, sizeof *header);
    memcpy(x, value + sizeof *header, sizeof *x);
    memcpy(y, value + sizeof *header + sizeof *x, sizeof *y);
    return *header % (1 << HEADER_SRID_SHIFT) == PLAIN_POINT_HEADER &&
           *header >> HEADER_SRID_SHIFT <= SRID_MAX && fabs(*x) + fabs(*y) < FLT_MAX / 2 &&
           setting_fast_paths;
}

static KeyKind
kind_of_key(const Operand *operand)
{
    GeometryType type = geometry_type(operand->head);

    if (box_is_empty(operand->box) || !geometry_has_simple_types(operand->head) ||
        !fast_paths_apply(operand->head))
        return KEY_OTHER;
    if (type == GEOMETRY_POLYGON || type == GEOMETRY_MULTIPOLYGON)
        return KEY_AREA;
    return type == GEOMETRY_POINT && operand->entry == NULL ? KEY_POINT : KEY_OTHER;
}

/* Where empty keys match each other, any place will do for them to meet at. */
static FloatBox
box_of_key(const Side *side, Box box, int32 srid, double distance)
{
    if (side->widens)
        box = side->is_geography ? geography_box_reach(box, srid, distance)
                                 : box_reach(box, distance);
    if (!box_is_empty(box))
        return box_to_float(box);
    if (side->empties_match)
        return (FloatBox){0};
    return side->has_empty_box ? box_to_float(EMPTY_BOX) : NO_BOX;
}

/* A value in another's memory would not outlast its row. */
static inline Size
prepare_column(const KeptColumn *column, Datum *value)
{
    struct varlena *pointer = (struct varlena *) DatumGetPointer(*value);

    if (column->length == -1 && VARATT_IS_EXTERNAL(pointer) && !VARATT_IS_EXTERNAL_ONDISK(pointer))
        *value = PointerGetDatum(detoast_external_attr(pointer));
    return datumGetSize(*value, false, column->length);
}

/* Makes room for a key, and copies the columns after it. The rest of the Row is zero. */
static inline Row *
start_row(const Side *side, const TupleTableSlot *slot, Size key_size, Arena *arena)
{
    Datum *values = side->scan_slot->tts_values;
    Size columns = sizeof(Row) + MAXALIGN(key_size);
    Size end = columns + MAXALIGN(side->kept_count * (sizeof(Datum) + sizeof(bool)));
    Size size = end;

    for (const KeptColumn *column = side->kept; column < side->kept + side->kept_count; column++)
    {
        values[column->place] = slot->tts_values[column->source];
        if (!column->by_value && !slot->tts_isnull[column->source])
            size += MAXALIGN(prepare_column(column, &values[column->place]));
    }

    Row *row = arena_alloc(arena, size);
    Datum *stored = (Datum *) ((char *) row + columns);
    bool *nulls = (bool *) (stored + side->kept_count);

    *row = (Row){.size = size, .columns = columns};
    for (int i = 0; i < side->kept_count; i++)
    {
        const KeptColumn *column = &side->kept[i];
        Datum value = values[column->place];

        nulls[i] = slot->tts_isnull[column->source];
        stored[i] = column->by_value ? value : end;
        if (column->by_value || nulls[i])
            continue;
        size = datumGetSize(value, false, column->length);
        memcpy((char *) row + end, DatumGetPointer(value), size);
        end += MAXALIGN(size);
    }
    return row;
}

static Row *
make_row(const Side *side, const TupleTableSlot *slot, Datum key, double distance, Arena *arena)
{
    const void *bytes = DatumGetPointer(key);
    Operand operand;
    uint32 header;
    double x, y;
    Row *row;

    if (read_plain_point(bytes, &header, &x, &y))
    {
        row = start_row(side, slot, sizeof(PlainPoint), arena);

        PlainPoint *point = (PlainPoint *) (row + 1);

        *point = (PlainPoint){{.header = header}, {x, y}};
        SET_VARSIZE(point, sizeof(PlainPoint));
        row->srid = (int32) (header >> HEADER_SRID_SHIFT);
        row->kind = KEY_POINT;
        row->box = side->widens ? box_of_key(side, (Box){x, y, x, y}, row->srid, distance)
                                : box_to_float((Box){x, y, x, y});
        return row;
    }
    operand_peek(&operand, key);
    if (operand.entry == NULL)
        bytes = operand.head;
    row = start_row(side, slot, VARSIZE_ANY(bytes), arena);
    memcpy(row + 1, bytes, VARSIZE_ANY(bytes));
    row->srid = geometry_srid(operand.head);
    row->kind = kind_of_key(&operand);
    row->box = box_of_key(side, side->is_geography ? geography_box(&operand) : operand.box,
                          row->srid, distance);
    return row;
}

static void
show_to_expressions(const Side *side, const TupleTableSlot *slot)
{
    TupleTableSlot *scan = side->scan_slot;

    ExecClearTuple(scan);
    for (int i = 0; i < side->sources_needed; i++)
    {
        scan->tts_values[side->first_place + i] = slot->tts_values[i];
        scan->tts_isnull[side->first_place + i] = slot->tts_isnull[i];
    }
    ExecStoreVirtualTuple(scan);
}

Row *
side_copy(Side *side, TupleTableSlot *slot, Arena *arena)
{
    bool key_is_null, distance_is_null = false;
    Datum key, distance = side->fixed_distance;
    Row *row;

    slot_getsomeattrs(slot, side->sources_needed);
    side_forget(side);

    MemoryContext outer = MemoryContextSwitchTo(side->context->ecxt_per_tuple_memory);

    if (side->key != NULL || side->distance != NULL)
        show_to_expressions(side, slot);
    if (side->key != NULL)
        key = ExecEvalExpr(side->key, side->context, &key_is_null);
    else
    {
        key = slot->tts_values[side->key_source];
        key_is_null = slot->tts_isnull[side->key_source];
    }
    if (side->distance != NULL)
        distance = ExecEvalExpr(side->distance, side->context, &distance_is_null);
    if (key_is_null || distance_is_null)
    {
        row = start_row(side, slot, 0, arena);
        row->box = NO_BOX;
    }
    else if (!side->has_distance)
        row = make_row(side, slot, key, 0, arena);
    else
    {
        row = make_row(side, slot, key, DatumGetFloat8(distance), arena);
        row->distance = DatumGetFloat8(distance);
    }
    MemoryContextSwitchTo(outer);
    return row;
}

Row *
side_read(Side *side, Arena *arena)
{
    if (side->input == NULL)
        return side_copy(side, side->scan_slot, arena);

    TupleTableSlot *slot = ExecProcNode(side->input);

    return TupIsNull(slot) ? NULL : side_copy(side, slot, arena);
}
