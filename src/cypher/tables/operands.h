/* operands.h: the operands that SQL can take, which are properties of elements, and constants. */
#ifndef CYPHER_OPERANDS_H
#define CYPHER_OPERANDS_H

#include "cypher/tables/assignment.h"
#include "cypher/tables/comparison.h"

typedef struct Translation
{
    Chain *chain;
    Assignment *assignment;
    SqlParameters *parameters;
    double share; /* of the rows that pass what has been translated */
} Translation;

/* False unless the expression is a property of one of the elements. Its column may be NULL. */
extern bool find_column_operand(const Translation *translation, const Expression *expression,
                                ColumnOperand *operand);

/* These look at one operand of an expression. */
extern bool column_at(const Translation *translation, const Expression *expression, int number,
                      ColumnOperand *operand);
extern bool constant_at(const Translation *translation, const Expression *expression, int number,
                        Value *value);

#endif
