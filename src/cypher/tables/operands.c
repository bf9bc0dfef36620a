/* operands.c: finds the column of a property, and works out a constant while the query is planned.
 */
#include "graticule.h"

#include "cypher/tables/operands.h"

#define MOST_PARAMETERS 1000

bool
find_column_operand(const Translation *translation, const Expression *expression,
                    ColumnOperand *operand)
{
    const JoinedElement *owner =
        expression->kind == EXPRESSION_PROPERTY
            ? assigned_element(translation->assignment, operand_of(expression, 0))
            : NULL;

    if (owner == NULL)
        return false;

    TermId key = execution_name(translation->chain->execution, TAG_KEY, expression->name);

    *operand = (ColumnOperand){owner->alias, assigned_column(owner, key)};
    return true;
}

bool
column_at(const Translation *translation, const Expression *expression, int number,
          ColumnOperand *operand)
{
    return find_column_operand(translation, operand_of(expression, number), operand);
}

bool
constant_at(const Translation *translation, const Expression *expression, int number, Value *value)
{
    const Expression *operand = operand_of(expression, number);

    if (operand->holds != 0 || list_length(translation->parameters->types) > MOST_PARAMETERS)
        return false;

    const Expression *bound = chain_bind(translation->chain, operand);

    /* A parameter reads as a variable while its value is not known. */
    if (cypher_add_reads(NULL, bound) != NULL)
        return false;
    *value = cypher_evaluate(translation->chain->execution, bound, NULL);
    return true;
}
