/*
 * syntax.h: the tree of a Cypher or GQL text.
 *
 * The parser builds it, and the checker fills in the members that are marked "checked". After that
 * it is cached and never changed. It holds no term ids and no values of parameters.
 */
#ifndef CYPHER_SYNTAX_H
#define CYPHER_SYNTAX_H

#include "nodes/pg_list.h"

#include "cypher/functions/procedure.h"
#include "engine/variable.h"

/* Offsets in the text. */
typedef struct Span
{
    int start;
    int end;
} Span;

typedef enum LabelKind
{
    LABEL_NAME,
    LABEL_ANY,
    LABEL_NOT,
    LABEL_AND,
    LABEL_OR
} LabelKind;

typedef struct LabelExpression
{
    LabelKind kind;
    const char *name;
    List *operands;
    TermId term; /* of the name as a string, in a bound copy */
} LabelExpression;

/* One of the alternatives after IS TYPED. */
typedef struct TypeTest
{
    TypeSet types;
    bool is_nullable;
    List *items; /* of TypeTest, for a list whose items are tested */
} TypeTest;

/* Beside each kind stand its operands, and the other members that it uses. */
typedef enum ExpressionKind
{
    EXPRESSION_CONSTANT,       /* value */
    EXPRESSION_PARAMETER,      /* name */
    EXPRESSION_VARIABLE,       /* name, variable: a column of the row */
    EXPRESSION_LOCAL,          /* name, variable: bound by an enclosing expression */
    EXPRESSION_LIST,           /* items */
    EXPRESSION_MAP,            /* values; keys */
    EXPRESSION_MAP_PROJECTION, /* subject, map; has_star */
    EXPRESSION_PATH,           /* nodes, and between them relationships or paths */
    EXPRESSION_PROPERTY,       /* owner; name */
    EXPRESSION_SUBSCRIPT,      /* owner, index */
    EXPRESSION_SLICE,          /* list, from, to */
    EXPRESSION_LABELS,         /* element; labels */

    EXPRESSION_AND, /* two or more */
    EXPRESSION_OR,
    EXPRESSION_XOR,
    EXPRESSION_NOT,

    EXPRESSION_EQUAL,
    EXPRESSION_NOT_EQUAL,
    EXPRESSION_LESS,
    EXPRESSION_LESS_OR_EQUAL,
    EXPRESSION_GREATER,
    EXPRESSION_GREATER_OR_EQUAL,
    EXPRESSION_IN,
    EXPRESSION_IS_NULL,
    EXPRESSION_IS_TYPED, /* value; type_tests */

    EXPRESSION_ADD,
    EXPRESSION_SUBTRACT,
    EXPRESSION_MULTIPLY,
    EXPRESSION_DIVIDE,
    EXPRESSION_MODULO,
    EXPRESSION_POWER,
    EXPRESSION_NEGATE,

    EXPRESSION_CASE,      /* pairs of a condition and a result, and then the default */
    EXPRESSION_CALL,      /* arguments; name, function */
    EXPRESSION_AGGREGATE, /* the same, is_distinct and has_star */

    /* These bind a local, which is in name and variable, for all operands but the first. */
    EXPRESSION_LET,           /* value, result */
    EXPRESSION_COMPREHENSION, /* list, condition, result */
    EXPRESSION_ALL,           /* list, condition */
    EXPRESSION_ANY,
    EXPRESSION_NONE,
    EXPRESSION_SINGLE,
    EXPRESSION_REDUCE, /* the first total, and a comprehension whose result is the next */

    /* These have a query. Once checked, their operands are the variables that it imports. */
    EXPRESSION_EXISTS,
    EXPRESSION_COUNT,
    EXPRESSION_COLLECT,

    EXPRESSION_ONCE /* in a bound copy: an operand whose value is kept */
} ExpressionKind;

/* What an expression holds, at any depth. */
#define HOLDS_VARIABLE 0x01 /* locals too */
#define HOLDS_AGGREGATE 0x02
#define HOLDS_VOLATILE 0x04
#define HOLDS_SUBQUERY 0x08

