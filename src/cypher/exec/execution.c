/* execution.c: the memory of a statement's run, and the values that it holds. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "base/settings.h"
#include "cypher/exec/execution.h"
#include "engine/source/element_source.h"
#include "store/dictionary/dictionary.h"
#include "store/model/elements.h"
#include "store/model/temporal_terms.h"
#include "store/model/value_terms.h"
#include "value/property/number.h"

typedef struct BoundName
{
    const char *name;
    TermId term;
} BoundName;

Execution *
execution_begin(CypherCall *call, const Statement *statement)
{
    MemoryContext memory =
        AllocSetContextCreate(CurrentMemoryContext, "Cypher statement", ALLOCSET_DEFAULT_SIZES);

    MemoryContextSwitchTo(memory);

    Execution *execution = palloc(sizeof(Execution));
    Source *source = element_source_for_cypher(call->graph, statement->query->writes);

    *execution = (Execution){
        .call = call,
        .graph = call->graph,
        .statement = statement,
        .memory = memory,
        .engine = engine_create(source, statement->variable_count, setting_optimize),
        .editor = editor_open(call->graph, memory, (Partition){value_null()}),
        .offset = -1,
        .locals = palloc(statement->variable_count * sizeof(Value)),
        .held = set_create(0),
        .classes = {memory},
        .deleted = {memory},
        .connected = value_list_create(0),
    };
    execution->engine->source_changes = statement->query->writes;
    return execution;
}

void
execution_renew(Execution *execution, CypherCall *call)
{
    execution->call = call;
    execution->offset = -1;
    if (execution->held->members.count > 0)
    {
        execution->held = set_create(0);
        execution->classes = (EquivalenceSet){execution->memory};
    }
    execution->value_indexes = NIL;
    if (execution->deleted.count > 0)
        id_map_clear(&execution->deleted);
    execution->deleted_edges = execution->removed_edges = NIL;
    execution->has_removed_nodes = false;
    execution->connected->count = execution->connected_seen = 0;
}

MemoryContext
execution_enter(Execution *execution)
{
    if (unlikely(execution->depth == list_length(execution->scratch)))
    {
        MemoryContext outer = MemoryContextSwitchTo(execution->memory);

        execution->scratch =
            lappend(execution->scratch, AllocSetContextCreate(execution->memory, "Cypher values",
                                                              ALLOCSET_DEFAULT_SIZES));
        MemoryContextSwitchTo(outer);
    }
    return MemoryContextSwitchTo(list_nth(execution->scratch, execution->depth++));
}

void
execution_leave(Execution *execution, MemoryContext outer)
{
    MemoryContextSwitchTo(outer);
    MemoryContextReset(list_nth(execution->scratch, --execution->depth));
}

static TermId
hold(Execution *execution, Value value)
{
    ValueList *members = &execution->held->members;
    int number = set_find(execution->held, value);

    if (number < 0)
    {
        MemoryContext outer = MemoryContextSwitchTo(execution->memory);

        number = members->count;
        set_add(execution->held, value_copy(value));
        execution->held_keys = array_grow(execution->held_keys, &execution->key_capacity,
                                          members->count, sizeof(TermId));
        execution->held_keys[number] = TERM_NONE;
        MemoryContextSwitchTo(outer);
    }
    return term_make(TAG_HELD, number);
}

TermId
cypher_inline_term(Value value)
{
    if (value.type == VALUE_LONG)
        return term_from_integer(value.integer, WIDTH_UNBOUNDED);
    if (value.type == VALUE_DOUBLE)
        return term_from_double(value.real);
    if (value.type == VALUE_BOOLEAN)
        return term_from_boolean(value.boolean);
    if (value_is_element(value))
        return value_element_term(value);
    return value_is_moment(value) ? term_from_moment(value) : TERM_NONE;
}

TermId
execution_term(Execution *execution, Value value)
{
    TermId term = cypher_inline_term(value);

    return term != TERM_NONE || value_is_null(value) ? term : hold(execution, value);
}

/* A damaged graph may have such an id among its facts. */
static Value
held_value(const Execution *execution, TermId term)
{
    int pool = (int) (term_payload(term) >> POOL_SHIFT);
    const ValueList *values =
        pool == 0 ? &execution->held->members
        : pool <= list_length(execution->pools)
            ? ((const ValuePool *) list_nth(execution->pools, pool - 1))->values
            : NULL;

    if (values == NULL || (uint32) term >= (uint32) values->count)
        fail(ERRCODE_DATA_CORRUPTED, "a value in graph \"%s\" is damaged",
             graph_name(execution->graph));
    return values->items[(uint32) term];
}

