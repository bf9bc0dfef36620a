/* bind.c: copies expressions for one call, with its ids, its parameters and plans for subqueries.
 */
#include "graticule.h"

#include "cypher/tables/compile.h"

typedef struct Binding
{
    Chain *chain;
    bool fetches;     /* properties, as columns */
    bool is_constant; /* inside an expression that is worked out only once */
} Binding;

/* A part of a reusable plan that depends on the parameters. */
typedef struct Dependent
{
    Execution *execution;
    const Expression *expression;
    Expression *constant; /* that stands for a parameter */
    int64 number;         /* of that list's items, or of rows */
} Dependent;

static void
add_dependent(bool (*renew)(void *state), Dependent dependent)
{
    Engine *engine = dependent.execution->engine;

    if (engine->is_reusable)
        engine_add_renewal(engine, renew,
                           memcpy(palloc(sizeof dependent), &dependent, sizeof dependent));
}

static Value
parameter_value(const Execution *execution, const Expression *parameter)
{
    const ValueMap *given = execution->call->parameters;
    const Value *value = map_find(given, value_cstring(parameter->name));

    if (value != NULL)
        return *value;

    Spelling nearest = spelling_start(parameter->name);

    for (int i = 0; i < map_count(given); i++)
        spelling_consider(&nearest, pnstrdup(map_key(given, i).string, map_key(given, i).length));
    cypher_fail_at(ERROR_KIND(ERRCODE_INVALID_PARAMETER_VALUE, ParameterMissing, MissingParameter),
                   execution->call->script->text, parameter->span.start, &nearest,
                   "params has no \"%s\" for the parameter", parameter->name);
}

static int64
count_items(Value value)
{
    return value.type == VALUE_LIST ? value.list->count : 0;
}

static bool
renew_parameter(void *state)
{
    const Dependent *parameter = state;
    Value value = parameter_value(parameter->execution, parameter->expression);
    bool suits = value.type == parameter->constant->value.type &&
                 count_is_alike(parameter->number, count_items(value));

    parameter->constant->value = value;
    return suits;
}

static Expression *
bind_parameter(Execution *execution, const Expression *parameter)
{
    Expression *constant = cypher_constant(parameter->span, parameter_value(execution, parameter));

    add_dependent(renew_parameter,
                  (Dependent){execution, parameter, constant, count_items(constant->value)});
    return constant;
}

static bool
forget_value(void *state)
{
    ((KeptValue *) state)->is_known = false;
    return true;
}

static bool
forget_list(void *state)
{
    ((ListIndex *) state)->list = NULL;
    return true;
}

static void *
create_state(Execution *execution, Size size, bool (*forget)(void *state))
{
    void *state = palloc0(size);

    engine_add_renewal(execution->engine, forget, state);
    return state;
}

static LabelExpression *
bind_labels(Execution *execution, const LabelExpression *labels)
{
    LabelExpression *bound = palloc(sizeof(LabelExpression));

    check_stack_depth();
    query_tick();
    *bound = (LabelExpression){labels->kind, labels->name};
    if (labels->kind == LABEL_NAME)
        bound->term = execution_name(execution, TAG_STRING, labels->name);
    for (int i = 0; i < list_length(labels->operands); i++)
        bound->operands =
            lappend(bound->operands, bind_labels(execution, list_nth(labels->operands, i)));
    return bound;
}

void
chain_note_column(Chain *chain, Variable owner, TermId key, Variable column)
{
    KnownColumn *known = palloc(sizeof(KnownColumn));

    *known = (KnownColumn){owner, key, column};
    chain->known = lappend(chain->known, known);
}

static Variable
find_column(const Chain *chain, Variable owner, TermId key)
{
    for (int i = 0; i < list_length(chain->known); i++)
    {
        const KnownColumn *known = list_nth(chain->known, i);

        if (known->owner == owner && known->key == key && chain_has(chain, known->column))
            return known->column;
    }
    return NO_VARIABLE;
}

/* Fetching it for every row must not fail, even where the expression would not have read it. */
static bool
can_fetch(const Chain *chain, const Expression *property)
{
    const Expression *owner =
        property->kind == EXPRESSION_PROPERTY ? operand_of(property, 0) : NULL;

    return owner != NULL && owner->kind == EXPRESSION_VARIABLE &&
           (owner->type & ~TYPE_ELEMENT) == 0 && chain_optimizes(chain) &&
           !chain->execution->statement->deletes;
}

/* wanted is the variable for a new column, or NO_VARIABLE. Returns the column's. */
static Variable
fetch_property(Chain *chain, const Expression *property, Variable wanted)
{
    const Expression *owner = operand_of(property, 0);
    TermId key = execution_name(chain->execution, TAG_KEY, property->name);
    Variable column = find_column(chain, owner->variable, key);
    PlanBuilder *plan = &chain->plan;

    if (column != NO_VARIABLE)
        return column;
    column = wanted != NO_VARIABLE ? wanted : engine_add_variable(plan->engine);
    if (!select_in_sql(chain, (KnownColumn){owner->variable, key, column}))
        plan_append(plan,
                    property_create(chain->execution, column, owner->variable, key,
                                    plan->demand.stops_early ? 0 : plan->rows),
                    chain->execution->call->explains
                        ? psprintf(" %s.%s", owner->name != NULL ? owner->name : "", property->name)
                        : NULL);
    chain_declare(chain, bms_make_singleton(column), 1);
    chain_note_column(chain, owner->variable, key, column);
    return column;
}

bool
chain_fetch_as(Chain *chain, Variable variable, const Expression *expression)
{
    return can_fetch(chain, expression) && fetch_property(chain, expression, variable) == variable;
}