typedef struct Expression
{
    ExpressionKind kind;
    Span span;
    List *operands;
    const char *name;
    bool is_distinct;
    bool has_star;
    bool is_pattern; /* an EXISTS that was written as a bare pattern */
    union
    {
        Value value;
        List *keys; /* of C strings */
        LabelExpression *labels;
        List *type_tests;
        const FunctionDef *function; /* checked */
        struct Query *query;
        TermId key; /* of a property, in a bound copy */
    };

    /* Checked. */
    Variable variable;
    TypeSet type;
    TypeSet items; /* if it is a list */
    int holds;

    void *state; /* of a bound copy */
} Expression;

#define operand_of(expression, number) ((Expression *) list_nth((expression)->operands, number))

typedef enum Direction
{
    DIRECTION_BOTH,
    DIRECTION_RIGHT,
    DIRECTION_LEFT
} Direction;

/* The pattern of a node or of a relationship. */
typedef struct ElementPattern
{
    Span span;
    const char *name; /* or NULL, as the next three */
    LabelExpression *labels;
    Expression *properties;
    Expression *where;
    Direction direction;
    struct ElementPattern *same; /* another pattern that stands beside it for the same node */

    /* Checked. */
    Variable variable;
    bool is_new; /* the variable is first seen here */
    List *types; /* of C strings: a relationship has one of them. NIL for any */
} ElementPattern;

#define NO_MAXIMUM PG_INT64_MAX

/* What lies between two nodes of a path: one relationship, or a repeated chain of them. */
typedef struct Segment
{
    Span span;
    List *edges;
    bool is_repeated;

    /* The rest is for one that is. Its variables hold one round's elements. */
    bool is_starred; /* written as -[*]- */
    List *nodes;     /* one more than the edges */
    Expression *where;
    int64 least;
    int64 most;

    /* Checked. */
    List *conditions; /* on each round */
    Variable path;    /* all the rounds */
    Variable length;  /* of that path */
    List *groups;     /* of Item: the lists that its names stand for outside it */
} Segment;

typedef enum PathMode
{
    MODE_DEFAULT,
    MODE_WALK,
    MODE_TRAIL,
    MODE_SIMPLE,
    MODE_ACYCLIC
} PathMode;

typedef enum Selector
{
    SELECT_ALL,
    SELECT_PATHS, /* so many of the shortest for each pair of ends */
    SELECT_GROUPS /* all that have one of so many least lengths */
} Selector;

typedef struct PathPattern
{
    Span span;
    const char *name; /* or NULL */
    PathMode mode;
    Selector selector;
    Expression *count;  /* for the selector */
    bool is_function;   /* written as shortestPath() or allShortestPaths() */
    List *nodes;        /* one more than the segments */
    List *segments;     /* of Segment */
    List *inner_wheres; /* from parentheses that do not repeat */

    /* Checked. */
    Variable variable;
    Expression *value; /* of that, if it is named */
    List *conditions;  /* if it is searched whole: those that hold before any are selected */
} PathPattern;

/* Whether one search must see all of the path, which otherwise is a join of its segments. */
static inline bool
path_is_searched_whole(const PathPattern *path)
{
    return path->segments != NIL && (path->selector != SELECT_ALL || path->mode >= MODE_SIMPLE);
}

/* An expression and the variable that gets its value. */
typedef struct Item
{
    Expression *expression;
    const char *name;
    bool has_alias;
    bool is_descending; /* as a key of ORDER BY */
    Variable variable;  /* checked */
} Item;

/* WITH or RETURN, and GQL's LET, FILTER, ORDER BY, OFFSET and LIMIT. */
typedef struct Projection
{
    bool is_distinct;
    bool has_star;
    bool keeps_names; /* no item may hide a variable */
    List *items;
    List *order; /* of Item */
    Expression *skip;
    Expression *limit;

    /* Checked. If there are aggregates, items read only them and the keys. Both are of Item. */
    List *keys;
    List *aggregates;
} Projection;

typedef enum ChangeKind
{
    CHANGE_PROPERTY, /* the value is null for REMOVE */
    CHANGE_REPLACE_PROPERTIES,
    CHANGE_MERGE_PROPERTIES,
    CHANGE_ADD_LABELS,
    CHANGE_REMOVE_LABELS
} ChangeKind;

