/* evaluator.c: walks an expression, reading terms only where their ids do not settle the answer. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "base/settings.h"
#include "sparql/functions/call.h"
#include "sparql/functions/evaluator.h"
#include "sparql/functions/member_index.h"
#include "sparql/functions/ordering.h"

/* Calls with up to this many arguments keep them on the stack. */
#define FEW_ARGUMENTS 3

static bool evaluate(Evaluator *evaluator, const Expression *expression, const TermId *solution,
                     Operand *result);
static Truth decide(Evaluator *evaluator, const Expression *expression, const TermId *solution);

static void
set_exists_depth(Evaluator *evaluator, int depth)
{
    if (depth == list_length(evaluator->scratches))
        evaluator->scratches = lappend(
            evaluator->scratches,
            AllocSetContextCreate(evaluator->memory, "SPARQL expression", ALLOCSET_DEFAULT_SIZES));
    evaluator->exists_depth = depth;
    evaluator->scratch = list_nth(evaluator->scratches, depth);
}

Evaluator *
evaluator_create(Graph *graph, BlankNodes *blank_nodes, int slot_count, ExistsFunction exists,
                 void *exists_state)
{
    Evaluator *evaluator = palloc(sizeof(Evaluator));

    *evaluator = (Evaluator){
        .graph = graph,
        .blank_nodes = blank_nodes,
        .memory = CurrentMemoryContext,
        .slots = palloc0(slot_count * sizeof(void *)),
        .exists = exists,
        .exists_state = exists_state,
    };
    set_exists_depth(evaluator, 0);
    return evaluator;
}

void
evaluator_set_for_update(Evaluator *evaluator)
{
    evaluator->is_for_update = true;
}

void
evaluator_set_solution_number(Evaluator *evaluator, uint64 number)
{
    evaluator->solution_number = number;
}

static pg_noinline Operand *
read_constant(Evaluator *evaluator, const RdfTerm *term)
{
    MemoryContext caller = MemoryContextSwitchTo(evaluator->memory);
    Operand *operand = palloc0(sizeof(Operand));

    operand_set_id(operand, rdf_term_id(evaluator->graph, term, MISSING_IS_LOCAL));
    if (operand->id != TERM_NONE)
        operand_read(evaluator->graph, operand);
    MemoryContextSwitchTo(caller);
    return operand;
}

static inline const Operand *
constant(Evaluator *evaluator, const Expression *expression)
{
    void **slot = &evaluator->slots[expression->slot];

    if (unlikely(*slot == NULL))
        *slot = read_constant(evaluator, expression->term);
    return *slot;
}

/* The id of a bound variable or a constant; otherwise TERM_NONE. */
static inline TermId
id_at_hand(Evaluator *evaluator, const Expression *expression, const TermId *solution)
{
    if (expression->kind == EXPRESSION_VARIABLE)
        return solution[expression->variable];
    return expression->kind == EXPRESSION_CONSTANT ? constant(evaluator, expression)->id
                                                   : TERM_NONE;
}

static inline bool
is_comparison(ExpressionKind kind)
{
    return kind >= EXPRESSION_EQUAL && kind <= EXPRESSION_GREATER_OR_EQUAL;
}

static inline bool
order_satisfies(ExpressionKind comparison, Comparison order)
{
    switch (comparison)
    {
        case EXPRESSION_EQUAL:
            return order == COMPARISON_EQUAL;
        case EXPRESSION_NOT_EQUAL:
            return order != COMPARISON_EQUAL;
        case EXPRESSION_LESS:
            return order == COMPARISON_LESS;
        case EXPRESSION_LESS_OR_EQUAL:
            return order == COMPARISON_LESS || order == COMPARISON_EQUAL;
        case EXPRESSION_GREATER:
            return order == COMPARISON_GREATER;
        default:
            return order == COMPARISON_GREATER || order == COMPARISON_EQUAL;
    }
}

