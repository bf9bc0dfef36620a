/* graphbinary.h: GraphBinary 1, to and from the tree of the same value in GraphSON 3. */
#ifndef GREMLIN_GRAPHBINARY_H
#define GREMLIN_GRAPHBINARY_H

#include "base/json.h"

#define GRAPHBINARY_VERSION 0x81

typedef enum BinaryCode
{
    BINARY_INT = 0x01,
    BINARY_LONG,
    BINARY_STRING,
    BINARY_DATE,
    BINARY_TIMESTAMP,
    BINARY_CLASS,
    BINARY_DOUBLE,
    BINARY_FLOAT,
    BINARY_LIST,
    BINARY_MAP,
    BINARY_SET,
    BINARY_UUID,
    BINARY_EDGE,
    BINARY_PATH,
    BINARY_PROPERTY,
    BINARY_GRAPH,
    BINARY_VERTEX,
    BINARY_VERTEX_PROPERTY,
    BINARY_BARRIER,
    BINARY_BINDING,
    BINARY_BYTECODE,
    BINARY_CARDINALITY,
    BINARY_COLUMN,
    BINARY_DIRECTION,
    BINARY_OPERATOR,
    BINARY_ORDER,
    BINARY_PICK,
    BINARY_POP,
    BINARY_LAMBDA,
    BINARY_P,
    BINARY_SCOPE,
    BINARY_T,
    BINARY_TRAVERSER,
    BINARY_BIG_DECIMAL,
    BINARY_BIG_INTEGER,
    BINARY_BYTE,
    BINARY_BYTE_BUFFER,
    BINARY_SHORT,
    BINARY_BOOLEAN,
    BINARY_TEXT_P,
    BINARY_STRATEGY,
    BINARY_BULK_SET,
    BINARY_TREE,
    BINARY_METRICS,
    BINARY_TRAVERSAL_METRICS,
    BINARY_MERGE,
    BINARY_DT,
    BINARY_GTYPE,

    BINARY_CHAR = 0x80,
    BINARY_DURATION,
    BINARY_INSTANT = 0x83,
    BINARY_LOCAL_DATE,
    BINARY_LOCAL_DATETIME,
    BINARY_LOCAL_TIME,
    BINARY_OFFSET_DATETIME = 0x88,
    BINARY_OFFSET_TIME,
    BINARY_PERIOD,
    BINARY_ZONED_DATETIME = 0x8D,

    BINARY_NULL = 0xFE
} BinaryCode;

typedef struct BinaryType
{
    BinaryCode code;
    const char *name; /* in GraphSON; NULL for what is plain JSON there */
    int detail;       /* the size of an integer, or the MomentParts of a date or a time */
    bool is_token;
} BinaryType;

/* NULL if there is none. */
extern const BinaryType *binary_type_of_code(int code);
extern const BinaryType *binary_type_of_name(const char *name);

/* A whole value is its type's code, a byte that says whether it is null, and its bare form. */
extern Json *binary_read_bare(Text *rest, BinaryCode code);
extern void binary_write(Buffer *out, const Json *value);
extern void binary_write_bare(Buffer *out, BinaryCode code, const Json *value);

/* The bare forms of the types that hold no other value. The reader gives NULL for any other. */
extern Json *binary_read_scalar(Text *rest, const BinaryType *type);
extern void binary_write_scalar(Buffer *out, const BinaryType *type, const Json *value);

#endif
