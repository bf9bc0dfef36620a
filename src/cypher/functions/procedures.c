/* procedures.c: the procedures that list a graph's labels, types and keys. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "cypher/exec/execution.h"
#include "store/model/value_terms.h"
#include "tables/mapping.h"

static void
add_stored_names(ValueList *names, Graph *graph, TermTag tag)
{
    bool is_object = tag == TAG_VERTEX_LABEL;
    FactColumn column = is_object ? FACT_OBJECT : FACT_PREDICATE;
    FactCursor *cursor = cursor_open(graph, ORDER_POSX, 0);
    Fact fact = {.predicate = TERM_LABEL};

    cursor_seek_range(cursor, &fact, is_object, term_tag_range(tag));
    for (; cursor_next_fact(cursor, &fact); cursor_skip_to(cursor, fact.term[column] + 1))
        value_list_add(names, term_value(graph, fact.term[column]));
    cursor_close(cursor);
}

static void
add_mapped_names(ValueList *names, Graph *graph, TermTag tag)
{
    TermId *terms;
    int64 count = mapped_list_names(graph_mapped(graph), tag, &terms);

    count = ids_sort_distinct(terms, count);
    for (int64 i = 0; i < count; i++)
        value_list_add(names, term_value(graph, terms[i]));
}

/* The names under a tag that some fact uses, or some mapping gives, in alphabetical order. */
static Value
list_names(const FunctionCall *call)
{
    Graph *graph = call->execution->graph;
    ValueList *names = value_list_create(0);

    (graph_mapped(graph) != NULL ? add_mapped_names : add_stored_names)(names, graph,
                                                                        call->function->variant);
    value_list_order(names, NULL);
    for (int i = 0; i < names->count; i++)
    {
        ValueList *row = value_list_create(1);

        value_list_add(row, names->items[i]);
        names->items[i] = value_list(row);
    }
    return value_list(names);
}

static const ProcedureDef procedures[] = {
    {{"db.labels", list_names, TYPE_LIST, .variant = TAG_VERTEX_LABEL}, {"label"}},
    {{"db.relationshipTypes", list_names, TYPE_LIST, .variant = TAG_EDGE_LABEL},
     {"relationshipType"}},
    {{"db.propertyKeys", list_names, TYPE_LIST, .variant = TAG_KEY}, {"propertyKey"}},
    {{NULL}},
};

const ProcedureDef *
cypher_find_procedure(const char *name, Spelling *nearest)
{
    static const ProcedureDef *const tables[] = {procedures, cypher_route_procedures,
                                                 cypher_analytic_procedures};

    for (size_t i = 0; i < lengthof(tables); i++)
    {
        for (const ProcedureDef *each = tables[i]; each->function.name != NULL; each++)
        {
            if (pg_strcasecmp(each->function.name, name) == 0)
                return each;
            spelling_consider(nearest, each->function.name);
        }
    }
    return NULL;
}