/* An item of SET or REMOVE. */
typedef struct Change
{
    ChangeKind kind;
    Expression *element;
    Expression *key;
    Expression *value;
    LabelExpression *labels;
} Change;

typedef enum ClauseKind
{
    CLAUSE_MATCH,     /* paths, where, is_optional, repeats_edges */
    CLAUSE_UNWIND,    /* item */
    CLAUSE_WITH,      /* projection, where */
    CLAUSE_RETURN,    /* projection */
    CLAUSE_FINISH,    /* nothing */
    CLAUSE_SUBQUERY,  /* query, imports, is_optional */
    CLAUSE_PROCEDURE, /* call, procedure, yields, where, is_optional */
    CLAUSE_CREATE,    /* paths */
    CLAUSE_MERGE,     /* paths, changes, on_create */
    CLAUSE_SET,       /* changes */
    CLAUSE_DELETE,    /* targets, detaches */
    CLAUSE_FOREACH    /* query, which starts with an UNWIND */
} ClauseKind;

typedef enum ImportKind
{
    IMPORT_BY_WITH,
    IMPORT_LISTED,
    IMPORT_ALL
} ImportKind;

typedef struct Clause
{
    ClauseKind kind;
    Span span;
    bool is_optional;
    bool repeats_edges;
    bool detaches;
    List *paths;
    Expression *where;
    Item *item;
    Projection *projection;
    struct Query *query;
    ImportKind import_kind;
    List *imports; /* of Expression */
    Expression *call;
    const ProcedureDef *procedure; /* checked, unless the parser knows it */
    List *yields; /* of Item, whose expressions are named for columns. Checked: they read item */
    List *changes;
    List *on_create;
    List *targets;

    /* Checked. */
    List *conditions; /* of a pattern: its labels and properties, and the parts of where */
    VariableSet *reads;
    bool writes;
    bool is_volatile;
} Clause;

/* A statement or a subquery. */
typedef struct Query
{
    List *parts; /* that UNION joins, each a list of clauses */
    bool is_distinct;

    /* Checked. */
    List *columns; /* of Item, without expressions */
    VariableSet *imports;
    bool writes;
    bool is_volatile;
    bool runs_by_row; /* it sorts, groups or counts its rows */
} Query;

typedef struct Statement
{
    Query *query;

    /* Checked. */
    int variable_count;
    VariableSet *read; /* the variables that anything reads */
    bool deletes;
} Statement;

typedef struct Script
{
    const char *text;
    List *statements;
    bool writes; /* checked */

    struct PlanShelf *shelf; /* all that changes: see statement.c. It may be NULL */
} Script;

/* A node with these operands, of which either may be NULL. It holds what they hold. */
extern Expression *cypher_expression(ExpressionKind kind, Span span, Expression *first,
                                     Expression *second);
extern void cypher_add_operand(Expression *expression, Expression *operand);

/* These need no checking. */
extern Expression *cypher_constant(Span span, Value value);
extern Expression *cypher_variable(Span span, Variable variable, TypeSet type);
extern Expression *cypher_call(const FunctionDef *function, Expression *first, Expression *second);

/* Adds the row's variables that a checked expression reads. */
extern VariableSet *cypher_add_reads(VariableSet *set, const Expression *expression);

/* Whether two checked expressions of a text are the same but for spelling. */
extern bool cypher_same_expression(const char *text, const Expression *a, const Expression *b);

/* Appends the operands of AND, at any depth, or else the expression. It may be NULL. */
extern List *cypher_add_conjuncts(List *list, Expression *expression);

/* The names in a label expression that has only the one operator; NIL if it has another. */
extern List *cypher_label_names(const LabelExpression *labels, LabelKind connective);

static inline bool
expression_calls(const Expression *expression, const char *name)
{
    return (expression->kind == EXPRESSION_CALL || expression->kind == EXPRESSION_AGGREGATE) &&
           strcmp(expression->function->name, name) == 0;
}

static inline bool
expression_is_variable(const Expression *expression, Variable variable)
{
    return expression->kind == EXPRESSION_VARIABLE && expression->variable == variable;
}

#endif
