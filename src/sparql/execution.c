/* execution.c: sets up a query's dataset, source and parameters, and reads its solutions. */
#include "graticule.h"

#include "base/settings.h"
#include "sparql/execution.h"
#include "sparql/mistakes.h"
#include "sparql/parameters.h"
#include "sparql/source/entailment.h"
#include "store/dictionary/dictionary.h"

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
    if (dataset_is_chosen(clause))
        return (Dataset){.merged = graph_names(graph, clause->default_graphs),
                         .named = graph_names(graph, clause->named_graphs)};

    TermId *name = palloc(sizeof(TermId));

    *name = with == NULL ? TERM_NONE : rdf_term_id(graph, with, MISSING_IS_LOCAL);
    return (Dataset){.merged = {1, name},
                     .merges_all = with == NULL && setting_default_graph == DEFAULT_GRAPH_UNION,
                     .all_named = true};
}

/* In a property graph, rdf:type and its like are in no dictionary, and so go by their text. */
static const char *
name_predicate(Source *source, TermId predicate)
{
    if (term_is_local(predicate))
        return psprintf("triples <%s>", dictionary_peek(source->graph, predicate).data);
    return psprintf("triples " UINT64_FORMAT, predicate);
}

/* Copies are kept only of the facts as they are stored, which most queries read. */
static void
keep_copies(Source *source, const Execution *execution)
{
    if (execution->query != execution->call->request->query || !execution->dataset.all_named ||
        execution->dataset.merges_all || source->is_mapped || source->reads_sparingly)
        return;
    source->graph = execution->graph;
    source->name_predicate = name_predicate;
}

static Source *
open_source(Execution *execution)
{
    Graph *graph = execution->graph;
    Source *source = graph_model(graph) == MODEL_RDF
                         ? stored_source_create(graph, &execution->dataset)
                         : viewed_source_create(graph, &execution->dataset);

    if (setting_entailment == ENTAILMENT_NONE)
    {
        keep_copies(source, execution);
        return source;
    }
    if (setting_entailment == ENTAILMENT_RDFS)
        return rdfs_source_create(graph, source, NULL);
    if (setting_entailment == ENTAILMENT_OWL)
        return owl_source_create(graph, source);
    return geosparql_source_create(graph, source, execution->optimize);
}

static void
bind_parameters(Execution *execution)
{
    for (Variable variable = 0; variable < list_length(execution->query->variable_names);
         variable++)
    {
        const char *name = list_nth(execution->query->variable_names, variable);
        const Parameter *parameter = parameters_find(execution->call->parameters, name);

        if (parameter == NULL || parameter->is_array)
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
    MemoryContext outer = MemoryContextSwitchTo(execution->engine->context);
    bool found = existence_holds(execution->existences[exists->slot], solution);

    MemoryContextSwitchTo(outer);
    return found;
}

Execution *
execution_create(SparqlCall *call, const SparqlQuery *query, const RdfTerm *with)
{
    Execution *execution = palloc(sizeof(Execution));
    int width = list_length(query->variable_names);
    const DatasetClause *dataset =
        dataset_is_chosen(&call->dataset) ? &call->dataset : &query->dataset;

    *execution = (Execution){.call = call,
                             .graph = call->graph,
                             .query = query,
                             .dataset = make_dataset(call->graph, dataset, with),
                             .optimize = setting_optimize,
                             .has_edges = graph_model(call->graph) == MODEL_PROPERTY &&
                                          setting_entailment == ENTAILMENT_NONE,
                             .first_row = palloc0(width * sizeof(TermId)),
                             .existences = palloc0(query->slot_count * sizeof(Existence *))};
    execution->evaluator = evaluator_create(call->graph, call->blank_nodes, query->slot_count,
                                            answer_exists, execution);
    bind_parameters(execution);

    Engine *engine = engine_create(open_source(execution), width, execution->optimize);

    engine->parameters = execution->parameters;
    engine->parameter_values = execution->first_row;
    engine->profiler = call->measured ? profiler_create() : NULL;
    execution->solution = engine_add_variable(engine);
    execution->engine = engine;
    return execution;
}

void
execution_start(const Execution *execution)
{
    require_known_functions(execution->query);
    if (execution->calls_service)
        ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("SERVICE is not supported"),
                        errdetail("The server opens no network connection.")));
    if (execution->query == execution->call->request->query && !execution->dataset.merges_all &&
        execution->dataset.all_named && execution->query->reads_default_graph)
        notice_empty_default_graph(execution->graph);
    branch_run_row(execution->plan, execution->first_row);
}

SolutionReader
solutions_begin(const Execution *execution, const VariableSet *variables)
{
    Size size = list_length(execution->query->variable_names) * sizeof(TermId);

    return (SolutionReader){.execution = execution,
                            .variables = variables,
                            .columns = operator_columns(execution->plan, variables),
                            .row = memcpy(palloc(size), execution->first_row, size)};
}

bool
solutions_next(SolutionReader *reader)
{
    Operator *plan = reader->execution->plan;
    const InputRef *column = reader->columns;

    if (reader->position >= plan->batch.size)
    {
        reader->position = 0;
        if (!operator_next(plan))
            return false;
    }
    foreach_variable (variable, reader->variables)
        reader->row[variable] = (**column++)[reader->position];
    reader->count = plan->batch.counts[reader->position++];
    return true;
}

TermId
execution_fixed_term(const Execution *execution, const PatternTerm *term)
{
    if (term->kind == PATTERN_CONSTANT)
        return rdf_term_id(execution->graph, term->constant, MISSING_IS_LOCAL);
    return term->kind == PATTERN_VARIABLE ? execution->first_row[term->variable] : TERM_NONE;
}

TermId
execution_fixed_value(const Execution *execution, const Expression *expression)
{
    if (expression->kind == EXPRESSION_CONSTANT)
        return rdf_term_id(execution->graph, expression->term, MISSING_IS_LOCAL);
    return expression->kind == EXPRESSION_VARIABLE ? execution->first_row[expression->variable]
                                                   : TERM_NONE;
}
