/* probe.c: finds the ranges of ids in which a value, an interval or a place may be stored. */
#include "graticule.h"

#include "cypher/functions/points.h"
#include "cypher/operators/probe.h"
#include "geometry/earth/geodesic.h"
#include "store/model/elements.h"
#include "store/model/value_terms.h"
#include "value/property/number.h"

/* Past this many candidates, reading a key's geometries in order is the better way. */
#define MOST_INDEXED_TERMS 1000000

/* A probe reads all the values that are stored in no order so often, and then indexes them. */
#define SEARCHES_BEFORE_INDEXING 4

static void
add_range(Probe *probe, TermRange range)
{
    if (range.first == TERM_NONE)
        return;
    probe->ranges =
        array_grow(probe->ranges, &probe->capacity, probe->count + 1, sizeof(TermRange));
    probe->ranges[probe->count++] = range;
}

static void
add_term(Probe *probe, TermId term)
{
    add_range(probe, (TermRange){term, term});
}

static void
add_ranges(Probe *probe, TermRanges ranges)
{
    for (int i = 0; i < ranges.count; i++)
        add_range(probe, ranges.ranges[i]);
}

static void
add_everything(Probe *probe)
{
    add_range(probe, (TermRange){TERM_NONE + 1, TERM_MAX});
    probe->may_repeat = true;
}

static void
add_indexed(Probe *probe, const ValueIndex *index, Value value)
{
    for (int64 entry = value_index_find(index, value); entry != 0;
         entry = index->entries[entry - 1].next)
        add_term(probe, index->entries[entry - 1].id);
}

static void
index_node(Probe *probe, Execution *execution, const TermId *row)
{
    MemoryContext outer = execution_enter(execution);
    Value value = cypher_evaluate(execution, probe->second, row);

    if (!value_is_null(value))
        value_index_add(probe->nodes, value, row[probe->element]);
    execution_leave(execution, outer);
}

/* In the execution's memory. */
static void
index_nodes(Probe *probe, Execution *execution)
{
    Operator *branch = probe->branch;
    TermId *row = engine_borrow_row(execution->engine);

    probe->nodes = value_index_create(execution);
    branch_run_row(branch, row);
    while (operator_next(branch))
        for (int i = 0; i < branch->batch.size; i++)
        {
            int column = 0;

            query_tick();
            foreach_variable (variable, branch->layout)
                row[variable] = branch->batch.columns[column++][i];
            index_node(probe, execution, row);
        }
    engine_return_row(execution->engine, branch->layout);
}

static void
add_ranges_of(Probe *probe, Execution *execution, Value value)
{
    TermRanges ranges = value_ranges_equal(execution->graph, value);
    TermRange unordered = term_tag_range(TAG_VALUE);

    if (ranges.count > 0 && ranges.ranges[0].first == unordered.first &&
        ranges.ranges[0].last == unordered.last && ++probe->unordered > SEARCHES_BEFORE_INDEXING)
    {
        add_indexed(probe, index_stored_values(execution, probe->key), value);
        ranges.ranges[0].first = TERM_NONE;
    }
    add_ranges(probe, ranges);
}

/* A UUID reads as a string, and the several values of a key as a list. */
static void
add_equal(Probe *probe, Execution *execution, Value value)
{
    Value uuid;

    check_stack_depth();
    if (value_is_null(value) || value_is_element(value) || value.type == VALUE_PATH)
        return;
    if (value_is_temporal(value))
        add_term(probe, value_term_find(execution->graph, value));
    else
        add_ranges_of(probe, execution, value);
    if (value.type == VALUE_STRING && uuid_parse(value.string, value.length, &uuid))
        add_term(probe, value_term_find(execution->graph, uuid));
    if (value.type == VALUE_LIST && value.list->count > 1)
    {
        add_equal(probe, execution, value.list->items[0]);
        probe->may_repeat = true;
    }
}

static void
add_identical(Probe *probe, Execution *execution, Value id)
{
    add_term(probe, element_term_of_id(execution->graph,
                                       probe->type == TYPE_NODE ? TAG_VERTEX : TAG_EDGE, id));
}

static void
add_label(Probe *probe, Execution *execution, Value name)
{
    add_term(probe, name_find(execution->graph, TAG_VERTEX_LABEL, name.string, name.length));
    probe->may_repeat = true;
}

static void
add_each(Probe *probe, Execution *execution, Value sought)
{
    const ValueList *items = probe->is_list ? sought.list : &(ValueList){1, 1, &sought};

    if (probe->is_list && sought.type != VALUE_LIST && !value_is_null(sought))
        cypher_fail(TYPE_ERROR(InvalidArgumentType), "expected LIST but found %s",
                    cypher_type_name(sought));
    for (int i = 0; !value_is_null(sought) && i < items->count; i++)
    {
        query_tick();
        (probe->kind == PROBE_EQUAL      ? add_equal
         : probe->kind == PROBE_IDENTITY ? add_identical
                                         : add_label)(probe, execution, items->items[i]);
    }
}

/* Only numbers and moments are stored in their order. */
static void
add_between(Probe *probe, const Value *low, const Value *high)
{
    Value sample = low != NULL ? *low : *high;

    if (value_is_null(sample) ||
        (low != NULL && high != NULL && cypher_rank(*low) != cypher_rank(*high)))
        return;
    if (value_is_number(sample) || value_is_moment(sample))
        add_ranges(probe, value_ranges_between(low, high));
    else
        add_everything(probe);
}

