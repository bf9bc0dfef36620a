/*
 * scan.c: makes the facts of a selection from the rows of its parts.
 *
 * They are all made at once and sorted, unless the cursor takes any order. Then each part is read
 * in turn, and first only a few of its rows, in case a limit needs no more.
 */
#include "graticule.h"

#include "catalog/pg_type.h"
#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "tables/join.h"
#include "tables/lookup.h"
#include "tables/pace.h"
#include "tables/scan.h"
#include "tables/selection.h"
#include "value/id_set.h"

#define FIRST_PAGE 256
#define PAGE_GROWTH 128
#define LAST_PAGE (FIRST_PAGE * PAGE_GROWTH)

#define ST_SORT sort_keys
#define ST_ELEMENT_TYPE Key
#define ST_COMPARE(left, right) key_compare(left, right)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

struct MappedScan
{
    Selection selection;
    FactOrder order;
    MemoryContext memory;
    Key start;
    Key high;
    Key low;

    bool streams;
    int64 next_part;
    int64 page;  /* the size of the next one of that part */
    IdSet given; /* the subjects of its earlier pages */

    Key *keys;
    int64 count;
    int64 capacity;
    int64 position;
};

MappedScan *
mapped_scan_open(MappedGraph *graph, FactOrder order, int wanted)
{
    MappedScan *scan = palloc(sizeof(MappedScan));

    *scan = (MappedScan){{graph, wanted},
                         order,
                         CurrentMemoryContext,
                         .start = {{PG_UINT64_MAX}},
                         .given = id_set_make(CurrentMemoryContext)};
    return scan;
}

void
mapped_scan_close(MappedScan *scan)
{
    if (scan->keys != NULL)
        pfree(scan->keys);
    if (scan->selection.parts != NULL)
        pfree(scan->selection.parts);
    pfree(scan);
}

static inline void
add_fact(MappedScan *scan, Fact fact)
{
    for (int column = 0; column < FACT_COLUMNS; column++)
        if (!range_holds(scan->selection.ranges[column], fact.term[column]))
            return;
    if (unlikely(scan->count == scan->capacity))
    {
        MemoryContext caller = MemoryContextSwitchTo(scan->memory);

        scan->keys = array_grow(scan->keys, &scan->capacity, scan->count + 1, sizeof(Key));
        MemoryContextSwitchTo(caller);
    }
    scan->keys[scan->count++] = key_from_fact(scan->order, fact.term);
}

static void
add_edge(MappedScan *scan, Mapping *edges, int64 row)
{
    const EdgeEnd *ends = edges->source->ends;
    int64 from = row_end(edges, row, END_FROM);
    int64 to = row_end(edges, row, END_TO);

    if (from >= 0 && to >= 0)
        add_fact(scan, (Fact){{row_element(ends[END_FROM].vertices, from), edges->label,
                               row_element(ends[END_TO].vertices, to), row_element(edges, row)}});
}

/* The row exists. */
static void
add_row(MappedScan *scan, const Part *part, int64 row)
{
    Mapping *mapping = part->mapping;

    query_tick();
    if (part->column != NULL)
    {
        TermId value = row_term(mapping, row, part->column);

        if (value != TERM_NONE)
            add_fact(scan, (Fact){{row_element(mapping, row), part->column->key, value,
                                   mapping_is_edge(mapping) ? TERM_NONE : property_id(part, row)}});
    }
    else if (mapping_is_edge(mapping))
        add_edge(scan, mapping, row);
    else
        add_fact(scan, (Fact){{row_element(mapping, row), TERM_LABEL, mapping->label}});
}

static void
add_rows(MappedScan *scan, const Part *part, RowList rows)
{
    for (int64 i = 0; i < rows.count; i++)
        add_row(scan, part, (int64) rows.rows[i]);
}

