/*
 * value.h: everything that Gremlin computes with, as a small struct passed by value.
 *
 * What does not fit in the struct lies behind a pointer that copies of it share. Constructors
 * allocate in the current memory context and nothing is freed singly; value_copy() moves a value
 * to a context that lives longer.
 */
#ifndef VALUE_VALUE_H
#define VALUE_VALUE_H

#include "lib/stringinfo.h"
#include "utils/numeric.h"
#include "utils/uuid.h"

#include "base/hash_index.h"
#include "value/property/token.h"
#include "value/scalar/iso8601.h"
#include "value/term.h"

/* Beside each type stands the member of Value that holds it. */
typedef enum ValueType
{
    VALUE_NULL,
    VALUE_BOOLEAN,         /* boolean */
    VALUE_BYTE,            /* integer */
    VALUE_SHORT,           /* integer */
    VALUE_INT,             /* integer */
    VALUE_LONG,            /* integer */
    VALUE_BIG_INTEGER,     /* numeric, finite and of scale 0 */
    VALUE_FLOAT,           /* real, which a float holds exactly */
    VALUE_DOUBLE,          /* real */
    VALUE_BIG_DECIMAL,     /* numeric, finite */
    VALUE_DATETIME,        /* datetime, with an offset and perhaps a zone; see temporal.h */
    VALUE_LOCAL_DATETIME,  /* datetime */
    VALUE_DATE,            /* datetime */
    VALUE_TIME,            /* datetime, with an offset */
    VALUE_LOCAL_TIME,      /* datetime */
    VALUE_DURATION,        /* duration */
    VALUE_STRING,          /* string and length: UTF-8, not terminated */
    VALUE_UUID,            /* uuid */
    VALUE_VERTEX,          /* vertex */
    VALUE_EDGE,            /* edge */
    VALUE_VERTEX_PROPERTY, /* property */
    VALUE_PROPERTY,        /* property, of an edge or of a vertex property */
    VALUE_PATH,            /* path; list gives its objects */
    VALUE_SET,             /* set; list gives its members */
    VALUE_LIST,            /* list; length is 1 in aggregate()'s, which passes for a set */
    VALUE_MAP,             /* map */
    VALUE_TREE,            /* map, whose values are trees */
    VALUE_ENTRY,           /* entry */
    VALUE_SUBGRAPH,        /* subgraph */
    VALUE_TOKEN,           /* token */
    VALUE_GEOMETRY,        /* geometry: the stored form, detoasted */
    VALUE_OPAQUE           /* opaque: the evaluator's own object, with its own tag in length */
} ValueType;

typedef struct Value
{
    ValueType type;
    uint32 length;
    union
    {
        bool boolean;
        int64 integer;
        double real;
        Numeric numeric;
        const DateTime *datetime;
        const Duration *duration;
        const char *string;
        const pg_uuid_t *uuid;
        TermId vertex;
        const struct ValueEdge *edge;
        const struct ValueProperty *property;
        struct ValuePath *path;
        struct ValueSet *set;
        struct ValueList *list;
        struct ValueMap *map;
        const struct ValueEntry *entry;
        struct ValueSubgraph *subgraph;
        Token token;
        const struct varlena *geometry;
        void *opaque;
    };
} Value;

typedef struct ValueEdge
{
    TermId from;
    TermId label;
    TermId to;
    TermId id;
} ValueEdge;

typedef struct ValueProperty
{
    Value owner; /* a vertex, an edge or a vertex property */
    TermId key;
    TermId value;
    TermId id;
} ValueProperty;

typedef struct ValueEntry
{
    Value key;
    Value value;
} ValueEntry;

/* Collections grow in the memory context in which they were made. */
typedef struct ValueList
{
    int count;
    int capacity;
    Value *items;
} ValueList;

/* Members are distinct by value_same() and stay in the order of their arrival. */
typedef struct ValueSet
{
    ValueList members;
    HashIndex index; /* without slots while the members are few */
} ValueSet;

/* values[i] belongs to keys.members.items[i]. */
typedef struct ValueMap
{
    ValueSet keys;
    Value *values;
} ValueMap;

typedef struct ValuePath
{
    ValueList objects;
    Value *labels; /* for each object a set of strings, or null where it has none */
} ValuePath;

typedef struct ValueSubgraph
{
    ValueSet *vertices;
    ValueSet *edges;
} ValueSubgraph;

/*
 * Elements hold only term ids, so ordering and printing them needs the graph's dictionary.
 * store/model/value_terms.h makes a reader. The term of an element reads as the element's id.
 */
