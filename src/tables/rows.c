/* rows.c: reads rows by their keys or by a condition, and keeps them for the rest of the call. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "store/model/value_terms.h"
#include "tables/ids.h"
#include "tables/pace.h"
#include "tables/rows.h"
#include "tables/values.h"

const char *const end_aliases[2] = {"f", "t"};

/* Above its state, a note has the last query that gave the row. */
#define QUERY_SHIFT 2
#define MOST_ROWS ((1 << 30) - 1)

#define NULL_CELL TERM_NO_LABEL

typedef struct Fetch
{
    Mapping *mapping;
    List *columns;
    RowList found;
    int64 received;
    bool are_new; /* no row has been read before */
    bool meets;   /* its rows are worth noting as a wave */
} Fetch;

typedef struct KeyedRows
{
    Mapping *mapping;
    const RowList *rows;
} KeyedRows;

static int64
add_row(Mapping *mapping, TermId element)
{
    OpenSource *source = mapping->source;

    if (source->rows.count == MOST_ROWS)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "a query has read over %d rows of label \"%s\"",
             MOST_ROWS, mapping->definition->label);
    cell_set(mapping->graph, &source->notes, source->rows.count, ROW_UNKNOWN);
    row_list_add(mapping->graph, &source->rows, element);
    return source->rows.count - 1;
}

int64
row_of_element(Mapping *mapping, TermId element)
{
    OpenSource *source = mapping->source;

    if (unlikely(source->indexed == 0))
        source->index.first = element_of_zero(mapping);

    /* Edges that a traversal only passes along are never looked up, so the index may lag. */
    for (; unlikely(source->indexed < source->rows.count); source->indexed++)
        row_index_enter(&source->index, source->rows.rows[source->indexed], source->indexed + 1);

    int64 row = (int64) row_index_enter(&source->index, element, source->indexed + 1) - 1;

    if (row == source->indexed)
    {
        source->indexed = add_row(mapping, element) + 1;
        source->only_way = NULL;
    }
    return row;
}

static inline void
set_state(Mapping *mapping, int64 row, RowState state)
{
    uint64 *note = &mapping->source->notes.values[row];

    *note = (*note & ~(uint64) ROW_STATE_MASK) | state;
}

int64
row_of_existing(Mapping *mapping, TermId element)
{
    int64 row = row_of_element(mapping, element);

    set_state(mapping, row, ROW_EXISTS);
    wave_add(mapping, row);
    return row;
}

void
row_set_term(MappedGraph *graph, int64 row, SourceColumn *column, TermId term)
{
    cell_set(graph, &column->terms, row, term == TERM_NONE ? NULL_CELL : term);
}

static void
require_first_sight(Mapping *mapping, int64 row)
{
    uint64 *note = &mapping->source->notes.values[row];
    uint64 query = mapping->graph->queries;

    if (*note >> QUERY_SHIFT == query)
        ereport(ERROR,
                (errcode(ERRCODE_CARDINALITY_VIOLATION),
                 errmsg("two rows of %s have the id \"%s\"", mapping->source->relation,
                        value_excerpt(term_value(mapping->graph->graph,
                                                 term_retag(row_element(mapping, row), TAG_STRING)),
                                      NULL)),
                 errhint("The key of a mapping must be unique.")));
    *note = query << QUERY_SHIFT | (*note & ROW_STATE_MASK);
}

static const KeyColumns *
selected_of_end(const EdgeEnd *end)
{
    return end->is_direct ? &end->columns : &end->vertices->source->key;
}

static void
take_row(void *context, const Datum *values, const bool *nulls)
{
    Fetch *fetch = context;
    Mapping *mapping = fetch->mapping;
    OpenSource *source = mapping->source;
    TermId element = element_of_key(mapping, &source->key, values, nulls);
    TermId ends[2] = {element, element};
    int place = source->key.count;

    fetch->received++;
    for (EndSide side = END_FROM; mapping_is_edge(mapping) && side <= END_TO; side++)
    {
        const KeyColumns *key = selected_of_end(&source->ends[side]);

        ends[side] =
            element_of_key(source->ends[side].vertices, key, values + place, nulls + place);
        place += key->count;
    }
    if (element == TERM_NONE || ends[END_FROM] == TERM_NONE || ends[END_TO] == TERM_NONE)
        return;

    int64 row = (fetch->are_new ? add_row : row_of_element)(mapping, element);

    require_first_sight(mapping, row);
    row_list_add(mapping->graph, &fetch->found, row);
    for (EndSide side = END_FROM; mapping_is_edge(mapping) && side <= END_TO; side++)
    {
        EdgeEnd *end = &source->ends[side];
        int64 vertex =
            (end->is_direct ? row_of_element : row_of_existing)(end->vertices, ends[side]);

        cell_set(mapping->graph, &end->vertex_rows, row, vertex + 1);
        if (fetch->meets)
            wave_add(end->vertices, vertex);
    }
    if (fetch->meets)
        wave_add(mapping, row);
    for (int i = 0; i < list_length(fetch->columns); i++, place++)
    {
        SourceColumn *column = list_nth(fetch->columns, i);

        if (cell_get(&column->terms, row) == 0)
            row_set_term(mapping->graph, row, column,
                         column_term(mapping->graph, column, values[place], nulls[place]));
    }
}