Value
execution_value(Execution *execution, TermId term)
{
    switch ((int) term_tag(term))
    {
        case TAG_RESERVED:
            return value_null();
        case TAG_VERTEX:
        case TAG_NAMED_VERTEX:
            return value_vertex(term);
        case TAG_EDGE:
        case TAG_NAMED_EDGE:
            return cypher_relationship(term);
        case TAG_INTEGER:
            return value_long(term_integer(term));
        case TAG_DOUBLE:
            return value_double(term_double(term));
        case TAG_HELD:
            return held_value(execution, term);
        default:
            return cypher_value(term_value(execution->graph, term));
    }
}

TermId
execution_convert_term(Execution *execution, TermId stored)
{
    MemoryContext outer = execution_enter(execution);
    TermId term = execution_term(execution, execution_value(execution, stored));

    execution_leave(execution, outer);
    return term;
}

/* A string that the graph has goes by its stored id. A write may add it, so that is not noted. */
static TermId
held_key(Execution *execution, TermId term)
{
    Value value = execution_value(execution, term);
    TermId *key = &execution->held_keys[term_payload(term)];

    if (*key != TERM_NONE)
        return *key;
    if (value.type != VALUE_STRING)
        return *key = term_make(TAG_HELD,
                                TERM_PAYLOAD_MAX - equivalence_add(&execution->classes, value));

    TermId stored = dictionary_find(execution->graph, TAG_STRING, value.string, value.length);

    if (stored == TERM_NONE && execution->engine->source_changes)
        return term;
    return *key = stored != TERM_NONE ? stored : term;
}

const Value *
execution_class_member(const Execution *execution, TermId key)
{
    uint64 number = TERM_PAYLOAD_MAX - term_payload(key);

    return number < execution->classes.index.count ? &execution->classes.members[number] : NULL;
}

TermId
execution_find_key(Execution *execution, TermId term)
{
    if (term_in_dictionary(term) || term_is_pooled(term))
        return execution_key(execution, execution_convert_term(execution, term));
    if (term_tag(term) == TAG_DOUBLE)
    {
        double real = term_double(term);

        if (real != trunc(real))
            return term;
        if (real >= TERM_INTEGER_MIN && real <= TERM_INTEGER_MAX)
            return term_from_integer((int64) real, WIDTH_UNBOUNDED);
        term = hold(execution, value_double(real));
    }
    return term_is_held(term) ? held_key(execution, term) : term;
}

static TermId
term_of_name(Execution *execution, TermTag tag, const char *name)
{
    bool may_come = execution->call->may_write && execution->statement->query->writes;

    return term_retag((may_come ? dictionary_add : dictionary_find_or_local)(
                          execution->graph, TAG_STRING, name, strlen(name)),
                      tag);
}

TermId
execution_name(Execution *execution, TermTag tag, const char *name)
{
    TermId term = term_of_name(execution, tag, name);

    if (execution->engine->is_reusable)
    {
        BoundName *bound = palloc(sizeof(BoundName));

        *bound = (BoundName){name, term};
        execution->names = lappend(execution->names, bound);
        execution->has_local_names |= term_is_local(term);
    }
    return term;
}

bool
execution_names_stand(Execution *execution)
{
    for (int i = 0; i < list_length(execution->names); i++)
    {
        const BoundName *bound = list_nth(execution->names, i);

        if (term_of_name(execution, term_tag(bound->term), bound->name) != bound->term)
            return false;
    }
    return true;
}
