/* edges.c: reads edges and their costs from the store, by the names that a caller gives. */
#include "graticule.h"

#include <math.h>

#include "utils/builtins.h"

#include "algorithms/edges.h"
#include "base/memory_limit.h"
#include "base/text.h"
#include "store/model/elements.h"
#include "store/model/value_terms.h"
#include "value/id_set.h"
#include "value/property/number.h"

TermId
key_in_use(Graph *graph, const char *name, TermRange owners)
{
    TermId key = name_find(graph, TAG_KEY, name, strlen(name));
    FactCursor *cursor = cursor_open(graph, ORDER_PSOX, 0);

    cursor_seek(cursor, &(Fact){.predicate = key}, 1);
    if (cursor_size(cursor) > 0)
        return key;
    cursor_seek_range(cursor, &(Fact){0}, 0, owners);
    if (cursor_size(cursor) > 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "nothing in graph \"%s\" has the property \"%s\"",
             graph_name(graph), text_excerpt(name, strlen(name)));
    return key;
}

static TermId
weight_key(Graph *graph, const char *name)
{
    return name == NULL ? TERM_NONE : key_in_use(graph, name, term_tag_range(TAG_EDGE_LABEL));
}

static void
find_labels(EdgeReader *reader, const List *names)
{
    TermId *terms = palloc(list_length(names) * sizeof(TermId));
    int64 count = 0;
    ListCell *cell;

    foreach (cell, names)
    {
        CHECK_FOR_INTERRUPTS();
        terms[count] = name_find(reader->graph, TAG_EDGE_LABEL, lfirst(cell), strlen(lfirst(cell)));
        count += terms[count] != TERM_NONE;
    }
    reader->label_count = (int) ids_sort_distinct(terms, count);
    for (int i = 0; i < reader->label_count; i++)
        reader->labels[i] = (TermRange){terms[i], terms[i]};
}

EdgeReader
edge_reader_open(Graph *graph, const EdgeChoice *choice)
{
    EdgeReader reader = {
        .graph = graph,
        .labels = palloc((list_length(choice->labels) + 1) * sizeof(TermRange)),
        .label_count = 1,
        .has_weight = choice->weight != NULL,
        .has_reverse_weight = choice->reverse_weight != NULL,
        .keys = {weight_key(graph, choice->weight), weight_key(graph, choice->reverse_weight)},
        .properties = cursor_open(graph, ORDER_PSOX, 0),
        .cursors = {cursor_open(graph, ORDER_SPOX, 0), cursor_open(graph, ORDER_OPSX, 0)},
    };

    reader.labels[0] = term_tag_range(TAG_EDGE_LABEL);
    if (choice->has_labels)
        find_labels(&reader, choice->labels);
    return reader;
}

static double
edge_cost(const EdgeReader *reader, TermId edge, bool is_reverse)
{
    Fact fact = {.subject = edge, .predicate = reader->keys[is_reverse]};

    if (!(is_reverse ? reader->has_reverse_weight : reader->has_weight))
        return is_reverse ? CLOSED : 1;
    cursor_seek(reader->properties, &fact, 2);
    if (!cursor_next_fact(reader->properties, &fact))
        return CLOSED;

    Value weight = term_value(reader->graph, fact.object);
    double cost = value_is_number(weight) ? number_to_double(weight) : NAN;

    if (isnan(cost))
    {
        const char *printed = value_to_cstring(weight, NULL);

        fail(ERRCODE_DATA_EXCEPTION, "property \"%s\" of edge %s is \"%s\", which is no number",
             value_to_cstring(term_value(reader->graph, fact.predicate), NULL),
             text_to_cstring(element_id_text(reader->graph, edge)),
             text_excerpt(printed, strlen(printed)));
    }
    return cost < 0 || isinf(cost) ? CLOSED : cost;
}

