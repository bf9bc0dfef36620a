/* strategies.c: the table of strategies, and those that filter or verify a traversal. */
#include "graticule.h"

#include "gremlin/algorithms/neighbours.h"
#include "gremlin/exec/stage.h"
#include "gremlin/plan/strategy.h"
#include "gremlin/steps/accessors.h"

/* What a strategy does to a plan cannot wait for parameters. */
static Value
option(const ValueMap *options, const char *name, ValueType type, Value otherwise)
{
    const Value *given = map_find(options, value_cstring(name));

    if (given == NULL || value_is_null(*given))
        return otherwise;
    if (type == VALUE_OPAQUE ? !value_is_traversal(*given)
        : type == VALUE_SET
            ? !value_is_collection(*given) || value_holds_syntax(*given, SYNTAX_UNBOUND)
            : given->type != type)
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "the strategy's option \"%s\" must be written out as a %s", name,
             type == VALUE_OPAQUE ? "traversal" : value_type_name(type));
    return *given;
}

/* Each is a traversal, or null. */
typedef struct Subgraph
{
    Value vertices;
    Value edges;
    Value properties;
    bool checks_ends;
} Subgraph;

static List *
append_filter(List *steps, Value criterion)
{
    if (value_is_null(criterion))
        return steps;
    return lappend(steps,
                   step_make("filter", 1, value_traversal(traversal_copy(criterion.opaque))));
}

static List *
append_end_filter(List *steps, const Subgraph *subgraph, const char *end)
{
    if (value_is_null(subgraph->vertices) || !subgraph->checks_ends)
        return steps;

    Value test = traversal_make(append_filter(list_make1(step_make(end, 0)), subgraph->vertices));
    return lappend(steps, step_make("filter", 1, test));
}

static List *
append_hop(List *steps, const Subgraph *subgraph, Step *hop)
{
    bool to_vertices = step_is_vertex_hop(hop);

    if (to_vertices && value_is_null(subgraph->edges))
        return append_filter(lappend(steps, hop), subgraph->vertices);
    if (to_vertices)
        hop->def = step_make(psprintf("%sE", hop->def->name), 0)->def;
    steps = append_filter(lappend(steps, hop), subgraph->edges);
    if (to_vertices)
        return append_filter(lappend(steps, step_make("otherV", 0)), subgraph->vertices);
    if (!step_is(hop, "inE"))
        steps = append_end_filter(steps, subgraph, "inV");
    return step_is(hop, "outE") ? steps : append_end_filter(steps, subgraph, "outV");
}

