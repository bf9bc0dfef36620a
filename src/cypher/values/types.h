/*
 * types.h: Cypher's types, and which Values stand for them.
 *
 * An integer is always a VALUE_LONG and a float a VALUE_DOUBLE, but for a whole number beyond 64
 * bits, which is a float that keeps its digits as a VALUE_BIG_INTEGER. A map's keys are strings.
 * A relationship may lack all but its id; exec/elements.h has the rest.
 */
#ifndef CYPHER_TYPES_H
#define CYPHER_TYPES_H

#include "value/property/value.h"

/* The types that something may have. Null is a value of each. */
typedef uint32 TypeSet;

/* In the order in which ORDER BY puts them, but that numbers mix. */
enum
{
    TYPE_MAP = 1 << 0,
    TYPE_NODE = 1 << 1,
    TYPE_RELATIONSHIP = 1 << 2,
    TYPE_LIST = 1 << 3,
    TYPE_PATH = 1 << 4,
    TYPE_GEOMETRY = 1 << 5, /* points among them */
    TYPE_DATETIME = 1 << 6,
    TYPE_LOCAL_DATETIME = 1 << 7,
    TYPE_DATE = 1 << 8,
    TYPE_TIME = 1 << 9,
    TYPE_LOCAL_TIME = 1 << 10,
    TYPE_DURATION = 1 << 11,
    TYPE_STRING = 1 << 12,
    TYPE_BOOLEAN = 1 << 13,
    TYPE_INTEGER = 1 << 14,
    TYPE_FLOAT = 1 << 15,

    TYPE_ANY = (1 << 16) - 1,
    TYPE_NUMBER = TYPE_INTEGER | TYPE_FLOAT,
    TYPE_ELEMENT = TYPE_NODE | TYPE_RELATIONSHIP,
    TYPE_INSTANT = TYPE_DATETIME | TYPE_LOCAL_DATETIME | TYPE_DATE | TYPE_TIME | TYPE_LOCAL_TIME,
    TYPE_TEMPORAL = TYPE_INSTANT | TYPE_DURATION
};

/* Zero for null. */
extern TypeSet cypher_type(Value value);

/* As in "INTEGER or FLOAT". */
extern const char *cypher_type_names(TypeSet types);

static inline const char *
cypher_type_name(Value value)
{
    return cypher_type_names(cypher_type(value));
}

/* Any property or parameter as a value of the types above. Changes collections in place. */
extern Value cypher_value(Value value);

/* What toString() gives; null for a type that has no text. */
extern Value cypher_to_string(Value value);

static inline Value
cypher_relationship(TermId id)
{
    return value_edge(TERM_NONE, TERM_NONE, TERM_NONE, id);
}

#endif
