/* predicate.h: P, TextP and the geo predicates, over operands that are already values. */
#ifndef GREMLIN_PREDICATE_H
#define GREMLIN_PREDICATE_H

#include "nodes/pg_list.h"

#include "store/model/value_terms.h"

typedef struct Predicate Predicate;

/* The names that predicate_create takes, by position; NULL after the last. */
extern const char *predicate_name(int position);

/*
 * Makes name(arguments...) in the current memory context, for any predicate but the connectives
 * below. within and without take either one collection or the members. Bad arguments raise 22023.
 */
extern Predicate *predicate_create(const char *name, const Value *arguments, int count);

/* P.eq(operand). */
extern Predicate *predicate_equal(Value operand);

extern Predicate *predicate_and(Predicate *left, Predicate *right);
extern Predicate *predicate_or(Predicate *left, Predicate *right);
extern Predicate *predicate_not(Predicate *predicate);

/* These may leave garbage in the current memory context. */
extern bool predicate_test(const Predicate *predicate, Value value, const TermReader *terms);

/* The same for a property graph's term, which is decoded only if its id does not decide. */
extern bool predicate_test_term(const Predicate *predicate, Graph *graph, TermId term);

/* The predicates that and(), or() and not() join in it, from left to right. */
extern List *predicate_leaves(const Predicate *predicate);

/* Whether a leaf is within() or without(). */
extern bool predicate_takes_members(const Predicate *leaf);

/* A leaf's operand, or else the first of its members. */
extern Value predicate_operand(const Predicate *leaf);

/* For where(), whose operands are labels: tests with the given operands, one for each leaf. */
extern bool predicate_test_with(const Predicate *predicate, const Value *operands, Value value,
                                const TermReader *terms);

/* A copy in which each operand or member is what resolve makes of it. */
typedef Value (*OperandResolver)(void *argument, Value operand);
extern Predicate *predicate_map(const Predicate *predicate, OperandResolver resolve,
                                void *argument);

/*
 * A lone comparison or geo predicate with another operand, and if conversely with its sides
 * exchanged, so that lt becomes gt. NULL for any other predicate, or an operand that does not suit.
 */
extern Predicate *predicate_with_operand(const Predicate *predicate, Value operand,
                                         bool conversely);

/* The values that a predicate is eq or within; NULL for any other predicate. */
extern const ValueList *predicate_alternatives(const Predicate *predicate);

/*
 * Ranges of a graph's value terms, ascending and apart, outside which nothing passes.
 * Terms inside them still need testing. Returns how many, or -1 if the predicate does not narrow.
 */
extern int predicate_term_ranges(const Predicate *predicate, Graph *graph, TermId key,
                                 TermRange **ranges);

/* The one number type that a GType stands for; false if it is no such GType. */
extern bool gtype_number_type(Token token, ValueType *type);

/* geometry() of WKT, EWKT or GeoJSON, the last also as a map. Raises 22P02 if it is malformed. */
extern Value geometry_literal(Value text);

#endif
