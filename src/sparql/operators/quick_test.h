/* quick_test.h: decides the commonest conditions from ids alone, without the evaluator. */
#ifndef SPARQL_QUICK_TEST_H
#define SPARQL_QUICK_TEST_H

#include "sparql/operators/operator.h"

/* The outcomes of a comparison. */
#define IS_LESS 1
#define IS_EQUAL 2
#define IS_GREATER 4
#define IS_UNEQUAL (IS_LESS | IS_GREATER)

typedef struct QuickTest
{
    const Expression *condition;
    int accepts; /* a set of outcomes; none unless the condition compares two places */
    Place left;
    Place right;
} QuickTest;

extern QuickTest quick_test_make(const Execution *execution, const Expression *condition);

/* As expression_test. */
static inline bool
quick_test_passes(const QuickTest *test, const Execution *execution, const TermId *row)
{
    if (test->accepts != 0)
    {
        TermId left = place_value(test->left, row);
        TermId right = place_value(test->right, row);

        if (left == TERM_NONE || right == TERM_NONE)
            return false;
        if (term_tag(left) == TAG_INTEGER && term_tag(right) == TAG_INTEGER)
            return test->accepts >> ((term_integer(left) >= term_integer(right)) +
                                     (term_integer(left) > term_integer(right))) &
                   1;
        if ((test->accepts == IS_EQUAL || test->accepts == IS_UNEQUAL) &&
            (rdf_id_kind(left) <= RDF_IRI || rdf_id_kind(right) <= RDF_IRI))
            return (left == right) == (test->accepts == IS_EQUAL);
    }
    return expression_test(execution->evaluator, test->condition, row);
}

#endif