static void
select_key(StringInfo out, const char *alias, const KeyColumns *key)
{
    for (int i = 0; i < key->count; i++)
        appendStringInfo(out, ", %s.%s", alias, key->columns[i]->name);
}

static char *
fetch_text(Fetch *fetch, const char *condition, int64 limit)
{
    OpenSource *source = fetch->mapping->source;
    StringInfo selected = makeStringInfo();
    char *from = psprintf("%s " SOURCE_ALIAS, source->keyed);

    select_key(selected, SOURCE_ALIAS, &source->key);
    for (EndSide side = END_FROM; mapping_is_edge(fetch->mapping) && side <= END_TO; side++)
    {
        const EdgeEnd *end = &source->ends[side];
        const char *alias = end_aliases[side];

        select_key(selected, end->is_direct ? SOURCE_ALIAS : alias, selected_of_end(end));
        if (!end->is_direct)
            from = psprintf("%s JOIN %s %s ON %s", from, end->vertices->source->relation, alias,
                            sql_keys_equal(SOURCE_ALIAS, &end->columns, alias, &end->targets));
    }
    for (int i = 0; i < source->column_count; i++)
    {
        SourceColumn *column = &source->columns[i];

        if (!column->is_asked || column->pace.is_whole)
            continue;
        appendStringInfo(selected, ", " SOURCE_ALIAS ".%s", column->name);
        fetch->columns = lappend(fetch->columns, column);
    }
    return psprintf("SELECT %s FROM %s%s%s%s", selected->data + strlen(", "), from,
                    condition != NULL ? " WHERE " : "", condition != NULL ? condition : "",
                    limit == NO_ROW_LIMIT ? "" : psprintf(" LIMIT " INT64_FORMAT, limit));
}

static void
keep_existing(Mapping *mapping, RowList *found)
{
    int64 kept = 0;

    for (int64 i = 0; i < found->count; i++)
    {
        int64 row = (int64) found->rows[i];
        bool exists = true;

        CHECK_FOR_INTERRUPTS();
        for (EndSide side = END_FROM; mapping_is_edge(mapping) && side <= END_TO; side++)
        {
            EdgeEnd *end = &mapping->source->ends[side];

            exists = exists && row_exists(end->vertices, (int64) end->vertex_rows.values[row] - 1);
        }
        set_state(mapping, row, exists ? ROW_EXISTS : ROW_ABSENT);
        found->rows[kept] = row;
        kept += exists;
    }
    found->count = kept;
}

static RowList
select_along(Mapping *mapping, const void *way, ConditionMaker make, void *context, int64 limit,
             bool *is_cut)
{
    OpenSource *source = mapping->source;
    MemoryContext caller = MemoryContextSwitchTo(
        AllocSetContextCreate(mapping->graph->memory, "fetch", ALLOCSET_DEFAULT_SIZES));
    SqlParameters parameters = {0};
    const char *condition = make != NULL ? make(context, &parameters) : NULL;
    Fetch fetch = {mapping, .meets = condition != NULL || limit != NO_ROW_LIMIT};

    fetch.are_new = mapping_is_edge(mapping) &&
                    (source->rows.count == 0 || (way != NULL && source->only_way == way));
    source->only_way = fetch.are_new ? way : NULL;
    if (condition == NULL || strcmp(condition, "false") != 0)
        sql_run(mapping->graph, fetch_text(&fetch, condition, limit), &parameters, take_row,
                &fetch);
    keep_existing(mapping, &fetch.found);
    if (condition == NULL && fetch.received != limit)
    {
        source->pace.is_whole = true;
        for (int i = 0; i < list_length(fetch.columns); i++)
            ((SourceColumn *) list_nth(fetch.columns, i))->pace.is_whole = true;
    }
    if (is_cut != NULL)
        *is_cut = fetch.received == limit;
    MemoryContextDelete(MemoryContextSwitchTo(caller));
    return fetch.found;
}