static bool
step_is_any(const Step *step, const char *const *names)
{
    while (*names != NULL && !step_is(step, *names))
        names++;
    return *names != NULL;
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Makes a step that gives out the values of vertex properties skip those that fail a test. */
static void
hide_properties(Step *step, const Traversal *test)
{
    if (step_modulator(step, "by") != NULL ||
        step_is_any(step, NAMES("properties", "values", "valueMap", "propertyMap", "elementMap",
                                "format", "call", "materialize")))
        step->modulators = lappend(step->modulators,
                                   step_make("visible", 1, value_traversal(traversal_copy(test))));
}

/*
 * Makes a last step that is has(key) or hasNot(key) disregard such properties too. A has() stays,
 * since an index can serve it, and is followed by the same test of what is visible.
 */
static List *
hide_from_has(List *steps, const Traversal *test)
{
    const Step *step = llast(steps);
    bool negates = step_is(step, "hasNot");

    if (!(negates || step_is(step, "has")) || step->arguments[0].type == VALUE_TOKEN ||
        step->sees_hidden)
        return steps;

    List *inner = list_make1(step_make("properties", 1, step->arguments[0]));

    hide_properties(linitial(inner), test);
    if (step->count > 1)
        inner =
            lappend(lappend(inner, step_make("value", 0)), step_make("is", 1, step->arguments[1]));

    Step *filter = step_make(negates ? "not" : "filter", 1, traversal_make(inner));

    if (!negates)
        return lappend(steps, filter);
    filter->labels = step->labels;
    return lappend(list_delete_last(steps), filter);
}

/* A vertex in the result shows its properties too. This step stands for that reading of them. */
static void
end_with_materialize(Traversal *traversal)
{
    if (traversal->steps != NIL && !step_is(llast(traversal->steps), "materialize"))
        traversal->steps = lappend(traversal->steps, step_make("materialize", 0));
}

static void
restrict_to_subgraph(Traversal *traversal, void *context)
{
    const Subgraph *subgraph = context;
    List *steps = NIL;
    ListCell *cell;

    foreach (cell, traversal->steps)
    {
        Step *step = lfirst(cell);
        List *labels = step->labels;

        step->labels = NIL;
        steps = step_is_hop(step) ? append_hop(steps, subgraph, step) : lappend(steps, step);
        if (step_is_any(step, NAMES("V", "addV", "inV", "outV", "bothV", "otherV", "toV")))
            steps = append_filter(steps, subgraph->vertices);
        if (step_is(step, "E"))
            steps = append_end_filter(append_end_filter(steps, subgraph, "inV"), subgraph, "outV");
        if (step_is(step, "E") || step_is(step, "addE"))
            steps = append_filter(steps, subgraph->edges);
        if (!value_is_null(subgraph->properties))
        {
            hide_properties(step, subgraph->properties.opaque);
            steps = hide_from_has(steps, subgraph->properties.opaque);
        }
        ((Step *) llast(steps))->labels = labels;
    }
    traversal->steps = steps;
}

static void
subgraph_apply(Statement *statement, const ValueMap *options)
{
    Subgraph subgraph = {
        option(options, "vertices", VALUE_OPAQUE, value_null()),
        option(options, "edges", VALUE_OPAQUE, value_null()),
        option(options, "vertexProperties", VALUE_OPAQUE, value_null()),
        option(options, "checkAdjacentVertices", VALUE_BOOLEAN, value_boolean(true)).boolean,
    };

    algorithms_spell_out_edges(statement);
    if (!value_is_null(subgraph.properties))
        end_with_materialize(statement->traversal);
    traversal_walk(statement->traversal, restrict_to_subgraph, &subgraph);
}

typedef struct Partitions
{
    Value key;
    Value readable;
    bool of_properties;
} Partitions;

static Step *
partition_test(const Partitions *partitions)
{
    Step *test = step_make("has", 2, partitions->key,
                           predicate_call_make("within", 1, partitions->readable));

    test->sees_hidden = true;
    return test;
}

static void
restrict_to_partitions(Traversal *traversal, void *context)
{
    const Partitions *partitions = context;
    List *steps = NIL;
    ListCell *cell;

    foreach (cell, traversal->steps)
    {
        Step *step = lfirst(cell);

        steps = lappend(steps, step);
        if (step_is_hop(step) ||
            step_is_any(step, NAMES("V", "E", "inV", "outV", "bothV", "otherV", "toV")))
            steps = lappend(steps, partition_test(partitions));
        if (partitions->of_properties)
        {
            const Traversal *test = traversal_make(list_make1(partition_test(partitions))).opaque;

            hide_properties(step, test);
            steps = hide_from_has(steps, test);
        }
    }
    traversal->steps = steps;
}

/* This is the reading half. The steps that write put what they add in its partition. */
static void
partition_apply(Statement *statement, const ValueMap *options)
{
    const Value *key = map_find(options, value_cstring("partitionKey"));
    const Value *readable = map_find(options, value_cstring("readPartitions"));

    if (key == NULL || value_is_null(*key))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "PartitionStrategy needs a partitionKey");

    Partitions partitions = {
        *key,
        readable != NULL ? *readable : value_list(value_list_create(0)),
        option(options, "includeMetaProperties", VALUE_BOOLEAN, value_boolean(false)).boolean,
    };
    algorithms_spell_out_edges(statement);
    if (partitions.of_properties)
        end_with_materialize(statement->traversal);
    traversal_walk(statement->traversal, restrict_to_partitions, &partitions);
}

static void
read_only_apply(Statement *statement, const ValueMap *options)
{
    if ((traversal_flags(statement->traversal) & STEP_WRITES) != 0)
        fail(ERRCODE_DATA_EXCEPTION,
             "The provided traversal has a mutating step and thus is not read only");
}

static void
complain(const ValueMap *options, const char *message)
{
    if (option(options, "throwException", VALUE_BOOLEAN, value_boolean(false)).boolean)
        fail(ERRCODE_DATA_EXCEPTION, "%s", message);
    if (option(options, "logWarning", VALUE_BOOLEAN, value_boolean(false)).boolean)
        ereport(WARNING, (errmsg("%s", message)));
}

static void
verify_edge_labels(Traversal *traversal, void *context)
{
    ListCell *cell;

    foreach (cell, traversal->steps)
    {
        const Step *step = lfirst(cell);

        if (step_is_hop(step) && step->count == (step_is(step, "to") || step_is(step, "toE")))
            complain(context, psprintf("The provided traversal contains a vertex step without any "
                                       "specified edge label: %s",
                                       step_to_cstring(step)));
    }
}

static void
edge_label_apply(Statement *statement, const ValueMap *options)
{
    traversal_walk(statement->traversal, verify_edge_labels, unconstify(ValueMap *, options));
}