static void
add_anchored(MappedScan *scan, const Part *part)
{
    Mapping *const *owners = scan->selection.owners;
    FactColumn anchor = owners[FACT_EXTRA] != NULL     ? FACT_EXTRA
                        : owners[FACT_SUBJECT] != NULL ? FACT_SUBJECT
                                                       : FACT_OBJECT;
    TermId term = scan->selection.ranges[anchor].first;
    int64 row =
        term_tag(term) == TAG_PROPERTY ? property_row(term) : row_of_element(owners[anchor], term);

    if (!row_exists(owners[anchor], row))
        return;
    if (owners[anchor] == part->mapping)
        add_row(scan, part, row);
    else
        add_rows(scan, part,
                 edges_at_vertex(part->mapping, anchor == FACT_SUBJECT ? END_FROM : END_TO, row));
}

/* Parallel edges must come together, so a page of edges has all those of its vertices. */
static bool
lists_edges(const Part *part)
{
    return part->column == NULL && mapping_is_edge(part->mapping);
}

static TermId
subject_of(const Part *part, int64 row)
{
    if (!lists_edges(part))
        return row_element(part->mapping, row);

    int64 from = row_end(part->mapping, row, END_FROM);

    return from < 0 ? TERM_NONE : row_element(mapping_end(part->mapping, END_FROM), from);
}

static bool
is_whole(const Part *part)
{
    return (part->column != NULL ? part->column->pace : part->mapping->source->pace).is_whole;
}

/* False if there is no need for pages, and it has added nothing. */
static bool
add_page(MappedScan *scan, const Part *part)
{
    Mapping *mapping = part->mapping;
    bool is_cut;

    if (!scan->streams || is_whole(part) || scan->page > LAST_PAGE ||
        mapping_is_about(mapping, scan->page))
        return false;
    wave_begin(mapping->graph);

    RowList rows = rows_select(mapping, NULL, NULL, scan->page, &is_cut);

    for (int64 i = 0; is_cut && i < rows.count; i++)
    {
        int64 row = (int64) rows.rows[i];

        if (!id_set_add(&scan->given, subject_of(part, row)))
            continue;
        if (lists_edges(part))
            add_rows(scan, part,
                     edges_at_vertex(mapping, END_FROM, row_end(mapping, row, END_FROM)));
        else
            add_row(scan, part, row);
    }
    row_list_free(&rows);
    scan->page *= PAGE_GROWTH;
    return is_cut;
}

static void
add_rest(MappedScan *scan, const Part *part)
{
    Mapping *mapping = part->mapping;
    bool has_given = scan->page > FIRST_PAGE;

    rows_select_all(mapping, part->column);
    for (int64 row = 0; row < mapping->source->rows.count; row++)
        if (row_is_known_to_exist(mapping, row) &&
            !(has_given && id_set_contains(&scan->given, subject_of(part, row))))
            add_row(scan, part, row);
    if (has_given)
        id_set_clear(&scan->given);
}

static void
add_searched(MappedScan *scan, const Part *part)
{
    RowList rows = {0};

    rows_with_terms(part->mapping, part->column, scan->selection.ranges[FACT_OBJECT], &rows);
    add_rows(scan, part, rows);
    row_list_free(&rows);
}

/* Adds the next part, or a page of it. */
static void
add_more(MappedScan *scan)
{
    const Part *part = &scan->selection.parts[scan->next_part];

    if (selection_is_anchored(&scan->selection))
        add_anchored(scan, part);
    else if (part->column != NULL && !selection_covers(&scan->selection, part))
        add_searched(scan, part);
    else if (add_page(scan, part))
        return;
    else
        add_rest(scan, part);
    scan->next_part++;
    scan->page = FIRST_PAGE;
}

/* The columns are asked for together, so that one query brings them all. */
static void
open_parts(const Selection *selection)
{
    for (const Part *part = selection->parts; part < selection->parts + selection->count; part++)
    {
        mapping_open(part->mapping);
        if (part->column != NULL && selection->ranges[FACT_OBJECT].first == TERM_NONE)
            part->column->is_asked = true;
    }
}