RowList
rows_select(Mapping *mapping, ConditionMaker make, void *context, int64 limit, bool *is_cut)
{
    return select_along(mapping, NULL, make, context, limit, is_cut);
}

RowList
rows_select_at_end(Mapping *edges, const EdgeEnd *end, ConditionMaker make, void *context)
{
    return select_along(edges, end, make, context, NO_ROW_LIMIT, NULL);
}

void
rows_select_all(Mapping *mapping, SourceColumn *column)
{
    if ((column != NULL ? column->pace : mapping->source->pace).is_whole)
        return;
    if (column != NULL)
        column->is_asked = true;

    RowList found = rows_select(mapping, NULL, NULL, NO_ROW_LIMIT, NULL);

    row_list_free(&found);
}

const char *
rows_condition(SqlParameters *parameters, const char *alias, const KeyColumns *key,
               Mapping *mapping, const RowList *rows)
{
    TermId *elements = palloc(rows->count * sizeof(TermId));
    bool are_own = true;

    for (int64 i = 0; i < rows->count; i++)
    {
        elements[i] = row_element(mapping, (int64) rows->rows[i]);
        are_own &= row_is_known_to_exist(mapping, (int64) rows->rows[i]);
    }
    return key_among(parameters, alias, key, mapping, elements, (int) rows->count, are_own);
}

static const char *
keyed_condition(void *context, SqlParameters *parameters)
{
    const KeyedRows *keyed = context;

    return rows_condition(parameters, SOURCE_ALIAS, &keyed->mapping->source->key, keyed->mapping,
                          keyed->rows);
}

/* Reads those rows, or all of them. */
static void
fetch_by_keys(Mapping *mapping, Pace *pace, const RowList *rows)
{
    bool is_whole = pace_prefers_whole(pace, mapping, rows->count, (double) rows->count,
                                       key_is_indexed(&mapping->source->key));

    wave_begin(mapping->graph);

    RowList found = rows_select(mapping, is_whole ? NULL : keyed_condition,
                                &(KeyedRows){mapping, rows}, NO_ROW_LIMIT, NULL);

    row_list_free(&found);
}

/* The later rows that are unknown are the ends of edges just read, and will all be asked about. */
static RowList
rows_unknown(Mapping *mapping, int64 first)
{
    RowList rows = {0};

    for (int64 row = first; row < Min(mapping->source->rows.count, first + MOST_KEYS); row++)
        if (row_state(mapping, row) == ROW_UNKNOWN)
            row_list_add(mapping->graph, &rows, row);
    return rows;
}

bool
row_exists(Mapping *mapping, int64 row)
{
    Pace *pace = &mapping->source->pace;

    if (likely(row_state(mapping, row) != ROW_UNKNOWN) || pace->is_whole)
        return row_state(mapping, row) == ROW_EXISTS;

    RowList rows = rows_unknown(mapping, row);

    fetch_by_keys(mapping, pace, &rows);
    for (int64 i = 0; i < rows.count; i++)
        if (row_state(mapping, (int64) rows.rows[i]) == ROW_UNKNOWN)
            set_state(mapping, (int64) rows.rows[i], ROW_ABSENT);
    row_list_free(&rows);
    return row_state(mapping, row) == ROW_EXISTS;
}

/* A view or a policy that is volatile may not give a row again. Its cells then stay empty. */
static void
fetch_cells(Mapping *mapping, Pace *pace, const Cells *cells, int64 row)
{
    RowList rows = rows_lacking(mapping, cells, row, pace_keys(pace, 1), false);

    fetch_by_keys(mapping, pace, &rows);
    row_list_free(&rows);
}

TermId
row_term(Mapping *mapping, int64 row, SourceColumn *column)
{
    if (unlikely(cell_get(&column->terms, row) == 0) && !column->pace.is_whole)
    {
        column->is_asked = true;
        fetch_cells(mapping, &column->pace, &column->terms, row);
    }

    TermId term = cell_get(&column->terms, row);

    return term == NULL_CELL ? TERM_NONE : term;
}

int64
row_end(Mapping *edges, int64 row, EndSide side)
{
    OpenSource *source = edges->source;
    const Cells *cells = &source->ends[side].vertex_rows;

    if (unlikely(cell_get(cells, row) == 0) && !source->pace.is_whole)
        fetch_cells(edges, &source->pace, cells, row);
    return (int64) cell_get(cells, row) - 1;
}
