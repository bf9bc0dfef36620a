/* quads.c: loads each row of a query as the triples that SPARQL sees in a vertex or an edge. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "formats/property/tabular.h"
#include "formats/query/names.h"
#include "formats/query/rows.h"
#include "formats/rdf/view_terms.h"

typedef struct QuadColumn
{
    TermId predicate; /* TERM_NONE for a column with a role */
    RdfText language;
} QuadColumn;

typedef struct QuadRows
{
    QueryRows *rows;
    GraphBuilder builder;
    RdfLoad load;
    RowNames names;
    TabularShape shape;
    int graph_column;
    QuadColumn *columns;
} QuadRows;

static TermId
name_term(QuadRows *reader, Value name, NameKind kind)
{
    RdfTerm term = row_name_read(&reader->names, name, kind);

    return term.kind == RDF_BLANK ? blank_node_labelled(reader->load.blank_nodes, term.text)
                                  : rdf_load_term(&reader->load, term);
}

static QuadColumn
read_predicate(QuadRows *reader, const char *name)
{
    const char *at = strrchr(name, '@');
    QuadColumn column = {0};

    if (strlen(name) >= NAMEDATALEN - 1)
        builder_fail(&reader->builder,
                     "SQL may have cut the column name \"%s\" short; use a prefix in it", name);
    if (at != NULL && rdf_language_is_valid(rdf_text(at + 1)))
        column.language = rdf_text(at + 1);
    column.predicate =
        name_term(reader, value_string(name, column.language.length > 0 ? at - name : strlen(name)),
                  NAME_OF_KEY);
    return column;
}

/* Terms are not yet batched, so these ids last. */
static void
read_columns(QuadRows *reader)
{
    GraphBuilder *builder = &reader->builder;

    reader->columns = palloc0(reader->rows->width * sizeof(QuadColumn));
    for (int i = 0; i < reader->rows->width; i++)
    {
        const char *name = rows_column_name(reader->rows, i);

        builder->position = (TextPosition){1, i + 1};
        if (pg_strcasecmp(name, "~graph") == 0)
            reader->graph_column = i;
        else if (tabular_add_column(builder, &reader->shape, i, name, strlen(name)) ==
                 ROLE_PROPERTY)
            reader->columns[i] = read_predicate(reader, name);
    }
    tabular_check_query(builder, &reader->shape);
}

/* TERM_NONE if there is no such column. */
static TermId
read_node(QuadRows *reader, ColumnRole role, NameKind kind)
{
    if (reader->shape.column[role] < 0)
        return TERM_NONE;

    Value id = rows_id(reader->rows, &reader->builder, reader->shape.column[role]);

    if (value_is_null(id))
        builder_fail(&reader->builder, "%s is empty", reader->shape.names[role]);
    return name_term(reader, id, kind);
}

static Value
read_label(QuadRows *reader)
{
    int column = reader->shape.column[ROLE_LABEL];
    Value label = column >= 0 ? rows_value(reader->rows, &reader->builder, column) : value_null();

    return value_is_null(label) ? reader->builder.options->label : label;
}

static TermId
add_vertex(QuadRows *reader)
{
    RdfLoad *load = &reader->load;
    TermId subject = read_node(reader, ROLE_ID, NAME_OF_VERTEX);
    Value label = read_label(reader);
    const ValueList *labels = value_items(label);

    if (subject == TERM_NONE)
        subject = blank_node_new(load->blank_nodes);
    for (int i = 0; !value_is_null(label) && i < labels->count; i++)
        rdf_load_triple(load, subject, rdf_load_name(load, "type"),
                        name_term(reader, labels->items[i], NAME_OF_KEY));
    return subject;
}

/* Returns the edge's reifier; TERM_NONE if it has neither an id nor a property. */
static TermId
add_edge(QuadRows *reader)
{
    RdfLoad *load = &reader->load;
    Value label = read_label(reader);
    TermId triple[3];

    if (value_is_null(label))
        builder_fail(&reader->builder,
                     "a triple needs a predicate, in ~label or the option \"label\"");
    triple[1] = name_term(reader, label, NAME_OF_KEY);
    triple[0] = read_node(reader, ROLE_FROM, NAME_OF_VERTEX);
    triple[2] = read_node(reader, ROLE_TO, NAME_OF_VERTEX);
    rdf_load_triple(load, triple[0], triple[1], triple[2]);

    TermId reifier = read_node(reader, ROLE_ID, NAME_OF_EDGE);

    for (int i = 0; reifier == TERM_NONE && i < reader->rows->width; i++)
        if (reader->columns[i].predicate != TERM_NONE && !reader->rows->row->tts_isnull[i])
            reifier = blank_node_new(load->blank_nodes);
    if (reifier != TERM_NONE)
        rdf_load_reifier(load, reifier, triple);
    return reifier;
}

/* An array gives a triple for each item. */
static void
add_values(QuadRows *reader, TermId subject, const QuadColumn *column, Value value)
{
    int count = value.type == VALUE_LIST ? value.list->count : 1;

    for (int i = 0; i < count; i++)
    {
        Value item = value.type == VALUE_LIST ? value.list->items[i] : value;

        query_tick();
        if (value_is_null(item))
            continue;

        RdfTerm object = view_literal_of_value(reader->load.graph, item);

        if (column->language.length > 0)
            object = rdf_language_literal(object.text, column->language, RDF_NO_DIRECTION);
        rdf_load_triple(&reader->load, subject, column->predicate,
                        rdf_load_term(&reader->load, object));
    }
}

static void
read_row(QuadRows *reader)
{
    QueryRows *rows = reader->rows;
    Value graph = reader->graph_column >= 0 ? rows_id(rows, &reader->builder, reader->graph_column)
                                            : value_null();

    reader->load.current_graph =
        value_is_null(graph) ? TERM_NONE : name_term(reader, graph, NAME_OF_VERTEX);

    TermId subject = tabular_has_edges(&reader->shape) ? add_edge(reader) : add_vertex(reader);

    for (int i = 0; i < rows->width; i++)
        if (reader->columns[i].predicate != TERM_NONE)
            add_values(reader, subject, &reader->columns[i], rows_value(rows, &reader->builder, i));
}

int64
rows_load_quads(const LoadRequest *request, QueryRows *rows)
{
    QuadRows reader = {
        .rows = rows,
        .builder = {request->graph, &request->options},
        .load = rdf_load_begin(request),
        .shape = EMPTY_TABULAR_SHAPE,
        .graph_column = -1,
    };
    MemoryContext outer = MemoryContextSwitchTo(reader.load.memory);
    MemoryContext scratch =
        AllocSetContextCreate(CurrentMemoryContext, "query row", ALLOCSET_DEFAULT_SIZES);

    reader.names = (RowNames){&reader.builder, &reader.load, text_map_create()};
    rows_rewind(rows, &reader.builder);
    read_columns(&reader);
    MemoryContextSwitchTo(scratch);
    while (rows_next(rows, &reader.builder))
    {
        query_tick();
        read_row(&reader);
        MemoryContextReset(scratch);
        rdf_load_between_statements(&reader.load);
    }
    MemoryContextSwitchTo(outer);
    return rdf_load_finish(&reader.load);
}
