/* binary_types.c: each type's code in GraphBinary, and its name in GraphSON. */
#include "base/temporal.h"
#include "gremlin/graphbinary.h"

#define DATETIME (MOMENT_DATE | MOMENT_TIME)

/* The commonest come first. */
static const BinaryType types[] = {
    {BINARY_STRING},
    {BINARY_INT, "g:Int32", 4},
    {BINARY_LONG, "g:Int64", 8},
    {BINARY_DOUBLE, "g:Double"},
    {BINARY_LIST, "g:List"},
    {BINARY_MAP, "g:Map"},
    {BINARY_VERTEX_PROPERTY, "g:VertexProperty"},
    {BINARY_VERTEX, "g:Vertex"},
    {BINARY_EDGE, "g:Edge"},
    {BINARY_PROPERTY, "g:Property"},
    {BINARY_BYTECODE, "g:Bytecode"},
    {BINARY_UUID, "g:UUID"},
    {BINARY_BOOLEAN},
    {BINARY_SET, "g:Set"},
    {BINARY_PATH, "g:Path"},
    {BINARY_FLOAT, "g:Float"},
    {BINARY_P, "g:P"},
    {BINARY_TEXT_P, "g:TextP"},
    {BINARY_TREE, "g:Tree"},
    {BINARY_GRAPH, "tinker:graph"},
    {BINARY_BULK_SET, "g:BulkSet"},
    {BINARY_TRAVERSER, "g:Traverser"},
    {BINARY_BINDING, "g:Binding"},
    {BINARY_LAMBDA, "g:Lambda"},
    {BINARY_CLASS, "g:Class"},
    {BINARY_STRATEGY, "g:TraversalStrategy"},
    {BINARY_METRICS, "g:Metrics"},
    {BINARY_TRAVERSAL_METRICS, "g:TraversalMetrics"},

    {BINARY_BYTE, "gx:Byte", 1},
    {BINARY_SHORT, "gx:Int16", 2},
    {BINARY_BIG_INTEGER, "gx:BigInteger"},
    {BINARY_BIG_DECIMAL, "gx:BigDecimal"},
    {BINARY_CHAR, "gx:Char"},

    {BINARY_DATE, "g:Date", 8},
    {BINARY_TIMESTAMP, "g:Timestamp", 8},
    {BINARY_INSTANT, "gx:Instant"},
    {BINARY_DURATION, "gx:Duration"},
    {BINARY_PERIOD, "gx:Period"},
    {BINARY_LOCAL_DATE, "gx:LocalDate", MOMENT_DATE},
    {BINARY_LOCAL_TIME, "gx:LocalTime", MOMENT_TIME},
    {BINARY_LOCAL_DATETIME, "gx:LocalDateTime", DATETIME},
    {BINARY_OFFSET_TIME, "gx:OffsetTime", MOMENT_TIME | MOMENT_OFFSET},
    {BINARY_OFFSET_DATETIME, "gx:OffsetDateTime", DATETIME | MOMENT_OFFSET},
    {BINARY_ZONED_DATETIME, "gx:ZonedDateTime", DATETIME | MOMENT_OFFSET},

    {BINARY_T, "g:T", .is_token = true},
    {BINARY_DIRECTION, "g:Direction", .is_token = true},
    {BINARY_BARRIER, "g:Barrier", .is_token = true},
    {BINARY_CARDINALITY, "g:Cardinality", .is_token = true},
    {BINARY_COLUMN, "g:Column", .is_token = true},
    {BINARY_OPERATOR, "g:Operator", .is_token = true},
    {BINARY_ORDER, "g:Order", .is_token = true},
    {BINARY_PICK, "g:Pick", .is_token = true},
    {BINARY_POP, "g:Pop", .is_token = true},
    {BINARY_SCOPE, "g:Scope", .is_token = true},
    {BINARY_MERGE, "g:Merge", .is_token = true},
    {BINARY_DT, "g:DT", .is_token = true},
    {BINARY_GTYPE, "g:GType", .is_token = true},
};

const BinaryType *
binary_type_of_code(int code)
{
    for (size_t i = 0; i < lengthof(types); i++)
        if ((int) types[i].code == code)
            return &types[i];
    return NULL;
}

const BinaryType *
binary_type_of_name(const char *name)
{
    for (size_t i = 0; i < lengthof(types) && name != NULL; i++)
        if (types[i].name != NULL && strcmp(types[i].name, name) == 0)
            return &types[i];
    return NULL;
}