/* Settles a comparison of two integers, or the equality of a resource, by the ids alone. */
static inline bool
compare_at_hand(Evaluator *evaluator, const Expression *comparison, const TermId *solution,
                bool *answer)
{
    TermId a = id_at_hand(evaluator, comparison->arguments[0], solution);
    TermId b = id_at_hand(evaluator, comparison->arguments[1], solution);

    if (term_tag(a) == TAG_INTEGER && term_tag(b) == TAG_INTEGER)
    {
        int64 left = term_integer(a);
        int64 right = term_integer(b);

        *answer = order_satisfies(comparison->kind, (left > right) - (left < right));
        return true;
    }
    *answer = (a == b) == (comparison->kind == EXPRESSION_EQUAL);
    return comparison->kind <= EXPRESSION_NOT_EQUAL && a != TERM_NONE && b != TERM_NONE &&
           (rdf_id_kind(a) <= RDF_IRI || rdf_id_kind(b) <= RDF_IRI);
}

static Truth
decide_comparison(Evaluator *evaluator, const Expression *comparison, const TermId *solution)
{
    Operand a;
    Operand b;
    Comparison order;
    bool answer;

    if (compare_at_hand(evaluator, comparison, solution, &answer))
        return answer;
    if (!evaluate(evaluator, comparison->arguments[0], solution, &a) ||
        !evaluate(evaluator, comparison->arguments[1], solution, &b))
        return TRUTH_ERROR;
    if (comparison->kind == EXPRESSION_EQUAL)
        return operands_equal(evaluator->graph, &a, &b);
    if (comparison->kind == EXPRESSION_NOT_EQUAL)
        return truth_negate(operands_equal(evaluator->graph, &a, &b));
    if (!operands_compare(evaluator->graph, &a, &b, &order))
        return TRUTH_ERROR;
    return order_satisfies(comparison->kind, order);
}

/* One argument with the deciding truth settles an OR or an AND, whatever errors the others have. */
static Truth
decide_connective(Evaluator *evaluator, const Expression *expression, const TermId *solution,
                  Truth deciding)
{
    Truth outcome = truth_negate(deciding);

    for (int i = 0; i < expression->argument_count; i++)
    {
        query_tick();

        Truth truth = decide(evaluator, expression->arguments[i], solution);

        if (truth == deciding)
            return truth;
        if (truth == TRUTH_ERROR)
            outcome = TRUTH_ERROR;
    }
    return outcome;
}

static Truth
equals_member(Evaluator *evaluator, Operand *sought, const Expression *member,
              const TermId *solution)
{
    TermId id = id_at_hand(evaluator, member, solution);
    Operand value;

    query_tick();

    /* Lists are mostly of IRIs or of strings, which their ids tell apart. */
    if (sought->id != TERM_NONE && id != TERM_NONE &&
        (rdf_id_kind(id) <= RDF_IRI ||
         (term_tag(id) == TAG_STRING && term_tag(sought->id) == TAG_STRING)))
        return id == sought->id;
    if (!evaluate(evaluator, member, solution, &value))
        return TRUTH_ERROR;
    return operands_equal(evaluator->graph, sought, &value);
}

static inline Truth
truth_or(Truth a, Truth b)
{
    return a == TRUTH_TRUE || b == TRUTH_FALSE ? a : b;
}

static pg_noinline Truth
decide_in_long_list(Evaluator *evaluator, const Expression *expression, const TermId *solution,
                    Operand *sought)
{
    void **index = &evaluator->slots[expression->slot];

    if (*index == NULL)
    {
        MemoryContext caller = MemoryContextSwitchTo(evaluator->memory);

        *index = member_index_create(evaluator->graph, expression);
        MemoryContextSwitchTo(caller);
    }

    const List *rest = member_index_rest(*index);
    Truth outcome = member_index_find(*index, evaluator->graph, sought);

    for (int i = 0; i < list_length(rest) && outcome != TRUTH_TRUE; i++)
        outcome = truth_or(outcome, equals_member(evaluator, sought, list_nth(rest, i), solution));
    return outcome;
}

