/*
 * evaluator.h: computes expressions over solutions.
 *
 * A solution is an array of ids indexed by Variable, with TERM_NONE where unbound. Evaluation
 * leaves nothing in the caller's memory context.
 */
#ifndef SPARQL_EVALUATOR_H
#define SPARQL_EVALUATOR_H

#include "sparql/expression.h"
#include "sparql/functions/function.h"
#include "sparql/functions/operand.h"

typedef struct Evaluator Evaluator;

/* Answers EXISTS. It runs in the evaluator's own memory context, and may evaluate in turn. */
typedef bool (*ExistsFunction)(void *state, const Expression *exists, const TermId *solution);

/* For one SQL call, in the current memory context. BNODE() draws on blank_nodes. */
extern Evaluator *evaluator_create(Graph *graph, BlankNodes *blank_nodes, int slot_count,
                                   ExistsFunction exists, void *exists_state);

/* Makes a malformed regular expression an error of the call, and not just a type error. */
extern void evaluator_set_for_update(Evaluator *evaluator);

/* BNODE(text) gives one node for one text for as long as this number stays the same. */
extern void evaluator_set_solution_number(Evaluator *evaluator, uint64 number);

/* The effective boolean value; an error is false. */
extern bool expression_test(Evaluator *evaluator, const Expression *expression,
                            const TermId *solution);

/* The value, perhaps as a local id; an error is TERM_NONE. */
extern TermId expression_term(Evaluator *evaluator, const Expression *expression,
                              const TermId *solution);

/*
 * A number that two values share if "=" or sameTerm holds between them, to join by. False for an
 * error. The key may be TERM_NONE, which joins with everything.
 */
extern bool expression_join_key(Evaluator *evaluator, const Expression *expression,
                                const TermId *solution, TermId *key);

/* For a FUNCTION_LAZY, which evaluates its own arguments. The operand may be unread. */
extern bool call_evaluate(const struct Call *call, int index, Operand *result);
extern Truth call_truth(const struct Call *call, int index);

#endif
