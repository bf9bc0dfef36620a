/* value.c: the predicates of P and TextP. */
#include "graticule.h"

#include "base/regex.h"
#include "base/text.h"
#include "gremlin/predicate/node.h"
#include "gremlin/predicate/predicate.h"
#include "gremlin/predicate/within_index.h"
#include "value/property/number.h"

/* A comparison's variant is the set of outcomes that pass. */
#define OUTCOME(comparison) (1 << ((comparison) + 1))
#define LESS OUTCOME(COMPARISON_LESS)
#define EQUAL OUTCOME(COMPARISON_EQUAL)
#define GREATER OUTCOME(COMPARISON_GREATER)

typedef enum TextPlace
{
    AT_START,
    AT_END,
    ANYWHERE
} TextPlace;

static void
add_all(RangeList *ranges, Graph *graph, TermRanges more)
{
    /* An RDF literal in the dictionary may stand for a value of any type. */
    if (graph_model(graph) == MODEL_RDF)
        range_list_add(ranges, (TermRange){term_tag_range(TAG_LANGUAGE_STRING).first,
                                           term_tag_range(TAG_NUMBER_LITERAL).last});
    for (int i = 0; i < more.count; i++)
        range_list_add(ranges, more.ranges[i]);
}

static bool
equal_test(Predicate *predicate, Value value, const TermReader *terms)
{
    return value_equal(value, predicate->operands[0], terms);
}

static void
equal_narrow(Predicate *predicate, Graph *graph, RangeList *ranges)
{
    add_all(ranges, graph, value_ranges_equal(graph, predicate->operands[0]));
}

static bool
compare_test(Predicate *predicate, Value value, const TermReader *terms)
{
    return OUTCOME(value_compare(value, predicate->operands[0], terms)) & predicate->def->variant;
}

static void
compare_narrow(Predicate *predicate, Graph *graph, RangeList *ranges)
{
    const Value *bound = &predicate->operands[0];

    add_all(ranges, graph,
            predicate->def->variant & LESS ? value_ranges_between(NULL, bound)
                                           : value_ranges_between(bound, NULL));
}

/* Whether only what is value_same() is equal to it. */
static bool
is_exact(Value value)
{
    return value.type == VALUE_STRING || value.type == VALUE_UUID || value_is_element(value);
}

static void
within_prepare(Predicate *predicate)
{
    predicate->prepared = within_index_create();
}

static bool
within_test(Predicate *predicate, Value value, const TermReader *terms)
{
    Value members = predicate->operands[0];

    if (members.type == VALUE_SET && is_exact(value))
        return set_find(members.set, value) >= 0;
    return within_index_has(predicate->prepared, members.list, value, terms);
}

static void
within_narrow(Predicate *predicate, Graph *graph, RangeList *ranges)
{
    const ValueList *members = predicate->operands[0].list;

    for (int i = 0; i < members->count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        add_all(ranges, graph, value_ranges_equal(graph, members->items[i]));
    }
}

static void
text_prepare(Predicate *predicate)
{
    Value operand = predicate->operands[0];

    if (operand.type != VALUE_STRING && !value_is_null(operand))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s() takes a string, not %s", predicate->def->name,
             value_type_name(operand.type));
}

static bool
text_test(Predicate *predicate, Value value, const TermReader *terms)
{
    Value part = predicate->operands[0];

    if (value.type != VALUE_STRING || value_is_null(part) || part.length > value.length)
        return false;
    if (predicate->def->variant == ANYWHERE)
        return utf8_find(value.string, value.length, part.string, part.length) != NULL;
    return memcmp(value.string +
                      (predicate->def->variant == AT_END ? value.length - part.length : 0),
                  part.string, part.length) == 0;
}

static void
text_narrow(Predicate *predicate, Graph *graph, RangeList *ranges)
{
    add_all(ranges, graph, (TermRanges){1, {term_tag_range(TAG_STRING)}});
}

static void
regex_prepare(Predicate *predicate)
{
    Value pattern = predicate->operands[0];
    char *problem;

    text_prepare(predicate);
    if (value_is_null(pattern))
        return;
    predicate->prepared = regex_compile(&regex_java, pattern.string, pattern.length, 0, &problem);
    if (predicate->prepared == NULL)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "invalid regular expression \"%s\": %s",
             text_excerpt(pattern.string, pattern.length), problem);
}

static bool
regex_test(Predicate *predicate, Value value, const TermReader *terms)
{
    return value.type == VALUE_STRING && predicate->prepared != NULL &&
           regex_matches(predicate->prepared, value.string, value.length);
}

/* Each class of typeOf() is a run of types. No value here is a Character or binary. */
typedef struct TypeClass
{
    const char *name;
    Token token;
    ValueType first;
    ValueType last;
} TypeClass;

