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

#include "value/property/value.h"

/* Beside each tag stands what the Value's opaque member points to. */
typedef enum SyntaxTag
{
    SYNTAX_TRAVERSAL = 1, /* Traversal */
    SYNTAX_PREDICATE,     /* Predicate, of predicate.h; only once bound */
    SYNTAX_CARDINALITY,   /* ValueEntry of the token and the value, for set(x) and its kin */
    SYNTAX_SEED,          /* nothing: what a statement's first step is given */

    SYNTAX_TOKEN_PLACE, /* Token: stands in for an argument, to ask signature.c if that fits */

    /* These are replaced by values, at any depth, before a step sees its arguments. */
    SYNTAX_VARIABLE,  /* ParameterName */
    SYNTAX_STATEMENT, /* Statement, as in constant(g.V().next()) */
    SYNTAX_CALL       /* Call */
} SyntaxTag;

#define value_is_syntax(value, tag) ((value).type == VALUE_OPAQUE && (value).length == (tag))
#define value_is_traversal(value) value_is_syntax(value, SYNTAX_TRAVERSAL)
#define value_is_predicate(value) value_is_syntax(value, SYNTAX_PREDICATE)
#define value_traversal(traversal) value_opaque(SYNTAX_TRAVERSAL, traversal)

/* The name of a parameter. */
typedef struct ParameterName
{
    const char *name;
    int offset;            /* in the query's text */
    const char *needed_by; /* the call in which a null would be a mistake, if there is one */
} ParameterName;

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
    bool leads;       /* a modulator written before its repeat() */
    bool sees_hidden; /* a strategy's own has(), from which no other hides properties */
    int offset;       /* in the query's text */

    const struct Step *written; /* once bound, the step as it was before; else NULL */

    /* The planner's notes. */
    bool unbound;   /* its arguments or its modulators' hold something to replace in each call */
    bool unordered; /* the order of its output cannot change the result */
    bool drained;   /* all of its output is read */
    int history;    /* HISTORY_ flags, for what follows it */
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
    Step *terminal;     /* such as next(); may be NULL */
    bool without_infix; /* and() and or() do not join their neighbours */
    bool profiles;
    bool to_string; /* it ends with toString() */
} Statement;

typedef struct Script
{
    List *statements;
    List *nested; /* the Statements inside arguments */
    bool writes;
    bool writes_file;
} Script;

/* Sets of SyntaxTags, for value_holds_syntax(). */
#define SYNTAX_UNBOUND (1 << SYNTAX_VARIABLE | 1 << SYNTAX_STATEMENT | 1 << SYNTAX_CALL)
#define SYNTAX_NOT_DATA (1 << SYNTAX_TRAVERSAL | 1 << SYNTAX_PREDICATE | 1 << SYNTAX_CARDINALITY)

/* Whether a value, or anything in its lists, sets and maps, has one of the tags. */
extern bool value_holds_syntax(Value value, int tags);

/* A predicate, whether it is bound yet or not. */
static inline bool
value_is_any_predicate(Value value)
{
    return value_is_predicate(value) ||
           (value_is_syntax(value, SYNTAX_CALL) && ((const Call *) value.opaque)->is_predicate);
}

/* These copy their arguments, which are count Values. A step must be in a step table. */
extern Step *step_make(const char *name, int count, ...);
extern Value predicate_call_make(const char *name, int count, ...);

/* A traversal of the given Steps, as an argument. */
extern Value traversal_make(List *steps);

extern bool step_is(const Step *step, const char *name);

/* The Order that a by() gives. */
extern Token step_order(const Step *by);

/* Its STEP_ flags. The local form of a step is never a barrier. */
extern int step_flags(const Step *step);

/* Whether its row lists a modulator. */
extern bool step_takes(const Step *step, const char *name);

/* The first modulator with this name, or NULL. */
extern Step *step_modulator(const Step *step, const char *name);

/* The value of the last with(key), which is true if none was given. False if there is none. */
extern bool step_option(const Step *step, const char *key, Value *value);

/* The modulators with this name, in order. */
extern List *step_modulators(const Step *step, const char *name);

/* The Traversals anywhere in its arguments and its modulators', but not those inside them. */
extern List *step_children(const Step *step);

/* Whether a step with this name is in the traversal, at any depth. */
extern bool traversal_has_step(const Traversal *traversal, const char *name);

/* The STEP_ flags of all steps at any depth, together. */
extern int step_flags_within(const Step *step);
extern int traversal_flags(const Traversal *traversal);

/* Calls visit on a traversal and on all inside it, the innermost first. visit may change it. */
extern void traversal_walk(Traversal *traversal, void (*visit)(Traversal *, void *), void *context);

/* A copy that can be rewritten separately. */
extern Traversal *traversal_copy(const Traversal *traversal);

/* As Gremlin text (print.c). */
extern void traversal_print(StringInfo out, const Traversal *traversal);
extern char *step_to_cstring(const Step *step);

#endif
