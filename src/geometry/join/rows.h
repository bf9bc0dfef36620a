/*
 * rows.h: the copies that a spatial join keeps of its input rows.
 *
 * A row is one run of bytes that may be moved: a Row, its key, and the columns that are still
 * needed. The key is the geometry by which it is joined, aligned, or else a pointer into TOAST.
 */
#ifndef GEOMETRY_JOIN_ROWS_H
#define GEOMETRY_JOIN_ROWS_H

#include "nodes/execnodes.h"
#include "utils/memutils.h"

#include "geometry/join/condition.h"
#include "geometry/join/packed_tree.h"
#include "geometry/relate/area_grid.h"

typedef enum KeyKind
{
    KEY_NULL, /* or the distance is; the row has NO_BOX and no key */
    KEY_POINT,
    KEY_AREA, /* polygons; this and KEY_POINT only where fast paths apply */
    KEY_OTHER
} KeyKind;

typedef struct Row
{
    FloatBox box; /* widened by the distance */
    uint32 size;
    uint32 columns; /* where they start */
    int32 srid;
    uint8 kind;
    bool is_matched;
    uint16 points_located; /* in an area, since its grid last changed; never 0 again */
    union
    {
        double distance; /* if the condition has one, and this side gives it */
        AreaGrid *grid;  /* if the condition has none */
    };
} Row;

/* Memory that is freed all at once. Its users keep to the limit, by asking arena_has_room. */
typedef struct Arena
{
    MemoryContext context;
    Size used, limit;
    char *next, *end;
} Arena;

extern void arena_init(Arena *arena, Size limit);
extern void arena_reset(Arena *arena);
extern void *arena_alloc(Arena *arena, Size size);

static inline bool
arena_has_room(const Arena *arena, Size size)
{
    return arena->used + size <= arena->limit;
}

typedef struct KeptColumn
{
    int source;   /* in the input's slot */
    int place;    /* in the node's scan slot */
    int16 length; /* as in pg_type */
    bool by_value;
} KeptColumn;

/* One argument of a condition, and the input whose rows it is computed from. */
typedef struct Side
{
    PlanState *input; /* NULL if the argument needs no row */
    int first_place, column_count;
    TupleTableSlot *scan_slot;
    ExprContext *context;
    int key_source; /* the input's column that is the key; -1 if the key is computed */
    ExprState *key, *distance;
    bool has_distance, is_geography;
    bool widens; /* its boxes: by the distance, or on the earth by the margin for rounding too */
    Datum fixed_distance;              /* stands for the expression if that is NULL */
    bool empties_match, has_empty_box; /* the second: whether an empty key may raise an error */
    int kept_count;
    KeptColumn *kept;
    int sources_needed;
} Side;

/*
 * The input's columns are those of the node's scan slot from first_place on. Rows keep the ones
 * that are read by the expressions of "readers".
 */
extern void side_init(Side *side, CustomScanState *node, PlanState *input, int first_place,
                      List *readers);

/* The key is that argument of the condition. */
extern void side_set_key(Side *side, CustomScanState *node, const Condition *condition,
                         int argument, bool gives_distance);

/* A row of the input that has come some other way. Otherwise as side_read. */
extern Row *side_copy(Side *side, TupleTableSlot *slot, Arena *arena);

/* The input's next row, or NULL. Uses the node's scan slot, and resets its per-tuple memory. */
extern Row *side_read(Side *side, Arena *arena);

/* Resets the node's per-tuple memory, which most rows do not touch. */
static inline void
side_forget(const Side *side)
{
    MemoryContext memory = side->context->ecxt_per_tuple_memory;

    if (!memory->isReset || memory->firstchild != NULL)
        MemoryContextReset(memory);
}

/* Puts the kept columns of a row in the scan slot; nulls, if the row is NULL. */
static inline void
side_load(const Side *side, const Row *row)
{
    Datum *values = side->scan_slot->tts_values;
    bool *nulls = side->scan_slot->tts_isnull;
    const Datum *stored = row ? (const Datum *) ((const char *) row + row->columns) : NULL;

    for (int i = 0; i < side->kept_count; i++)
    {
        const KeptColumn *column = &side->kept[i];

        nulls[column->place] = row == NULL || ((const bool *) (stored + side->kept_count))[i];
        values[column->place] = row == NULL        ? 0
                                : column->by_value ? stored[i]
                                                   : PointerGetDatum((char *) row + stored[i]);
    }
}

static inline Datum
row_key(const Row *row)
{
    return PointerGetDatum(row + 1);
}

/* The x and y of a KEY_POINT. */
static inline const double *
row_point(const Row *row)
{
    return (const double *) ((const Geometry *) (row + 1) + 1);
}

#endif
