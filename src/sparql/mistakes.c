/* mistakes.c: finds unknown functions, variables that nothing binds, and a search of the wrong
 * graph. */
#include "graticule.h"

#include "access/xact.h"

#include "base/memory_limit.h"
#include "base/spelling.h"
#include "sparql/functions/catalog.h"
#include "sparql/functions/geo_call.h"
#include "sparql/mistakes.h"
#include "store/cursor.h"

static _Noreturn void
refuse_unknown_function(const char *iri)
{
    const char *hash = strrchr(iri, '#');
    const char *separator = hash != NULL ? hash : strrchr(iri, '/');
    size_t length = separator != NULL ? (size_t) (separator - iri) + 1 : 0;
    Spelling spelling = spelling_start(iri + length);
    List *known = sparql_function_iris();
    ListCell *cell;

    for (int kind = AGGREGATE_BOUNDING_BOX; kind < AGGREGATE_KINDS; kind++)
        known = lappend(known, unconstify(char *, aggregate_names[kind]));
    foreach (cell, known)
        if (length > 0 && strncmp(lfirst(cell), iri, length) == 0)
            spelling_consider(&spelling, (const char *) lfirst(cell) + length);
    ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                    length == strlen(GEOF_NAMESPACE) && strncmp(iri, GEOF_NAMESPACE, length) == 0
                        ? errmsg("GeoSPARQL function \"%s\" is not supported",
                                 rdf_text_excerpt(rdf_text(spelling.given)))
                        : errmsg("function <%s> is unknown", rdf_text_excerpt(rdf_text(iri))),
                    errhint_spelling(&spelling)));
}

void
require_known_functions(const SparqlQuery *query)
{
    const Expression *call = query->unknown_call;

    if (call == NULL)
        return;
    if (sparql_function_by_iri(rdf_text(call->name)) != NULL)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "function <%s> cannot take %d argument%s", call->name,
             call->argument_count, call->argument_count == 1 ? "" : "s");
    refuse_unknown_function(call->name);
}

typedef struct VariableUse
{
    VariableSet *bound;
    VariableSet *required;
} VariableUse;

/* BOUND, COALESCE and IF are how a text asks for a variable that may be left out. */
static void
add_required(VariableUse *use, const Expression *expression)
{
    check_stack_depth();
    if (expression->kind == EXPRESSION_VARIABLE)
        use->required = bms_add_member(use->required, expression->variable);
    for (int i = 0; !expression_calls(expression, FUNCTION_LAZY) && i < expression->argument_count;
         i++)
        add_required(use, expression->arguments[i]);
}

static void
gather_use(VariableUse *use, const Algebra *node)
{
    check_stack_depth();
    for (; node != NULL; node = node->input)
    {
        query_tick();
        use->bound = bms_add_members(use->bound, node->in_scope);
        if (node->expression != NULL)
            add_required(use, node->expression);
        gather_use(use, node->right);
        for (int i = 0; i < list_length(node->children); i++)
            gather_use(use, list_nth(node->children, i));
    }
}

void
require_bound_replacements(const Update *update, const VariableSet *given)
{
    if (update->deleted == NIL || update->inserted == NIL)
        return;

    const List *names = update->where->variable_names;
    VariableUse use = {bms_copy(given), template_add_variables(NULL, update->inserted)};

    gather_use(&use, update->where->pattern);

    Variable unbound = bms_next_member(bms_difference(use.required, use.bound), -1);

    if (unbound < 0)
        return;

    Spelling spelling = spelling_start(list_nth(names, unbound));

    foreach_variable (variable, use.bound)
        if (list_nth(names, variable) != NULL)
            spelling_consider(&spelling, list_nth(names, variable));
    ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                    errmsg("nothing binds ?%s, so the update would delete and not insert",
                           rdf_text_excerpt(rdf_text(spelling.given))),
                    errhint_spelling(&spelling)));
}

void
notice_empty_default_graph(Graph *graph)
{
    static TimestampTz noticed_in;

    if (graph_model(graph) != MODEL_RDF || noticed_in == GetCurrentStatementStartTimestamp())
        return;

    int64 named = graph_count(graph, ORDER_XSPO, &(Fact){0}, 0);

    if (named == 0 || named < graph_count(graph, ORDER_SPOX, &(Fact){0}, 0))
        return;
    noticed_in = GetCurrentStatementStartTimestamp();
    ereport(NOTICE,
            (errmsg("the default graph of \"%s\" is empty, and its triples are all in named graphs",
                    graph_name(graph)),
             errhint("Use GRAPH or FROM, or SET graticule.default_graph = 'union'.")));
}
