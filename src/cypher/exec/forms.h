/* forms.h: the kinds of expression that the evaluator hands to files of their own. */
#ifndef CYPHER_FORMS_H
#define CYPHER_FORMS_H

#include "cypher/exec/evaluate.h"

/* collections.c: what makes a list, a map or a path, or takes one apart. */
extern Value evaluate_collection(Execution *execution, const Expression *expression,
                                 const TermId *row);
extern Truth decide_membership(Execution *execution, const Expression *test, const TermId *row);

/* iteration.c: what goes through a list, or through a subquery's rows. */
extern Value evaluate_comprehension(Execution *execution, const Expression *comprehension,
                                    const TermId *row);
extern Value evaluate_reduce(Execution *execution, const Expression *reduce, const TermId *row);
extern Truth decide_quantifier(Execution *execution, const Expression *quantifier,
                               const TermId *row);
extern Value evaluate_subquery(Execution *execution, const Expression *subquery, const TermId *row);

#endif