static void
move_to_low(MappedScan *scan)
{
    scan->position = 0;
    for (int64 high = scan->count; scan->position < high;)
    {
        int64 middle = (scan->position + high) / 2;

        if (key_compare(&scan->keys[middle], &scan->low) < 0)
            scan->position = middle + 1;
        else
            high = middle;
    }
}

/* Makes sure of an unread fact if there is one, or with is_exhaustive of all. */
static void
load(MappedScan *scan, bool is_exhaustive)
{
    if (scan->next_part == scan->selection.count ||
        (scan->position < scan->count && !is_exhaustive))
        return;
    if (scan->position == scan->count)
        scan->position = scan->count = 0;

    int64 first = scan->count;

    open_parts(&scan->selection);
    while (scan->next_part < scan->selection.count &&
           (is_exhaustive || !scan->streams || scan->count == 0))
        add_more(scan);
    if (scan->count - first > 1)
        sort_keys(scan->keys + first, scan->count - first);
    if (!scan->streams)
        move_to_low(scan);
}

static void
select_anew(MappedScan *scan, const Key *start, const Key *high)
{
    Selection *selection = &scan->selection;

    scan->start = *start;
    scan->high = *high;
    for (int i = 0; i < FACT_COLUMNS; i++)
        selection->ranges[fact_order_columns[scan->order][i]] =
            (TermRange){start->part[i], Min(high->part[i], TERM_MAX)};
    if (scan->order == ORDER_XSPO)
        selection->ranges[FACT_EXTRA].first = Max(start->part[0], TERM_NONE + 1);
    selection_resolve(selection);
    if (scan->page > FIRST_PAGE)
        id_set_clear(&scan->given);
    scan->next_part = scan->count = scan->position = 0;
    scan->page = FIRST_PAGE;
}

void
mapped_scan_place(MappedScan *scan, const Key *start, const Key *high, const Key *low)
{
    if (scan->streams || key_compare(start, &scan->start) != 0 ||
        key_compare(high, &scan->high) != 0)
        select_anew(scan, start, high);
    scan->low = *low;
    scan->streams = (scan->selection.wanted & WANT_ANY_ORDER) && scan->next_part == 0 &&
                    !selection_is_anchored(&scan->selection) && key_compare(start, low) == 0;
    move_to_low(scan);
}

int
mapped_scan_read(MappedScan *scan, uint64 *const *columns, int room)
{
    load(scan, false);

    int count = (int) Min(scan->count - scan->position, room);

    for (int i = 0; i < FACT_COLUMNS; i++)
        for (int row = 0; columns[i] != NULL && row < count; row++)
            columns[i][row] = scan->keys[scan->position + row].part[i];
    scan->position += count;
    return count;
}

/* JSON's null is a value to SQL. */
static bool
sql_can_count(const MappedScan *scan)
{
    const Selection *selection = &scan->selection;

    for (const Part *part = selection->parts; part < selection->parts + selection->count; part++)
        if (!selection_covers(selection, part) ||
            (part->column != NULL &&
             (part->column->type == JSONOID || part->column->type == JSONBOID)))
            return false;
    return scan->next_part == 0 && scan->page == FIRST_PAGE &&
           key_compare(&scan->start, &scan->low) == 0;
}

int64
mapped_scan_count(MappedScan *scan)
{
    const Selection *selection = &scan->selection;
    int64 count = 0;

    if (!sql_can_count(scan))
    {
        load(scan, true);
        return scan->count - scan->position;
    }

    MemoryContext caller =
        MemoryContextSwitchTo(AllocSetContextCreate(scan->memory, "count", ALLOCSET_SMALL_SIZES));

    for (const Part *part = selection->parts; part < selection->parts + selection->count; part++)
        count += mapping_count(part->mapping, part->column);
    MemoryContextDelete(MemoryContextSwitchTo(caller));
    return count;
}

int64
mapped_scan_estimate(MappedScan *scan)
{
    double count = (double) (scan->count - scan->position);

    for (int64 i = scan->next_part; i < scan->selection.count; i++)
        count += selection_estimate(&scan->selection, &scan->selection.parts[i]);
    return (int64) count;
}