typedef struct TermReader
{
    Value (*read)(void *source, TermId term);
    void *source;
} TermReader;

/* Constructors. None of these copies what a pointer leads to. */

#define VALUE_OF(...) ((Value){__VA_ARGS__})
#define value_null() VALUE_OF(VALUE_NULL)
#define value_boolean(truth) VALUE_OF(VALUE_BOOLEAN, .boolean = (truth))
#define value_int(number) VALUE_OF(VALUE_INT, .integer = (int32) (number))
#define value_long(number) VALUE_OF(VALUE_LONG, .integer = (number))
#define value_float(number) VALUE_OF(VALUE_FLOAT, .real = (float) (number))
#define value_double(number) VALUE_OF(VALUE_DOUBLE, .real = (number))
#define value_big_integer(number) VALUE_OF(VALUE_BIG_INTEGER, .numeric = (number))
#define value_big_decimal(number) VALUE_OF(VALUE_BIG_DECIMAL, .numeric = (number))
#define value_string(bytes, size) VALUE_OF(VALUE_STRING, (size), .string = (bytes))
#define value_vertex(term) VALUE_OF(VALUE_VERTEX, .vertex = (term))
#define value_edge_at(pointer) VALUE_OF(VALUE_EDGE, .edge = (pointer))
#define value_token(which) VALUE_OF(VALUE_TOKEN, .token = (which))
#define value_geometry(stored) VALUE_OF(VALUE_GEOMETRY, .geometry = (const void *) (stored))
#define value_list(pointer) VALUE_OF(VALUE_LIST, .list = (pointer))
#define value_set(pointer) VALUE_OF(VALUE_SET, .set = (pointer))
#define value_map(pointer) VALUE_OF(VALUE_MAP, .map = (pointer))
#define value_tree(pointer) VALUE_OF(VALUE_TREE, .map = (pointer))
#define value_opaque(tag, pointer) VALUE_OF(VALUE_OPAQUE, (tag), .opaque = (pointer))

static inline Value
value_cstring(const char *terminated)
{
    return value_string(terminated, strlen(terminated));
}

/* An Integer where the number fits, else a Long. */
static inline Value
value_whole(int64 number)
{
    return VALUE_OF(number == (int32) number ? VALUE_INT : VALUE_LONG, .integer = number);
}

/* Constructors that allocate. */

extern Value value_datetime(DateTime datetime);
extern Value value_duration(Duration duration);
extern Value value_uuid(const pg_uuid_t *uuid);
extern Value value_edge(TermId from, TermId label, TermId to, TermId id);
extern Value value_entry(Value key, Value value);
extern Value value_subgraph(void);

/* The buffer's text as a string. Frees the buffer's data. */
extern Value value_from_buffer(StringInfo buffer);

/* A vertex property if owner is a vertex, else a plain property. */
extern Value value_property(Value owner, TermId key, TermId value, TermId id);

/* A path of count nulls without labels, for the caller to fill. */
extern Value value_path(int count);

/* A deep copy in the current memory context. Opaque objects stay shared. */
extern Value value_copy(Value value);

/* Families of types. */

#define value_is_null(value) ((value).type == VALUE_NULL)
#define VALUE_TYPE_IN(value, first, last) ((uint32) ((value).type - (first)) <= (last) - (first))
#define value_is_integer(value) VALUE_TYPE_IN(value, VALUE_BYTE, VALUE_LONG)
#define value_is_real(value) VALUE_TYPE_IN(value, VALUE_FLOAT, VALUE_DOUBLE)
#define value_is_number(value) VALUE_TYPE_IN(value, VALUE_BYTE, VALUE_BIG_DECIMAL)
#define value_is_temporal(value) VALUE_TYPE_IN(value, VALUE_DATETIME, VALUE_DURATION)
#define value_is_moment(value) VALUE_TYPE_IN(value, VALUE_DATETIME, VALUE_LOCAL_TIME)
#define value_has_date(value) VALUE_TYPE_IN(value, VALUE_DATETIME, VALUE_DATE)
#define value_is_element(value) VALUE_TYPE_IN(value, VALUE_VERTEX, VALUE_VERTEX_PROPERTY)
#define value_is_property(value) VALUE_TYPE_IN(value, VALUE_VERTEX_PROPERTY, VALUE_PROPERTY)
#define value_is_collection(value) VALUE_TYPE_IN(value, VALUE_SET, VALUE_LIST)
#define value_is_sequence(value) VALUE_TYPE_IN(value, VALUE_PATH, VALUE_LIST) /* has a list */
#define value_is_bulk_set(value) ((value).type == VALUE_LIST && (value).length == 1)
#define value_is_map(value) VALUE_TYPE_IN(value, VALUE_MAP, VALUE_TREE)

