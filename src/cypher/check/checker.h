/*
 * checker.h: what the files of the checker share.
 *
 * Each declaration gets a variable of its own, so a variable has one value in a row and one type.
 * A name that WITH only passes on, or renames, keeps its variable.
 */
#ifndef CYPHER_CHECKER_H
#define CYPHER_CHECKER_H

#include "cypher/parse/syntax.h"

typedef struct Declaration
{
    TypeSet type;
    TypeSet items;
    bool is_local;
} Declaration;

typedef struct Scope
{
    ValueMap *names; /* to the numbers of variables */
    struct Scope *outer;
} Scope;

/* A query that is being checked. */
typedef struct QueryFrame
{
    Query *query;
    Clause *clause;
    Variable first;  /* lesser variables belong to the queries around it */
    Scope *around;   /* the scope in which it stands */
    Scope *imported; /* what its WITHs cannot hide */
    struct QueryFrame *outer;
} QueryFrame;

typedef enum AggregateRule
{
    AGGREGATES_REFUSED,
    AGGREGATES_ALLOWED,
    AGGREGATES_NESTED
} AggregateRule;

typedef struct Checker
{
    const char *text;
    Statement *statement;
    Declaration *declarations; /* by Variable */
    int64 capacity;
    Scope *scope;
    QueryFrame *frame;
    AggregateRule aggregates;
} Checker;

#define checker_fail(checker, code, span, ...)                                                     \
    cypher_fail_at(SYNTAX_ERROR(code), (checker)->text, (span).start, NULL, __VA_ARGS__)

/* scope.c */

extern Scope *scope_create(Scope *outer);
extern void scope_put(Scope *scope, const char *name, Variable variable);

/* NO_VARIABLE if it has none, or if name is NULL. */
extern Variable scope_find(const Scope *scope, const char *name);

/* An Item for each name that the text could use, in alphabetical order. */
extern List *scope_items(const Scope *scope);

/* A new variable. name may be NULL. */
extern Variable checker_declare(Checker *checker, const char *name, TypeSet type, TypeSet items);

/* Raises an error if the name is in scope. */
extern void checker_require_new(const Checker *checker, const char *name, Span span);

/* Notes that the current clause reads a variable. */
extern void checker_use(Checker *checker, Variable variable);

/* Both give a checked expression, and note the use. */
extern Expression *checker_reference(Checker *checker, Variable variable, Span span);
extern void checker_resolve(Checker *checker, Expression *reference);

extern void checker_fail_undefined(const Checker *checker, const Scope *scope, const char *name,
                                   Span span) __attribute__((noreturn));

/* expressions.c. The second takes NULL too. */
extern void check_expression(Checker *checker, Expression *expression, TypeSet expected);
extern void check_condition(Checker *checker, Expression *condition);
extern void check_arguments(Checker *checker, Expression *call);

/* patterns.c: of MATCH, and of CREATE or MERGE. */
extern void check_matched_paths(Checker *checker, Clause *clause);
extern void check_created_paths(Checker *checker, Clause *clause);

/* projection.c. The second is for SKIP, LIMIT and a number of paths, and takes NULL too. */
extern void check_projection(Checker *checker, Clause *clause);
extern void check_row_count(Checker *checker, Expression *count);

/* clauses.c: a subquery of an expression, which sees all that is in scope. */
extern void check_inner_query(Checker *checker, Query *query);

#endif
