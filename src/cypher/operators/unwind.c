/* unwind.c: UNWIND. Null has no items, and any other value that is no list is its own. */
#include "graticule.h"

#include "utils/memutils.h"

#include "cypher/functions/range.h"
#include "cypher/operators/operators.h"
#include "cypher/operators/row_reader.h"

typedef struct Unwind
{
    Operator base;
    Execution *execution;
    Variable item;
    const Expression *list;
    RowReader reader;
    OutputRef output;

    /* Of the current row. */
    MemoryContext memory;
    Value value;
    const Value *items; /* or NULL for those of the range */
    IntegerRange range; /* has the count of either */
    int64 position;
} Unwind;

static void
evaluate_range(Unwind *unwind, const TermId *row)
{
    const Expression *call = unwind->list;
    Value arguments[FUNCTION_ARGUMENTS];

    for (int i = 0; i < list_length(call->operands); i++)
    {
        arguments[i] = cypher_evaluate(unwind->execution, operand_of(call, i), row);
        if (value_is_null(arguments[i]))
            return;
    }
    unwind->execution->offset = call->span.start;
    unwind->range = cypher_range(arguments, list_length(call->operands));
}

static void
begin_row(Unwind *unwind)
{
    Operator *self = &unwind->base;
    TermId *row = row_reader_load(&unwind->reader, self, engine_borrow_row(self->engine));

    MemoryContextReset(unwind->memory);

    MemoryContext outer = MemoryContextSwitchTo(unwind->memory);

    unwind->position = unwind->range.count = 0;
    unwind->items = NULL;
    if (expression_calls(unwind->list, "range"))
        evaluate_range(unwind, row);
    else
    {
        Value list = unwind->value = cypher_evaluate(unwind->execution, unwind->list, row);

        unwind->items = list.type == VALUE_LIST ? list.list->items : &unwind->value;
        unwind->range.count = list.type == VALUE_LIST ? list.list->count : !value_is_null(list);
    }
    MemoryContextSwitchTo(outer);
    engine_return_row(self->engine, unwind->reader.reads);
}

static void
unwind_expand(Operator *self)
{
    Unwind *unwind = (Unwind *) self;

    if (!self->resumes)
        begin_row(unwind);
    self->resumes = true;
    if (unwind->output == NULL && unwind->range.count > 0)
        operator_add_row(self, unwind->position = unwind->range.count);
    for (; unwind->position < unwind->range.count && operator_room(self) > 0; unwind->position++)
        output_set(unwind->output, operator_add_row(self, 1),
                   execution_term(unwind->execution,
                                  unwind->items != NULL
                                      ? unwind->items[unwind->position]
                                      : value_long(range_item(unwind->range, unwind->position))));
    if (unwind->position == unwind->range.count)
        operator_finish_row(self);
}

static void
unwind_prepare(Operator *self, const VariableSet *needed)
{
    Unwind *unwind = (Unwind *) self;
    VariableSet *reads = cypher_add_reads(NULL, unwind->list);

    operator_prepare_join(self, needed, reads,
                          bms_int_members(bms_make_singleton(unwind->item), needed));
    unwind->reader = row_reader_make(self, reads);
    unwind->output = operator_output(self, unwind->item);
}

static const OperatorClass unwind_class = {"Unwind", unwind_prepare, operator_join_next,
                                           .expand = unwind_expand, .is_reusable = true};

Operator *
unwind_create(Execution *execution, Variable item, const Expression *list)
{
    Unwind *unwind = operator_create(&unwind_class, sizeof(Unwind));

    unwind->execution = execution;
    unwind->item = item;
    unwind->list = list->kind == EXPRESSION_ONCE && expression_calls(operand_of(list, 0), "range")
                       ? operand_of(list, 0)
                       : list;
    unwind->memory =
        AllocSetContextCreate(execution->memory, "Cypher UNWIND", ALLOCSET_SMALL_SIZES);
    return &unwind->base;
}