static const TypeClass type_classes[] = {
    {"null", TOKEN_GTYPE_NULL, VALUE_NULL, VALUE_NULL},
    {"Boolean", TOKEN_GTYPE_BOOLEAN, VALUE_BOOLEAN, VALUE_BOOLEAN},
    {"Number", TOKEN_GTYPE_NUMBER, VALUE_BYTE, VALUE_BIG_DECIMAL},
    {"Byte", TOKEN_GTYPE_BYTE, VALUE_BYTE, VALUE_BYTE},
    {"Short", TOKEN_GTYPE_SHORT, VALUE_SHORT, VALUE_SHORT},
    {"Integer", TOKEN_GTYPE_INT, VALUE_INT, VALUE_INT},
    {"Long", TOKEN_GTYPE_LONG, VALUE_LONG, VALUE_LONG},
    {"BigInteger", TOKEN_GTYPE_BIGINT, VALUE_BIG_INTEGER, VALUE_BIG_INTEGER},
    {"Float", TOKEN_GTYPE_FLOAT, VALUE_FLOAT, VALUE_FLOAT},
    {"Double", TOKEN_GTYPE_DOUBLE, VALUE_DOUBLE, VALUE_DOUBLE},
    {"BigDecimal", TOKEN_GTYPE_BIGDECIMAL, VALUE_BIG_DECIMAL, VALUE_BIG_DECIMAL},
    {"OffsetDateTime", TOKEN_GTYPE_DATETIME, VALUE_DATETIME, VALUE_DATETIME},
    {"LocalDateTime", TOKEN_COUNT, VALUE_LOCAL_DATETIME, VALUE_LOCAL_DATETIME},
    {"LocalDate", TOKEN_COUNT, VALUE_DATE, VALUE_DATE},
    {"OffsetTime", TOKEN_COUNT, VALUE_TIME, VALUE_TIME},
    {"LocalTime", TOKEN_COUNT, VALUE_LOCAL_TIME, VALUE_LOCAL_TIME},
    {"String", TOKEN_GTYPE_STRING, VALUE_STRING, VALUE_STRING},
    {"UUID", TOKEN_GTYPE_UUID, VALUE_UUID, VALUE_UUID},
    {"Vertex", TOKEN_GTYPE_VERTEX, VALUE_VERTEX, VALUE_VERTEX},
    {"Edge", TOKEN_GTYPE_EDGE, VALUE_EDGE, VALUE_EDGE},
    {"VertexProperty", TOKEN_GTYPE_VPROPERTY, VALUE_VERTEX_PROPERTY, VALUE_VERTEX_PROPERTY},
    {"Property", TOKEN_GTYPE_PROPERTY, VALUE_VERTEX_PROPERTY, VALUE_PROPERTY},
    {"Path", TOKEN_GTYPE_PATH, VALUE_PATH, VALUE_PATH},
    {"Set", TOKEN_GTYPE_SET, VALUE_SET, VALUE_SET},
    {"List", TOKEN_GTYPE_LIST, VALUE_LIST, VALUE_LIST},
    {"Map", TOKEN_GTYPE_MAP, VALUE_MAP, VALUE_TREE},
    {"Tree", TOKEN_GTYPE_TREE, VALUE_TREE, VALUE_TREE},
    {"Graph", TOKEN_GTYPE_GRAPH, VALUE_SUBGRAPH, VALUE_SUBGRAPH},
    {"Geometry", TOKEN_COUNT, VALUE_GEOMETRY, VALUE_GEOMETRY},
    {"Character", TOKEN_GTYPE_CHAR, VALUE_OPAQUE, VALUE_NULL},
    {"ByteBuffer", TOKEN_GTYPE_BINARY, VALUE_OPAQUE, VALUE_NULL},
    {"Duration", TOKEN_GTYPE_DURATION, VALUE_DURATION, VALUE_DURATION},
};

static const TypeClass *
find_type_class(Value type)
{
    for (int i = 0; i < lengthof(type_classes); i++)
    {
        if (value_is_null(type) || value_is_token(type, type_classes[i].token) ||
            value_is_text(type, type_classes[i].name))
            return &type_classes[i];
    }
    return NULL;
}

bool
gtype_number_type(Token token, ValueType *type)
{
    const TypeClass *class = find_type_class(value_token(token));

    *type = class->first;
    return class->first == class->last && value_is_number(VALUE_OF(*type));
}

static void
type_prepare(Predicate *predicate)
{
    Value type = predicate->operands[0];

    predicate->prepared = (void *) find_type_class(type);
    if (predicate->prepared == NULL)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s is not a registered type",
             type.type == VALUE_STRING || type.type == VALUE_TOKEN ? value_excerpt(type, NULL)
                                                                   : value_type_name(type.type));
}

static bool
type_test(Predicate *predicate, Value value, const TermReader *terms)
{
    const TypeClass *class = predicate->prepared;
    ValueType type = value_is_bulk_set(value) ? VALUE_SET : value.type;

    return type >= class->first && type <= class->last;
}

const PredicateDef value_predicates[] = {
    {"eq", 1, equal_test, 0, equal_narrow, .converse = "eq"},
    {"neq", 1, equal_test, .negated = true},
    {"lt", 1, compare_test, LESS, compare_narrow, .converse = "gt"},
    {"lte", 1, compare_test, LESS | EQUAL, compare_narrow, .converse = "gte"},
    {"gt", 1, compare_test, GREATER, compare_narrow, .converse = "lt"},
    {"gte", 1, compare_test, GREATER | EQUAL, compare_narrow, .converse = "lte"},
    {"within", -1, within_test, 0, within_narrow, within_prepare},
    {"without", -1, within_test, 0, NULL, within_prepare, true},
    {"typeOf", 1, type_test, 0, NULL, type_prepare},
    {"startingWith", 1, text_test, AT_START, text_narrow, text_prepare},
    {"notStartingWith", 1, text_test, AT_START, NULL, text_prepare, true},
    {"endingWith", 1, text_test, AT_END, text_narrow, text_prepare},
    {"notEndingWith", 1, text_test, AT_END, NULL, text_prepare, true},
    {"containing", 1, text_test, ANYWHERE, text_narrow, text_prepare},
    {"notContaining", 1, text_test, ANYWHERE, NULL, text_prepare, true},
    {"regex", 1, regex_test, 0, text_narrow, regex_prepare},
    {"notRegex", 1, regex_test, 0, NULL, regex_prepare, true},
    {NULL},
};