/* IN is an OR of equalities, so with an empty list even an error on the left gives false. */
static Truth
decide_in(Evaluator *evaluator, const Expression *expression, const TermId *solution)
{
    Truth outcome = TRUTH_FALSE;
    Operand sought;

    if (expression->argument_count == 1)
        return TRUTH_FALSE;
    if (!evaluate(evaluator, expression->arguments[0], solution, &sought))
        return TRUTH_ERROR;
    if (expression->argument_count > LEAST_INDEXED_MEMBERS && setting_optimize)
        return decide_in_long_list(evaluator, expression, solution, &sought);
    for (int i = 1; i < expression->argument_count && outcome != TRUTH_TRUE; i++)
        outcome = truth_or(outcome,
                           equals_member(evaluator, &sought, expression->arguments[i], solution));
    return outcome;
}

static bool
decide_exists(Evaluator *evaluator, const Expression *expression, const TermId *solution)
{
    MemoryContext caller = MemoryContextSwitchTo(evaluator->memory);
    uint64 solution_number = evaluator->solution_number;

    set_exists_depth(evaluator, evaluator->exists_depth + 1);

    bool found = evaluator->exists(evaluator->exists_state, expression, solution);
    set_exists_depth(evaluator, evaluator->exists_depth - 1);
    evaluator->solution_number = solution_number;
    MemoryContextSwitchTo(caller);
    return found;
}

static pg_noinline Truth
decide_by_value(Evaluator *evaluator, const Expression *expression, const TermId *solution)
{
    Operand value;

    if (!evaluate(evaluator, expression, solution, &value))
        return TRUTH_ERROR;
    return operand_truth(evaluator->graph, &value);
}

static Truth
decide(Evaluator *evaluator, const Expression *expression, const TermId *solution)
{
    check_stack_depth();
    if (is_comparison(expression->kind))
        return decide_comparison(evaluator, expression, solution);
    switch (expression->kind)
    {
        case EXPRESSION_OR:
            return decide_connective(evaluator, expression, solution, TRUTH_TRUE);
        case EXPRESSION_AND:
            return decide_connective(evaluator, expression, solution, TRUTH_FALSE);
        case EXPRESSION_NOT:
            return truth_negate(decide(evaluator, expression->arguments[0], solution));
        case EXPRESSION_IN:
            return decide_in(evaluator, expression, solution);
        case EXPRESSION_EXISTS:
            return decide_exists(evaluator, expression, solution);
        default:
            return decide_by_value(evaluator, expression, solution);
    }
}

bool
call_evaluate(const Call *call, int index, Operand *result)
{
    return evaluate(call->evaluator, call->expression->arguments[index], call->solution, result);
}

Truth
call_truth(const Call *call, int index)
{
    return decide(call->evaluator, call->expression->arguments[index], call->solution);
}

static pg_noinline bool
evaluate_call(Evaluator *evaluator, const Expression *expression, const TermId *solution,
              Operand *result)
{
    const SparqlFunction *function = expression->function;
    int count = expression->argument_count;

    /* Only while a plan is made: the planner computes some expressions over constants. */
    if (function == NULL)
        return false;

    Call call = {evaluator, evaluator->graph, expression, solution, function->variant, count};
    Operand few[FEW_ARGUMENTS];
    if (!(function->flags & FUNCTION_LAZY))
    {
        if (count > FEW_ARGUMENTS)
            memory_limit_reserve(count * sizeof(Operand));
        call.arguments = count <= FEW_ARGUMENTS ? few : palloc(count * sizeof(Operand));
        for (int i = 0; i < count; i++)
        {
            query_tick();
            if (!call_evaluate(&call, i, &call.arguments[i]))
                return false;
            if (!(function->flags & FUNCTION_TAKES_IDS))
                operand_read(call.graph, &call.arguments[i]);
        }
    }
    return function->compute(&call, result);
}

