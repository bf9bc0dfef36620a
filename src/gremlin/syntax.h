/*
 * syntax.h: the tree that the parser makes, the planner rewrites and the evaluator reads.
 *
 * Arguments are Values. What is not data, such as a nested traversal, is an opaque Value with one
 * of the tags below. A planned tree is cached and shared by calls, so it holds no term ids, and
 * nothing may change it.
 */
#ifndef GREMLIN_SYNTAX_H
#define GREMLIN_SYNTAX_H

#include "nodes/pg_list.h"

#include "value/value.h"

/* Beside each tag stands what the Value's opaque member points to. */
typedef enum SyntaxTag
{
    SYNTAX_TRAVERSAL = 1, /* Traversal */
    SYNTAX_PREDICATE,     /* Predicate, of predicate.h; only once bound */
    SYNTAX_CARDINALITY,   /* ValueEntry of the token and the value, for set(x) and its kin */
    SYNTAX_SEED,          /* nothing: what a statement's first step is given */

    /* These are replaced by values, at any depth, before a step sees its arguments. */
    SYNTAX_VARIABLE,  /* its name, terminated */
    SYNTAX_STATEMENT, /* Statement, as in constant(g.V().next()) */
    SYNTAX_CALL       /* Call */
} SyntaxTag;

#define value_is_syntax(value, tag) ((value).type == VALUE_OPAQUE && (value).length == (tag))
#define value_is_traversal(value) value_is_syntax(value, SYNTAX_TRAVERSAL)
#define value_is_predicate(value) value_is_syntax(value, SYNTAX_PREDICATE)
#define value_traversal(traversal) value_opaque(SYNTAX_TRAVERSAL, traversal)

/* A predicate such as gt(x) or and(p, q), or a literal such as datetime() or set(x). */
typedef struct Call
{
    const char *name;
    bool is_predicate;
    int count;
    Value *arguments;
} Call;

/* What the steps after some point may read of a traverser's past. */
#define HISTORY_LABELS 1   /* the objects that have labels */
#define HISTORY_PATH 2     /* every object */
#define HISTORY_PREVIOUS 4 /* the vertex that an edge was reached from */

typedef struct Step
{
    const struct StepDef *def;
    int count;
    Value *arguments; /* without a leading Scope */
    List *modulators; /* Steps such as by() and option(), as written */
    List *labels;     /* from as(), each a pointer to a string Value */
    bool local;       /* it was given Scope.local */
    bool starts;      /* it follows g, and so is given only the seed */
    int offset;       /* in the query's text */

    /* The planner's notes. */
    bool unbound;   /* its arguments or its modulators' hold something to replace in each call */
    bool unordered; /* the order of its output cannot change the result */
    int history;    /* HISTORY_ flags, for what follows it */
    int64 wanted;   /* if above zero, no more of its output than this is read */
} Step;

typedef struct Traversal
{
    List *steps;
} Traversal;

typedef struct Strategy
{
    const struct StrategyDef *def;
    ValueMap *options; /* by string */
} Strategy;

typedef struct Statement
{
    List *configuration; /* the Steps between g and the first step, such as withSack() */
    List *strategies;    /* Strategies, less those of withoutStrategies() */
    Traversal *traversal;
    Step *terminal; /* such as next(); may be NULL */
    int to_strings; /* how many toString() calls end it */
} Statement;

typedef struct Script
{
    List *statements;
    bool writes;
} Script;

/* These copy their arguments, which are count Values. A step must be in a step table. */
extern Step *step_make(const char *name, int count, ...);
extern Value predicate_call_make(const char *name, int count, ...);

/* A traversal of the given Steps, as an argument. */
extern Value traversal_make(List *steps);

extern bool step_is(const Step *step, const char *name);

/* Its STEP_ flags. The local form of a step is never a barrier. */
extern int step_flags(const Step *step);

/* The modulators with this name, in order. */
extern List *step_modulators(const Step *step, const char *name);

/* The Traversals anywhere in its arguments and its modulators', but not those inside them. */
extern List *step_children(const Step *step);

/* The STEP_ flags of all steps at any depth, together. */
extern int step_flags_within(const Step *step);
extern int traversal_flags(const Traversal *traversal);

/* Calls visit on a traversal and on all inside it, the innermost first. visit may change it. */
extern void traversal_walk(Traversal *traversal, void (*visit)(Traversal *, void *), void *context);

/* Copies that can be rewritten separately. */
extern Step *step_copy(const Step *step);
extern Traversal *traversal_copy(const Traversal *traversal);

/* As Gremlin text (print.c). */
extern void step_print(StringInfo out, const Step *step);
extern void traversal_print(StringInfo out, const Traversal *traversal);
extern char *step_to_cstring(const Step *step);

#endif
