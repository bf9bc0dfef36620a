/* neighbours.c: the edges that an algorithm follows. */
#include "graticule.h"

#include "utils/memutils.h"

#include "gremlin/algorithms/neighbours.h"
#include "value/id_set.h"

static const char *
option_key(const Step *step, const char *name)
{
    return psprintf("~tinkerpop.%s.%s", step->def->name, name);
}

bool
algorithm_option(const Stage *stage, const char *name, Value *value)
{
    return step_option(stage->step, option_key(stage->step, name), value);
}

void
algorithm_check_option(const Stage *stage, const char *name, bool valid, const char *expected)
{
    if (!valid)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the option \"%s\" of %s() must be %s", name,
             stage->step->def->name, expected);
}

void
algorithm_check_vertex(const Stage *stage, Value value)
{
    if (value.type != VALUE_VERTEX)
        fail(ERRCODE_DATA_EXCEPTION, "%s() takes vertices, and %s cannot be cast to Vertex",
             stage->step->def->name, value_type_name(value.type));
}

/* The option or its default. Null for a step that is no algorithm. */
static Value
edges_of(const Step *step)
{
    bool outward = step_is(step, "pageRank") || step_is(step, "peerPressure");
    Value edges;

    if (!outward && !step_is(step, "connectedComponent") && !step_is(step, "shortestPath"))
        return value_null();
    if (step_option(step, option_key(step, "edges"), &edges))
        return edges;
    return value_token(outward ? TOKEN_DIRECTION_OUT : TOKEN_DIRECTION_BOTH);
}

static bool
is_direction(Value value)
{
    return value.type == VALUE_TOKEN && strcmp(token_family(value.token), "Direction") == 0;
}

static void
spell_out_edges(Traversal *traversal, void *context)
{
    static const char *const hops[] = {"outE", "inE", "bothE"};
    ListCell *cell;

    foreach (cell, traversal->steps)
    {
        Step *step = lfirst(cell);
        Value edges = edges_of(step);

        if (!is_direction(edges))
            continue;

        Step *hop = step_make(hops[edges.token - TOKEN_DIRECTION_OUT], 0);

        step->modulators =
            lappend(step->modulators, step_make("with", 2, value_cstring(option_key(step, "edges")),
                                                traversal_make(list_make1(hop))));
    }
}

void
algorithms_spell_out_edges(Statement *statement)
{
    traversal_walk(statement->traversal, spell_out_edges, NULL);
}

Neighbours
neighbours_create(Stage *stage)
{
    Value edges = edges_of(stage->step);

    if (value_is_traversal(edges))
        return (Neighbours){.child = child_create(stage, edges)};
    algorithm_check_option(stage, "edges", is_direction(edges), "a traversal or a Direction");
    return (Neighbours){edges.token, access_edges(stage->run, edges.token, NULL, 0)};
}

typedef struct Walk
{
    TermId vertex;
    NeighbourVisitor visit;
    void *context;
} Walk;

static bool
visit_element(void *context, Value element)
{
    const Walk *walk = context;

    query_tick();
    if (element.type == VALUE_VERTEX)
        walk->visit(walk->context, element.vertex, value_null());
    else if (element.type == VALUE_EDGE)
        walk->visit(walk->context,
                    element.edge->to == walk->vertex ? element.edge->from : element.edge->to,
                    element);
    else
        fail(ERRCODE_DATA_EXCEPTION, "the \"edges\" of an algorithm must give edges, not %s",
             value_type_name(element.type));
    return true;
}

static bool
visit_result(void *context, Traverser *result)
{
    for (int64 i = 0; i < result->bulk; i++)
        visit_element(context, result->value);
    return true;
}

void
neighbours_each(Neighbours neighbours, TermId vertex, bool with_edges, NeighbourVisitor visit,
                void *context)
{
    Walk walk = {vertex, visit, context};
    Traverser start = traverser_start(value_vertex(vertex));

    if (neighbours.child != NULL)
        child_each(neighbours.child, &start, visit_result, &walk);
    else if (with_edges)
        access_each(neighbours.access, start.value, visit_element, &walk);
    else
        access_each_end(neighbours.access, start.value, visit_element, &walk);
}

typedef struct Gathering
{
    Digraph *digraph;
    int64 vertex_capacity;
    EdgeArrays edges;
    TermId source;
} Gathering;

static bool
add_vertex(void *context, Value vertex)
{
    Gathering *gathering = context;
    Digraph *digraph = gathering->digraph;

    digraph->vertices = array_grow(digraph->vertices, &gathering->vertex_capacity,
                                   (int64) digraph->count + 1, sizeof(TermId));
    digraph->vertices[digraph->count++] = vertex.vertex;
    return true;
}

static void
add_edge(void *context, TermId neighbour, Value edge)
{
    Gathering *gathering = context;
    MemoryContext caller = MemoryContextSwitchTo(gathering->digraph->memory);

    /* A traversal may lead to a vertex that the view does not list. */
    if (digraph_find(gathering->digraph, neighbour) >= 0)
        digraph_add_edges(&gathering->edges, &(EdgeBatch){1, &gathering->source, &neighbour});
    MemoryContextSwitchTo(caller);
}

Digraph *
neighbours_digraph(Run *run, Neighbours neighbours)
{
    Digraph *digraph = palloc0(sizeof(Digraph));
    Gathering gathering = {digraph, .edges = {digraph}};

    digraph->memory = CurrentMemoryContext;
    digraph->vertices = array_grow(NULL, &gathering.vertex_capacity, 1, sizeof(TermId));
    view_each(run, VALUE_VERTEX, add_vertex, &gathering);
    digraph->count = ids_sort_distinct(digraph->vertices, digraph->count);

    MemoryContext scratch =
        AllocSetContextCreate(CurrentMemoryContext, "Gremlin neighbours", ALLOCSET_DEFAULT_SIZES);

    MemoryContextSwitchTo(scratch);
    for (uint32 vertex = 0; vertex < digraph->count; vertex++)
    {
        query_tick();
        gathering.source = digraph->vertices[vertex];
        neighbours_each(neighbours, gathering.source, false, add_edge, &gathering);
        MemoryContextReset(scratch);
    }
    MemoryContextSwitchTo(digraph->memory);
    MemoryContextDelete(scratch);
    digraph_link(digraph, &gathering.edges);
    return digraph;
}