bool
probe_region(ProbeKind kind, Value first, Value second, PointRegion *region)
{
    const Geometry *geometry = (const Geometry *) first.geometry;

    if (kind == PROBE_AROUND || kind == PROBE_BOX)
        return (kind == PROBE_BOX ? point_region_between : point_region_around)(first, second,
                                                                                region);
    if (first.type != VALUE_GEOMETRY)
        return false;
    *region = (PointRegion){geometry_box(geometry), kind == PROBE_NEAR};
    if (kind == PROBE_MEETS)
        return true;
    if (!value_is_number(second) || !(number_to_double(second) >= 0) ||
        !geometry_is_on_earth(geometry))
        return false;
    region->box = lon_lat_expand(region->box, number_to_double(second));
    return true;
}

static void
add_places(Probe *probe, Execution *execution, Value first, Value second)
{
    PointRegion region;

    if (value_is_null(first) || (probe->second != NULL && value_is_null(second)))
        return;

    /* The filter says what is wrong. */
    if (!probe_region(probe->kind, first, second, &region))
    {
        add_everything(probe);
        return;
    }
    if (probe->spatial == NULL)
    {
        MemoryContext outer = MemoryContextSwitchTo(execution->memory);

        probe->spatial = spatial_open(execution->graph, probe->key);
        MemoryContextSwitchTo(outer);
    }

    const TermId *terms;
    int64 count = (region.is_on_earth ? spatial_find_on_earth : spatial_find)(
        probe->spatial, region.box, MOST_INDEXED_TERMS, &terms);

    if (count < 0)
        add_range(probe, term_tag_range(TAG_GEOMETRY));
    for (int64 i = 0; i < count; i++)
        add_term(probe, terms[i]);
}

static int
compare_ranges(const void *a, const void *b)
{
    TermId left = ((const TermRange *) a)->first;
    TermId right = ((const TermRange *) b)->first;

    CHECK_FOR_INTERRUPTS();
    return (left > right) - (left < right);
}

static void
merge_ranges(Probe *probe)
{
    TermRange *ranges = probe->ranges;
    int64 kept = 0;

    qsort(ranges, probe->count, sizeof(TermRange), compare_ranges);
    for (int64 i = 0; i < probe->count; i++)
    {
        if (kept > 0 && ranges[i].first <= ranges[kept - 1].last)
            ranges[kept - 1].last = Max(ranges[kept - 1].last, ranges[i].last);
        else
            ranges[kept++] = ranges[i];
    }
    probe->count = kept;
}

VariableSet *
probe_add_reads(VariableSet *set, const Probe *probe)
{
    if (probe->first != NULL)
        set = cypher_add_reads(set, probe->first);
    return probe->second != NULL && probe->kind != PROBE_COMPUTED
               ? cypher_add_reads(set, probe->second)
               : set;
}

void
probe_aim(Probe *probe, Execution *execution, const TermId *row)
{
    /* It then grows where it is. */
    probe->ranges = array_grow(probe->ranges, &probe->capacity, 1, sizeof(TermRange));
    probe->count = 0;
    probe->may_repeat = false;
    if (probe->kind == PROBE_COMPUTED && probe->nodes == NULL)
        index_nodes(probe, execution);

    MemoryContext outer = execution_enter(execution);
    Value first = probe->first ? cypher_evaluate(execution, probe->first, row) : value_null();
    Value second = probe->second && probe->kind != PROBE_COMPUTED
                       ? cypher_evaluate(execution, probe->second, row)
                       : value_null();

    if (probe->kind == PROBE_COMPUTED)
        add_indexed(probe, probe->nodes, first);
    else if (probe->kind == PROBE_BETWEEN)
        add_between(probe, probe->first ? &first : NULL, probe->second ? &second : NULL);
    else if (probe->kind == PROBE_PRESENT)
        add_everything(probe);
    else if (probe_is_spatial(probe))
        add_places(probe, execution, first, second);
    else
        add_each(probe, execution, first);
    execution_leave(execution, outer);
    merge_ranges(probe);
}

static int64
count_range(const Probe *probe, Execution *execution, TermRange range)
{
    FactCursor *cursor = editor_cursor(&execution->editor, ORDER_POSX);

    query_tick();
    cursor_seek_range(cursor, &(Fact){.predicate = probe->key}, 1, range);
    return cursor_estimate(cursor);
}

int64
probe_count(const Probe *probe, Execution *execution, int64 enough)
{
    int64 count = 0;

    if (probe_finds_elements(probe))
        return probe->count;
    for (int64 i = 0; i < probe->count && count <= enough; i++)
        count += count_range(probe, execution, probe->ranges[i]);
    return count;
}

/* A writer must read even an empty range, to learn of what others put there. */
int64
probe_narrow(Probe *probe, Execution *execution)
{
    int64 total = 0;
    int64 kept = 0;

    if (probe_finds_elements(probe) || graph_tracks_reads(execution->graph))
        return probe_count(probe, execution, PG_INT64_MAX);
    for (int64 i = 0; i < probe->count; i++)
    {
        int64 count = count_range(probe, execution, probe->ranges[i]);

        probe->ranges[kept] = probe->ranges[i];
        kept += count > 0;
        total += count;
    }
    probe->count = kept;
    return total;
}