void
chain_fetch_ahead(Chain *chain, const Expression *expression)
{
    check_stack_depth();
    query_tick();
    if (can_fetch(chain, expression) && chain_has(chain, operand_of(expression, 0)->variable))
        fetch_property(chain, expression, NO_VARIABLE);
    for (int i = 0; i < list_length(expression->operands); i++)
        chain_fetch_ahead(chain, operand_of(expression, i));
}

/* NO_VARIABLE if no column stands for it. */
static Variable
column_for(Chain *chain, const Expression *expression)
{
    if (can_fetch(chain, expression))
        return fetch_property(chain, expression, NO_VARIABLE);
    if (expression_calls(expression, "length") &&
        operand_of(expression, 0)->kind == EXPRESSION_VARIABLE)
        return find_column(chain, operand_of(expression, 0)->variable, TERM_NONE);
    return NO_VARIABLE;
}

static Subplan *
plan_subplan(const Chain *chain, const Expression *subquery)
{
    const Query *query = subquery->query;
    Subplan *subplan = palloc0(sizeof(Subplan));

    subplan->imports = query->imports;
    if (subquery->kind == EXPRESSION_EXISTS)
    {
        subplan->existence = plan_inner_existence(chain, query, &subplan->last);
        return subplan;
    }

    Variable column = subquery->kind == EXPRESSION_COLLECT
                          ? ((const Item *) linitial(query->columns))->variable
                          : NO_VARIABLE;

    subplan->last = plan_inner_query(chain, query, true).plan.last;
    operator_prepare(subplan->last, variables_with(NULL, column));
    if (column != NO_VARIABLE)
        subplan->column = operator_column(subplan->last, column);
    return subplan;
}

static Expression *
bind_part(Binding binding, const Expression *expression)
{
    Execution *execution = binding.chain->execution;
    ExpressionKind kind = expression->kind;

    check_stack_depth();
    query_tick();

    /* One that is not known is estimated as a value that depends on the row. */
    if (kind == EXPRESSION_PARAMETER && execution->call->parameters == NULL)
        return cypher_variable(expression->span, execution->engine->origin, TYPE_ANY);
    if (kind == EXPRESSION_PARAMETER)
        return bind_parameter(execution, expression);
    if (kind <= EXPRESSION_LOCAL)
        return unconstify(Expression *, expression);
    if (expression->holds == 0 && !binding.is_constant && chain_optimizes(binding.chain))
    {
        binding.is_constant = true;

        Expression *once = cypher_expression(EXPRESSION_ONCE, expression->span,
                                             bind_part(binding, expression), NULL);

        once->state = create_state(execution, sizeof(KeptValue), forget_value);
        return once;
    }

    Variable column = binding.fetches ? column_for(binding.chain, expression) : NO_VARIABLE;

    if (column != NO_VARIABLE)
        return cypher_variable(expression->span, column, expression->type);

    Expression *bound = memcpy(palloc(sizeof(Expression)), expression, sizeof(Expression));

    bound->operands = NIL;
    for (int i = 0; i < list_length(expression->operands); i++)
        cypher_add_operand(bound, bind_part(binding, operand_of(expression, i)));
    if (kind == EXPRESSION_PROPERTY && (operand_of(expression, 0)->type & ~TYPE_ELEMENT) == 0)
        bound->key = execution_name(execution, TAG_KEY, expression->name);
    else if (kind == EXPRESSION_LABELS)
        bound->labels = bind_labels(execution, expression->labels);
    else if (kind == EXPRESSION_IN && chain_optimizes(binding.chain))
        bound->state = create_state(execution, sizeof(ListIndex), forget_list);
    else if (kind >= EXPRESSION_EXISTS && kind <= EXPRESSION_COLLECT)
        bound->state = plan_subplan(binding.chain, expression);
    return bound;
}

Expression *
chain_bind(Chain *chain, const Expression *expression)
{
    return expression != NULL ? bind_part((Binding){chain}, expression) : NULL;
}

List *
chain_bind_all(Chain *chain, const List *expressions)
{
    List *bound = NIL;

    for (int i = 0; i < list_length(expressions); i++)
        bound = lappend(bound, chain_bind(chain, list_nth(expressions, i)));
    return bound;
}

Expression *
chain_bind_columns(Chain *chain, const Expression *expression)
{
    return expression != NULL ? bind_part((Binding){chain, true}, expression) : NULL;
}

static bool
renew_row_count(void *state)
{
    const Dependent *count = state;
    Value number = cypher_evaluate(count->execution, count->expression, NULL);

    return number.type == VALUE_LONG && number.integer == count->number;
}

int64
chain_row_count(Chain *chain, const Expression *count, int64 otherwise)
{
    const Expression *bound = chain_bind(chain, count);

    if (bound == NULL || cypher_add_reads(NULL, bound) != NULL)
        return otherwise;

    const char *text = chain->execution->call->script->text;
    Value number = cypher_evaluate(chain->execution, bound, NULL);

    if (number.type != VALUE_LONG)
        cypher_fail_at(
            ERROR_KIND(ERRCODE_INVALID_PARAMETER_VALUE, SyntaxError, InvalidArgumentType), text,
            count->span.start, NULL, "expected INTEGER but found %s", cypher_type_name(number));
    if (number.integer < 0)
        cypher_fail_at(
            ERROR_KIND(ERRCODE_INVALID_PARAMETER_VALUE, SyntaxError, NegativeIntegerArgument), text,
            count->span.start, NULL, "a number of rows cannot be negative");
    if (count->kind != EXPRESSION_CONSTANT)
        add_dependent(renew_row_count,
                      (Dependent){chain->execution, bound, .number = number.integer});
    return number.integer;
}
