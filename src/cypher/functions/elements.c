/* elements.c: the functions of nodes, relationships and paths. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "cypher/exec/elements.h"
#include "store/model/labels.h"
#include "store/model/value_terms.h"

static TermId
first_element(const FunctionCall *call)
{
    return value_element_term(call->arguments[0]);
}

static Value
id(const FunctionCall *call)
{
    Value given = cypher_element_id(call->execution, first_element(call));

    return call->function->result == TYPE_STRING ? cypher_to_string(given) : given;
}

static Value
labels(const FunctionCall *call)
{
    cypher_require_element(call->execution, first_element(call));
    return value_list(vertex_labels(call->execution->graph, first_element(call)));
}

static Value
part_of_relationship(const FunctionCall *call)
{
    const ValueEdge *edge = cypher_whole_relationship(call->execution, first_element(call)).edge;

    if (call->function->variant == FACT_PREDICATE)
        return term_value(call->execution->graph, edge->label);
    return value_vertex(call->function->variant == FACT_SUBJECT ? edge->from : edge->to);
}

static Value
properties(const FunctionCall *call)
{
    ValueMap *map = unconstify(ValueMap *, cypher_members(call->execution, call->arguments[0]));

    return call->function->result == TYPE_LIST ? value_list(&map->keys.members) : value_map(map);
}

static Value
path_length(const FunctionCall *call)
{
    return value_long(call->arguments[0].list->count / 2);
}

static Value
every_nth(const ValueList *objects, int64 first, int64 end, int64 step)
{
    ValueList *taken = value_list_create(objects->count / step + 1);

    for (int64 i = first; i < end; i += step)
        value_list_add(taken, objects->items[i]);
    return value_list(taken);
}

static Value
path_elements(const FunctionCall *call)
{
    const ValueList *objects = call->arguments[0].list;

    return every_nth(objects, call->function->items == TYPE_RELATIONSHIP, objects->count, 2);
}

/* One object of each round, so the last node counts only as the end of a round. */
static Value
path_stride(const FunctionCall *call)
{
    const ValueList *objects = call->arguments[0].list;
    int64 offset = call->arguments[1].integer;

    return every_nth(objects, offset, objects->count - (offset == 0), call->arguments[2].integer);
}

static Value
are_disjoint(const FunctionCall *call)
{
    IdMap seen = {CurrentMemoryContext};

    for (int side = 0; side < 2; side++)
    {
        const ValueList *objects = value_items(call->arguments[side]);

        for (int i = call->arguments[side].type == VALUE_PATH; i < objects->count; i += 2)
        {
            if (side == 0)
                *id_map_enter(&seen, objects->items[i].edge->id) = 1;
            else if (id_map_get(&seen, objects->items[i].edge->id) != 0)
                return value_boolean(false);
        }
    }
    return value_boolean(true);
}

/* The evaluator has tested the type. */
static Value
accept_element(const FunctionCall *call)
{
    return value_boolean(true);
}

#define EDGES (TYPE_RELATIONSHIP | TYPE_PATH)

const FunctionDef cypher_require_node = {"MATCH ", accept_element, TYPE_BOOLEAN, 1, {TYPE_NODE}};
const FunctionDef cypher_require_relationship = {
    "MATCH ()--", accept_element, TYPE_BOOLEAN, 1, {TYPE_RELATIONSHIP}};
const FunctionDef cypher_are_disjoint = {"disjoint", are_disjoint, TYPE_BOOLEAN, 2, {EDGES, EDGES}};
const FunctionDef cypher_path_stride = {
    "group", path_stride, TYPE_LIST, 3, {TYPE_PATH, TYPE_INTEGER, TYPE_INTEGER}};

const FunctionDef cypher_element_functions[] = {
    {"id", id, TYPE_INTEGER | TYPE_STRING, 1, {TYPE_ELEMENT}},
    {"elementId", id, TYPE_STRING, 1, {TYPE_ELEMENT}},
    {"element_id", id, TYPE_STRING, 1, {TYPE_ELEMENT}},
    {"labels", labels, TYPE_LIST, 1, {TYPE_NODE}, .items = TYPE_STRING},
    {"type", part_of_relationship, TYPE_STRING, 1, {TYPE_RELATIONSHIP}, 0, FACT_PREDICATE},
    {"startNode", part_of_relationship, TYPE_NODE, 1, {TYPE_RELATIONSHIP}, 0, FACT_SUBJECT},
    {"endNode", part_of_relationship, TYPE_NODE, 1, {TYPE_RELATIONSHIP}, 0, FACT_OBJECT},
    {"properties", properties, TYPE_MAP, 1, {TYPE_ELEMENT | TYPE_MAP}},
    {"keys", properties, TYPE_LIST, 1, {TYPE_ELEMENT | TYPE_MAP}, .items = TYPE_STRING},
    {"length", path_length, TYPE_INTEGER, 1, {TYPE_PATH}},
    {"path_length", path_length, TYPE_INTEGER, 1, {TYPE_PATH}},
    {"nodes", path_elements, TYPE_LIST, 1, {TYPE_PATH}, .items = TYPE_NODE},
    {"relationships", path_elements, TYPE_LIST, 1, {TYPE_PATH}, .items = TYPE_RELATIONSHIP},
    {NULL},
};