void
edges_at(const EdgeReader *reader, TermId vertex, bool is_inward, bool is_reverse,
         EdgeVisitor visit, void *context)
{
    FactCursor *cursor = reader->cursors[is_inward];

    for (int i = 0; i < reader->label_count; i++)
    {
        Fact fact = {.subject = vertex, .object = vertex};

        cursor_seek_range(cursor, &fact, 1, reader->labels[i]);
        while (cursor_next_fact(cursor, &fact))
        {
            double cost = edge_cost(reader, fact.extra, is_reverse);

            query_tick();
            if (cost >= 0)
                visit(context, is_inward ? fact.subject : fact.object, fact.extra, cost);
        }
    }
}

void
edges_all(const EdgeReader *reader, EdgeBatchVisitor visit, void *context)
{
    FactCursor *cursor = cursor_open(reader->graph, ORDER_PSOX, WANT_ALL & ~WANT_PREDICATE);
    double costs[FACT_BATCH_SIZE];

    for (int label = 0; label < reader->label_count; label++)
    {
        cursor_seek_range(cursor, &(Fact){0}, 0, reader->labels[label]);
        for (FactBatch batch; cursor_next(cursor, &batch);)
        {
            query_tick();
            for (int i = 0; i < batch.count && reader->has_weight; i++)
                costs[i] = edge_cost(reader, batch.column[FACT_EXTRA][i], false);
            visit(context,
                  &(EdgeBatch){batch.count, batch.column[FACT_SUBJECT], batch.column[FACT_OBJECT],
                               reader->has_weight ? costs : NULL});
        }
    }
    cursor_close(cursor);
}

TermId *
vertices_all(const EdgeReader *reader, uint32 *count)
{
    FactCursor *cursor = cursor_open(reader->graph, ORDER_PSOX, WANT_SUBJECT);

    cursor_seek(cursor, &(Fact){.predicate = TERM_LABEL}, 1);

    int64 room = cursor_count(cursor);

    memory_limit_reserve(room * sizeof(TermId));

    TermId *vertices = palloc(room * sizeof(TermId));

    *count = 0;
    for (FactBatch batch; cursor_next(cursor, &batch);)
        for (int i = 0; i < batch.count && *count < room; i++)
            if (*count == 0 || vertices[*count - 1] != batch.column[FACT_SUBJECT][i])
                vertices[(*count)++] = batch.column[FACT_SUBJECT][i];
    cursor_close(cursor);
    return vertices;
}

static void
append_name(StringInfo out, const char *name)
{
    if (name == NULL)
        appendStringInfoChar(out, '-');
    else
        appendStringInfo(out, "%zu:%s", strlen(name), name);
}

char *
edge_choice_name(const EdgeChoice *choice, const char *kind)
{
    StringInfoData name;
    ListCell *cell;

    initStringInfo(&name);
    append_name(&name, kind);
    append_name(&name, choice->weight);
    append_name(&name, choice->reverse_weight);
    append_name(&name, choice->has_labels ? "" : NULL);
    foreach (cell, choice->labels)
        append_name(&name, lfirst(cell));
    return name.data;
}

TermId
vertex_with_id(Graph *graph, const text *id)
{
    TermId vertex = element_term_find(graph, TAG_VERTEX, VARDATA_ANY(id), VARSIZE_ANY_EXHDR(id));

    if (vertex == TERM_NONE || !element_exists(graph, vertex))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "graph \"%s\" has no vertex \"%s\"",
             graph_name(graph), text_excerpt(VARDATA_ANY(id), VARSIZE_ANY_EXHDR(id)));
    return vertex;
}

/* An element is known by the text of its id, whatever its type. */
text *
element_id_text(Graph *graph, TermId element)
{
    char digits[MAXINT8LEN];

    if (!term_in_dictionary(element))
        return cstring_to_text_with_len(digits, pg_ulltoa_n(term_payload(element), digits));

    Value name = term_value_peek(graph, term_retag(element, TAG_STRING));

    return cstring_to_text_with_len(name.string, (int) name.length);
}
