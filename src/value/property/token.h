/* token.h: Gremlin's enumerated constants, such as T.id and Direction.OUT. */
#ifndef VALUE_TOKEN_H
#define VALUE_TOKEN_H

/* Each row is a constant, its family and its name. A family keeps TinkerPop's order. */
/* clang-format off */
#define TOKENS(X) \
    X(T_LABEL, T, label) X(T_ID, T, id) X(T_KEY, T, key) X(T_VALUE, T, value) \
    X(DIRECTION_OUT, Direction, OUT) X(DIRECTION_IN, Direction, IN) \
    X(DIRECTION_BOTH, Direction, BOTH) \
    X(MERGE_ON_CREATE, Merge, onCreate) X(MERGE_ON_MATCH, Merge, onMatch) \
    X(MERGE_OUT_V, Merge, outV) X(MERGE_IN_V, Merge, inV) \
    X(PICK_ANY, Pick, any) X(PICK_NONE, Pick, none) X(PICK_UNPRODUCTIVE, Pick, unproductive) \
    X(SCOPE_GLOBAL, Scope, global) X(SCOPE_LOCAL, Scope, local) \
    X(ORDER_SHUFFLE, Order, shuffle) X(ORDER_ASC, Order, asc) X(ORDER_DESC, Order, desc) \
    X(POP_FIRST, Pop, first) X(POP_LAST, Pop, last) X(POP_ALL, Pop, all) X(POP_MIXED, Pop, mixed) \
    X(COLUMN_KEYS, Column, keys) X(COLUMN_VALUES, Column, values) \
    X(CARDINALITY_SINGLE, Cardinality, single) X(CARDINALITY_LIST, Cardinality, list) \
    X(CARDINALITY_SET, Cardinality, set) \
    X(BARRIER_NORM_SACK, Barrier, normSack) \
    X(OPERATOR_SUM, Operator, sum) X(OPERATOR_MINUS, Operator, minus) \
    X(OPERATOR_MULT, Operator, mult) X(OPERATOR_DIV, Operator, div) \
    X(OPERATOR_MIN, Operator, min) X(OPERATOR_MAX, Operator, max) \
    X(OPERATOR_ASSIGN, Operator, assign) X(OPERATOR_AND, Operator, and) \
    X(OPERATOR_OR, Operator, or) X(OPERATOR_ADD_ALL, Operator, addAll) \
    X(OPERATOR_SUM_LONG, Operator, sumLong) \
    X(DT_SECOND, DT, second) X(DT_MINUTE, DT, minute) X(DT_HOUR, DT, hour) X(DT_DAY, DT, day) \
    X(GTYPE_BIGDECIMAL, GType, BIGDECIMAL) X(GTYPE_BIGINT, GType, BIGINT) \
    X(GTYPE_BINARY, GType, BINARY) X(GTYPE_BOOLEAN, GType, BOOLEAN) X(GTYPE_BYTE, GType, BYTE) \
    X(GTYPE_CHAR, GType, CHAR) X(GTYPE_DATETIME, GType, DATETIME) X(GTYPE_DOUBLE, GType, DOUBLE) \
    X(GTYPE_DURATION, GType, DURATION) X(GTYPE_EDGE, GType, EDGE) X(GTYPE_FLOAT, GType, FLOAT) \
    X(GTYPE_GRAPH, GType, GRAPH) X(GTYPE_INT, GType, INT) X(GTYPE_LIST, GType, LIST) \
    X(GTYPE_LONG, GType, LONG) X(GTYPE_MAP, GType, MAP) X(GTYPE_NULL, GType, NULL) \
    X(GTYPE_NUMBER, GType, NUMBER) X(GTYPE_PATH, GType, PATH) X(GTYPE_PROPERTY, GType, PROPERTY) \
    X(GTYPE_SET, GType, SET) X(GTYPE_SHORT, GType, SHORT) X(GTYPE_STRING, GType, STRING) \
    X(GTYPE_TREE, GType, TREE) X(GTYPE_UUID, GType, UUID) X(GTYPE_VERTEX, GType, VERTEX) \
    X(GTYPE_VPROPERTY, GType, VPROPERTY)

typedef enum Token
{
#define TOKEN_CONSTANT(constant, family, name) TOKEN_##constant,
    TOKENS(TOKEN_CONSTANT)
#undef TOKEN_CONSTANT
    TOKEN_COUNT
} Token;
/* clang-format on */

/* "Direction" and "OUT" for Direction.OUT. */
extern const char *token_family(Token token);
extern const char *token_name(Token token);

/* Finds a token by its exact names. A NULL family stands for any. */
extern bool token_find(const char *family, const char *name, Token *token);

#endif
