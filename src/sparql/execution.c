/* execution.c: sets up a query's dataset, source and parameters, and runs its plan. */
#include "graticule.h"

#include "base/settings.h"
#include "sparql/mistakes.h"
#include "sparql/operators/operators.h"
#include "sparql/parameters.h"
#include "sparql/plan/planner.h"
#include "sparql/source/entailment.h"
#include "value/id_set.h"

static GraphNames
graph_names(Graph *graph, const List *iris)
{
    TermId *names = palloc(list_length(iris) * sizeof(TermId));

    for (int i = 0; i < list_length(iris); i++)
    {
        query_tick();
        names[i] = rdf_term_id(graph, list_nth(iris, i), MISSING_IS_LOCAL);
    }
    return (GraphNames){ids_sort_distinct(names, list_length(iris)), names};
}

static Dataset
make_dataset(Graph *graph, const DatasetClause *clause, const RdfTerm *with)
{
    if (clause->default_graphs != NIL || clause->named_graphs != NIL)
        return (Dataset){.merged = graph_names(graph, clause->default_graphs),
                         .named = graph_names(graph, clause->named_graphs)};

    TermId *name = palloc(sizeof(TermId));

    *name = with == NULL ? TERM_NONE : rdf_term_id(graph, with, MISSING_IS_LOCAL);
    return (Dataset){.merged = {1, name}, .all_named = true};
}

static TripleSource *
open_source(Execution *execution)
{
    Graph *graph = execution->graph;
    TripleSource *source = graph_model(graph) == MODEL_RDF
                               ? stored_source_create(graph, &execution->dataset)
                               : viewed_source_create(graph, &execution->dataset);

    if (setting_entailment == ENTAILMENT_NONE)
        return source;
    if (setting_entailment == ENTAILMENT_RDFS)
        return rdfs_source_create(graph, source, NULL);
    return geosparql_source_create(graph, source, execution->optimize);
}

static void
bind_parameters(Execution *execution)
{
    for (Variable variable = 0; variable < execution->width; variable++)
    {
        const char *name = list_nth(execution->query->variable_names, variable);
        const Parameter *parameter = parameters_find(execution->call->parameters, name);

        if (parameter == NULL)
            continue;
        query_tick();
        if (parameter->is_null)
        {
            execution->nulls = bms_add_member(execution->nulls, variable);
            continue;
        }
        execution->first_row[variable] =
            rdf_term_id(execution->graph, &parameter->term, MISSING_IS_LOCAL);
        execution->parameters = bms_add_member(execution->parameters, variable);
    }
}

static bool
answer_exists(void *state, const Expression *exists, const TermId *solution)
{
    Execution *execution = state;
    MemoryContext outer = MemoryContextSwitchTo(execution->context);

    /* The probe binds variables in the row as it goes, but leaves it as it was. */
    bool found = probe_matches(execution->probes[exists->slot], unconstify(TermId *, solution));

    MemoryContextSwitchTo(outer);
    return found;
}

Execution *
execution_create(SparqlCall *call, const SparqlQuery *query, const RdfTerm *with)
{
    Execution *execution = palloc(sizeof(Execution));
    int width = list_length(query->variable_names);

    *execution = (Execution){.call = call,
                             .graph = call->graph,
                             .query = query,
                             .dataset = make_dataset(call->graph, &query->dataset, with),
                             .context = CurrentMemoryContext,
                             .optimize = setting_optimize,
                             .width = width,
                             .first_row = palloc0(width * sizeof(TermId)),
                             .probes = palloc0(query->slot_count * sizeof(Probe *))};
    execution->source = open_source(execution);
    execution->evaluator = evaluator_create(call->graph, call->blank_nodes, query->slot_count,
                                            answer_exists, execution);
    bind_parameters(execution);
    return execution;
}

void
execution_plan(Execution *execution, VariableSet *needed, SolutionFunction receive, void *state)
{
    execution->plan = plan_query(execution, sink_create(needed, receive, state));
    pipeline_prepare(execution->plan);
}

void
execution_run(Execution *execution)
{
    require_known_functions(execution->query);
    if (execution->calls_service)
        ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("SERVICE is not supported"),
                        errdetail("The server opens no network connection.")));
    pipeline_run(execution->plan, execution_new_row(execution));
}

TermId *
execution_new_row(const Execution *execution)
{
    Size size = execution->width * sizeof(TermId);

    memory_limit_reserve(size);
    return memcpy(palloc(size), execution->first_row, size);
}

TermId
execution_fixed_term(const Execution *execution, const PatternTerm *term)
{
    if (term->kind == PATTERN_CONSTANT)
        return rdf_term_id(execution->graph, term->constant, MISSING_IS_LOCAL);
    return term->kind == PATTERN_VARIABLE ? execution->first_row[term->variable] : TERM_NONE;
}