static inline bool
value_is_token(Value value, Token token)
{
    return value.type == VALUE_TOKEN && value.token == token;
}

/* Whether value is the string with this text. */
extern bool value_is_text(Value value, const char *terminated);

/* A string without the white space at its start, its end or both. Shares the bytes. */
extern Value string_trim(Value string, bool start, bool end);

/* The term of a vertex, an edge or a property of either kind. */
static inline TermId
value_element_term(Value element)
{
    if (element.type == VALUE_VERTEX)
        return element.vertex;
    return element.type == VALUE_EDGE ? element.edge->id : element.property->id;
}

static inline Value
value_read_term(const TermReader *terms, TermId term)
{
    return terms->read(terms->source, term);
}

/* Java's simple name for a type, such as "Integer", for messages. */
extern const char *value_type_name(ValueType type);

/* Is given the values of a walk, and returns false to stop it. */
typedef bool (*ValueVisitor)(void *context, Value value);

/* Lists, sets and maps (collection.c). One that outgrows its limit raises 54000. */

extern ValueList *value_list_create(int capacity);
extern void value_list_grow(ValueList *list);

static inline void
value_list_add(ValueList *list, Value item)
{
    CHECK_FOR_INTERRUPTS();
    if (unlikely(list->count == list->capacity))
        value_list_grow(list);
    list->items[list->count++] = item;
}

extern void value_list_add_all(ValueList *list, const ValueList *items);

/* Sorts stably by value_order(). */
extern void value_list_order(ValueList *list, const TermReader *terms);

extern ValueSet *set_create(int capacity);
extern ValueSet *set_from_list(const ValueList *items);

/* The position of a member, or -1. */
extern int set_find(const ValueSet *set, Value member);

/* True if member is new, and then it is the last of the members. */
extern bool set_add(ValueSet *set, Value member);

extern ValueMap *map_create(int capacity);

#define map_count(map) ((map)->keys.members.count)
#define map_key(map, position) ((map)->keys.members.items[position])

/* Where the key's value lies, until the map next grows; NULL if there is no such key. */
extern Value *map_find(const ValueMap *map, Value key);

/* The value under a string key, or null. */
extern Value map_member(const ValueMap *map, const char *key);

/* As map_find, adding the key with a null if it is new. added may be NULL. */
extern Value *map_slot(ValueMap *map, Value key, bool *added);

extern void map_put(ValueMap *map, Value key, Value value);

/* The map's entries as a new list. */
extern ValueList *map_entries(const ValueMap *map);

/* What iterating gives: a sequence's items, a map's entries, or else the value alone. */
extern const ValueList *value_items(Value value);

/* Comparisons (identity.c and compare.c). terms may be NULL where no element can occur. */

/* Java's equals(), which sets, maps, dedup and bulking use: 1 is not 1L, and NaN is NaN. */
extern bool value_same(Value left, Value right);

/* Equal for values that are value_same(). Not to be stored. */
extern uint32 value_hash(Value value);

typedef enum Comparison
{
    COMPARISON_LESS = -1,
    COMPARISON_EQUAL = 0,
    COMPARISON_GREATER = 1,
    COMPARISON_NONE = 2 /* different families of types, or a NaN */
} Comparison;

/* TinkerPop's comparability, which P.lt and its kin use. */
extern Comparison value_compare(Value left, Value right, const TermReader *terms);

/* TinkerPop's equality, which P.eq uses: 1 equals 1.0, and NaN equals nothing. */
extern bool value_equal(Value left, Value right, const TermReader *terms);

/* TinkerPop's orderability: a total order, as a negative number, zero or a positive one. */
extern int value_order(Value left, Value right, const TermReader *terms);

/* Java's toString() (print.c). */

extern void value_print(StringInfo out, Value value, const TermReader *terms);
extern char *value_to_cstring(Value value, const TermReader *terms);

/* The same, cut short for an error message. */
extern char *value_excerpt(Value value, const TermReader *terms);

/* The same as a string value; a string is returned as it is. */
extern Value value_to_string(Value value, const TermReader *terms);

/* A scalar as files hold it: in a form that reads back, where Java's may not. */
extern void value_print_exact(StringInfo out, Value scalar);

#endif