static pg_noinline bool
evaluate_arithmetic(Evaluator *evaluator, const Expression *expression, const TermId *solution,
                    Operand *result)
{
    static const Arithmetic operations[] = {
        [EXPRESSION_ADD] = ARITHMETIC_ADD,
        [EXPRESSION_SUBTRACT] = ARITHMETIC_SUBTRACT,
        [EXPRESSION_MULTIPLY] = ARITHMETIC_MULTIPLY,
        [EXPRESSION_DIVIDE] = ARITHMETIC_DIVIDE,
    };
    Operand right;

    return evaluate(evaluator, expression->arguments[0], solution, result) &&
           evaluate(evaluator, expression->arguments[1], solution, &right) &&
           operands_calculate(evaluator->graph, operations[expression->kind], result, &right,
                              result);
}

static bool
evaluate_sign(Evaluator *evaluator, const Expression *expression, const TermId *solution,
              Operand *result)
{
    bool negates = expression->kind == EXPRESSION_UNARY_MINUS;

    if (!evaluate(evaluator, expression->arguments[0], solution, result))
        return false;
    operand_read(evaluator->graph, result);
    if (result->type == OPERAND_DURATION)
        return !negates || operand_set_duration(result, xsd_duration_negate(result->duration),
                                                result->term.datatype);
    return result->type == OPERAND_NUMBER &&
           operand_set_number(result,
                              negates ? xsd_number_negate(&result->number) : result->number);
}

static bool
evaluate(Evaluator *evaluator, const Expression *expression, const TermId *solution,
         Operand *result)
{
    if (expression->kind == EXPRESSION_VARIABLE)
        return operand_set_id(result, solution[expression->variable]);
    if (expression->kind == EXPRESSION_CONSTANT)
    {
        *result = *constant(evaluator, expression);
        return result->id != TERM_NONE;
    }
    check_stack_depth();
    query_tick();
    switch (expression->kind)
    {
        case EXPRESSION_CALL:
            return evaluate_call(evaluator, expression, solution, result);
        case EXPRESSION_ADD:
        case EXPRESSION_SUBTRACT:
        case EXPRESSION_MULTIPLY:
        case EXPRESSION_DIVIDE:
            return evaluate_arithmetic(evaluator, expression, solution, result);
        case EXPRESSION_UNARY_PLUS:
        case EXPRESSION_UNARY_MINUS:
            return evaluate_sign(evaluator, expression, solution, result);
        default:
        {
            Truth truth = decide(evaluator, expression, solution);

            return truth != TRUTH_ERROR && operand_set_boolean(result, truth);
        }
    }
}

bool
expression_test(Evaluator *evaluator, const Expression *expression, const TermId *solution)
{
    bool answer;

    if (is_comparison(expression->kind) &&
        compare_at_hand(evaluator, expression, solution, &answer))
        return answer;

    MemoryContext caller = MemoryContextSwitchTo(evaluator->scratch);
    answer = decide(evaluator, expression, solution) == TRUTH_TRUE;
    MemoryContextReset(MemoryContextSwitchTo(caller));
    return answer;
}

TermId
expression_term(Evaluator *evaluator, const Expression *expression, const TermId *solution)
{
    if (expression->kind == EXPRESSION_VARIABLE || expression->kind == EXPRESSION_CONSTANT)
        return id_at_hand(evaluator, expression, solution);

    MemoryContext caller = MemoryContextSwitchTo(evaluator->scratch);
    Operand value;
    TermId id = evaluate(evaluator, expression, solution, &value)
                    ? operand_id(evaluator->graph, &value)
                    : TERM_NONE;
    MemoryContextReset(MemoryContextSwitchTo(caller));
    return id;
}

bool
expression_join_key(Evaluator *evaluator, const Expression *expression, const TermId *solution,
                    TermId *key)
{
    MemoryContext caller = MemoryContextSwitchTo(evaluator->scratch);
    Operand value;
    bool has_value = evaluate(evaluator, expression, solution, &value);

    if (has_value)
        *key = operand_join_key(evaluator->graph, &value);
    MemoryContextReset(MemoryContextSwitchTo(caller));
    return has_value;
}