void
strategy_verify_key(const ValueMap *options, Value key)
{
    Value defaults[] = {value_cstring("id"), value_cstring("label")};
    const ValueList *reserved =
        option(options, "keys", VALUE_SET, value_list((&(ValueList){2, 2, defaults}))).list;

    for (int i = 0; i < reserved->count; i++)
        if (key.type == VALUE_STRING && value_same(key, reserved->items[i]))
            complain(options, psprintf("The provided traversal is setting a property key to a "
                                       "reserved word: %s",
                                       value_to_cstring(key, NULL)));
}

static void
restrict_programs_apply(Statement *statement, const ValueMap *options)
{
    const char *const *algorithm =
        NAMES("connectedComponent", "pageRank", "peerPressure", "shortestPath");
    bool computes = false;
    ListCell *cell;

    for (; *algorithm != NULL; algorithm++)
        computes |= traversal_has_step(statement->traversal, *algorithm);
    foreach (cell, statement->strategies)
        computes |=
            strcmp(((const Strategy *) lfirst(cell))->def->name, "VertexProgramStrategy") == 0;
    foreach (cell, statement->configuration)
        computes |= step_is(lfirst(cell), "withComputer");
    if (computes)
        fail(ERRCODE_DATA_EXCEPTION,
             "The TraversalSource does not allow the use of a GraphComputer");
}

static void
program_apply(Statement *statement, const ValueMap *options)
{
    if (map_find(options, value_cstring("vertices")) != NULL ||
        map_find(options, value_cstring("edges")) != NULL)
        ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                        errmsg("the graph filters of VertexProgramStrategy are not supported"),
                        errhint("Use SubgraphStrategy.")));
}

static bool
uses_ids(const Step *step)
{
    return step_is_any(step, NAMES("id", "hasId", "addV", "addE")) ||
           (step_is_any(step, NAMES("V", "E")) && step->count > 0) ||
           (step_is(step, "has") && value_is_token(step->arguments[0], TOKEN_T_ID));
}

static void
refuse_ids(Traversal *traversal, void *context)
{
    ListCell *cell;

    foreach (cell, traversal->steps)
        if (uses_ids(lfirst(cell)))
            ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                            errmsg("ElementIdStrategy is not supported with %s()",
                                   ((const Step *) lfirst(cell))->def->name),
                            errhint("A graph takes the ids that it is given, so leave it out.")));
}

/* It would keep ids in a property, for a graph that chooses its own. */
static void
element_id_apply(Statement *statement, const ValueMap *options)
{
    traversal_walk(statement->traversal, refuse_ids, NULL);
}

const StrategyDef strategy_definitions[] = {
    /* These check the traversal as it was written. */
    {"EdgeLabelVerificationStrategy", edge_label_apply, NAMES("throwException", "logWarning")},
    {"ElementIdStrategy", element_id_apply},
    {"VertexProgramRestrictionStrategy", restrict_programs_apply},
    {"VertexProgramStrategy", program_apply},

    {"PartitionStrategy", partition_apply,
     NAMES("partitionKey", "writePartition", "readPartitions", "includeMetaProperties")},
    {"SubgraphStrategy", subgraph_apply,
     NAMES("vertices", "edges", "vertexProperties", "checkAdjacentVertices")},
    {"ReadOnlyStrategy", read_only_apply},

    /* These are read when the statement runs. */
    {"HaltedTraverserStrategy"},
    {"OptionsStrategy"},
    {"ProductiveByStrategy"},
    {"ReferenceElementStrategy"},
    {"ReservedKeysVerificationStrategy", NULL, NAMES("throwException", "logWarning", "keys")},
    {"SeedStrategy"},

    /* These only tune TinkerPop's own evaluator, or ask for what always holds here. */
    {"AdjacentToIncidentStrategy"},
    {"ByModulatorOptimizationStrategy"},
    {"ComputerFinalizationStrategy"},
    {"ComputerVerificationStrategy"},
    {"ConnectiveStrategy"},
    {"CountStrategy"},
    {"EarlyLimitStrategy"},
    {"FilterRankingStrategy"},
    {"GraphFilterStrategy"},
    {"GValueReductionStrategy"},
    {"IdentityRemovalStrategy"},
    {"IncidentToAdjacentStrategy"},
    {"InlineFilterStrategy"},
    {"LambdaRestrictionStrategy"},
    {"LazyBarrierStrategy"},
    {"MatchAlgorithmStrategy"},
    {"MatchPredicateStrategy"},
    {"MessagePassingReductionStrategy"},
    {"OrderLimitStrategy"},
    {"PathProcessorStrategy"},
    {"PathRetractionStrategy"},
    {"ProfileStrategy"},
    {"RepeatUnrollStrategy"},
    {"StandardVerificationStrategy"},
    {0},
};
