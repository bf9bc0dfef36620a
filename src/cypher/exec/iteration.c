/* iteration.c: evaluates comprehensions, quantifiers, reduce() and subqueries. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "cypher/exec/forms.h"

/* reduce() looks this often at what its earlier totals take, and frees them if that is much. */
#define ITEMS_PER_SWEEP 32
#define LEAST_SWEPT_BYTES (1 << 20)

static Value
evaluate_source(Execution *execution, const Expression *iteration, const TermId *row)
{
    return cypher_evaluate_as(execution, operand_of(iteration, 0), row, TYPE_LIST);
}

static Truth
decide_item(Execution *execution, const Expression *iteration, Value item, const TermId *row)
{
    MemoryContext outer = execution_enter(execution);

    query_tick();
    execution->locals[iteration->variable] = item;

    Truth truth = cypher_decide(execution, operand_of(iteration, 1), row);

    execution_leave(execution, outer);
    return truth;
}

Value
evaluate_comprehension(Execution *execution, const Expression *comprehension, const TermId *row)
{
    Value source = evaluate_source(execution, comprehension, row);

    if (value_is_null(source))
        return source;

    ValueList *results = value_list_create(0);

    for (int i = 0; i < source.list->count; i++)
        if (decide_item(execution, comprehension, source.list->items[i], row) == TRUTH_TRUE)
            value_list_add(results, cypher_evaluate(execution, operand_of(comprehension, 2), row));
    return value_list(results);
}

Truth
decide_quantifier(Execution *execution, const Expression *quantifier, const TermId *row)
{
    Value source = evaluate_source(execution, quantifier, row);
    ExpressionKind kind = quantifier->kind;
    int counts[TRUTH_TRUE + 1] = {0};

    if (value_is_null(source))
        return TRUTH_UNKNOWN;
    for (int i = 0; i < source.list->count; i++)
    {
        counts[decide_item(execution, quantifier, source.list->items[i], row)]++;
        if (kind == EXPRESSION_ALL ? counts[TRUTH_FALSE] > 0
                                   : counts[TRUTH_TRUE] > (kind == EXPRESSION_SINGLE))
            return truth_of(kind == EXPRESSION_ANY);
    }
    if (counts[TRUTH_UNKNOWN] > 0)
        return TRUTH_UNKNOWN;
    return truth_of(kind == EXPRESSION_SINGLE ? counts[TRUTH_TRUE] == 1 : kind != EXPRESSION_ANY);
}

/* Moves the total to a new context if the current one has grown much, and returns its size. */
static Size
sweep_totals(MemoryContext home, Value *total, Size kept)
{
    MemoryContext old = CurrentMemoryContext;

    if (old != home && MemoryContextMemAllocated(old, true) < 2 * kept + LEAST_SWEPT_BYTES)
        return kept;
    MemoryContextSwitchTo(AllocSetContextCreate(home, "Cypher reduce", ALLOCSET_DEFAULT_SIZES));
    *total = value_copy(*total);
    if (old != home)
        MemoryContextDelete(old);
    return MemoryContextMemAllocated(CurrentMemoryContext, true);
}

Value
evaluate_reduce(Execution *execution, const Expression *reduce, const TermId *row)
{
    const Expression *step = operand_of(reduce, 1);
    Value total = cypher_evaluate(execution, operand_of(reduce, 0), row);
    Value source = evaluate_source(execution, step, row);
    MemoryContext home = CurrentMemoryContext;
    Size kept = 0;

    if (value_is_null(source))
        return source;
    for (int i = 0; i < source.list->count; i++)
    {
        if (i % ITEMS_PER_SWEEP == ITEMS_PER_SWEEP - 1)
            kept = sweep_totals(home, &total, kept);
        execution->locals[reduce->variable] = total;
        if (decide_item(execution, step, source.list->items[i], row) == TRUTH_TRUE)
            total = cypher_evaluate(execution, operand_of(step, 2), row);
    }
    MemoryContextSwitchTo(home);
    return total;
}

/* Runs in the engine's memory. The items go to the caller's. */
static Value
gather_rows(Execution *execution, const Subplan *subplan, ValueList *items, MemoryContext caller)
{
    const Batch *batch = &subplan->last->batch;
    int64 count = 0;

    while (operator_next(subplan->last))
    {
        count = count_plus(count, batch_total_count(batch));
        MemoryContextSwitchTo(caller);
        for (int row = 0; items != NULL && row < batch->size; row++)
        {
            Value item = execution_value(execution, (*subplan->column)[row]);

            for (int64 i = 0; i < batch->counts[row]; i++)
                value_list_add(items, item);
        }
        MemoryContextSwitchTo(execution->memory);
    }
    if (count == COUNTLESS)
        cypher_fail(INTEGER_OVERFLOW, "the count does not fit in an integer");
    return items != NULL ? value_list(items) : value_long(count);
}

Value
evaluate_subquery(Execution *execution, const Expression *subquery, const TermId *row)
{
    const Subplan *subplan = subquery->state;
    ValueList *items = subquery->kind == EXPRESSION_COLLECT ? value_list_create(0) : NULL;
    MemoryContext caller = MemoryContextSwitchTo(execution->memory);
    TermId *inner = engine_borrow_row(execution->engine);
    Value result;

    for (int i = 0; i < list_length(subquery->operands); i++)
        inner[operand_of(subquery, i)->variable] =
            cypher_evaluate_term(execution, operand_of(subquery, i), row);
    if (subplan->existence != NULL)
        result = value_boolean(existence_holds(subplan->existence, inner));
    else
    {
        branch_run_row(subplan->last, inner);
        result = gather_rows(execution, subplan, items, caller);
    }
    engine_return_row(execution->engine, subplan->imports);
    MemoryContextSwitchTo(caller);
    return result;
}
