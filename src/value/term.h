/*
 * term.h: the 64-bit ids that stand for everything a graph mentions.
 *
 * The top byte is a tag and the other 56 bits a payload. Numbers, booleans, most dates and elements
 * with integer ids sit in the id itself, so that comparing ids compares values. Any other term is a
 * number in the graph's dictionary, under a tag that tells its kind without a look-up.
 *
 * These layouts are stored. Ids stay below 2^63, so they also order alike as int64.
 */
#ifndef TERM_H
#define TERM_H

typedef uint64 TermId;

/* No term: an unbound variable, RDF's default graph, an unused column of a fact. */
#define TERM_NONE ((TermId) 0)
#define TERM_MAX ((TermId) PG_INT64_MAX)

/* The most bytes of a term in the dictionary. */
#define TERM_LENGTH_LIMIT (256 * 1024 * 1024)

typedef enum TermTag
{
    TAG_RESERVED = 0x00, /* TERM_NONE and the predicates below */

    /* Elements whose id is an integer from 0 to TERM_INTEGER_MAX, which is the payload. */
    TAG_VERTEX = 0x01,
    TAG_EDGE = 0x02,
    TAG_PROPERTY = 0x03, /* a vertex property */

    /* Second tags on the number of a TAG_STRING term; see term_retag. */
    TAG_NAMED_VERTEX = 0x04, /* elements with any other id, by the id's text */
    TAG_NAMED_EDGE = 0x05,
    TAG_NAMED_PROPERTY = 0x06,
    TAG_VERTEX_LABEL = 0x07,
    TAG_KEY = 0x08,
    TAG_EDGE_LABEL = 0x09,

    /* In the dictionary. The same bytes under two tags are two terms. */
    TAG_IRI = 0x10,
    TAG_BLANK = 0x11,
    TAG_TRIPLE = 0x12,
    TAG_STRING = 0x13, /* UTF-8; both a Gremlin string and an xsd:string */
    TAG_LANGUAGE_STRING = 0x14,
    TAG_LITERAL = 0x15,          /* an RDF literal that no other tag takes */
    TAG_GEOMETRY_LITERAL = 0x16, /* an RDF literal of a GeoSPARQL datatype */
    TAG_NUMBER_LITERAL = 0x17,   /* an RDF literal of a numeric datatype that is not inline */
    TAG_VALUE = 0x18,            /* a Gremlin value that no other tag takes */
    TAG_GEOMETRY = 0x19,         /* a Gremlin geometry, as EWKB */
    TAG_NUMBER = 0x1A,           /* a Gremlin number that is not inline, nor a BigDecimal */

    TAG_HELD = 0x2F, /* never stored: the number of a value that a Cypher statement holds */

    /* Inline values. */
    TAG_BOOLEAN = 0x30,
    TAG_INTEGER = 0x31,
    TAG_DECIMAL = 0x32,
    TAG_FLOAT = 0x33,
    TAG_DATE = 0x34, /* see store/model/temporal_terms.h */
    TAG_LOCAL_TIME = 0x35,
    TAG_LOCAL_DATETIME = 0x36,

    /* Each of these takes 32 top bytes, for 61 bits of payload. */
    TAG_DOUBLE = 0x40,
    TAG_DATETIME = 0x60
} TermTag;

#define TERM_PAYLOAD_BITS 56
#define TERM_PAYLOAD_MAX ((UINT64CONST(1) << TERM_PAYLOAD_BITS) - 1)

/* The predicates of the facts that property graphs keep for themselves; see store/model/elements.h.
 */
#define TERM_LABEL ((TermId) 1)
#define TERM_SUPPLIED_ID ((TermId) 2)
#define TERM_LATER_LABEL ((TermId) 3)
#define TERM_CONSTRAINT ((TermId) 4)

/* The object of TERM_LABEL for a vertex that has no label. */
#define TERM_NO_LABEL ((TermId) 5)

/* The ids from first to last, both included. */
typedef struct TermRange
{
    TermId first;
    TermId last;
} TermRange;

static inline TermId
term_make(TermTag tag, uint64 payload)
{
    return ((TermId) tag << TERM_PAYLOAD_BITS) | payload;
}

static inline TermTag
term_tag(TermId id)
{
    unsigned top = id >> TERM_PAYLOAD_BITS;

    return (TermTag) (top >= TAG_DOUBLE ? top & 0xE0 : top);
}

static inline uint64
term_payload(TermId id)
{
    return id & TERM_PAYLOAD_MAX;
}

/* Turns a string into the label, key or element of that text, and back. TERM_NONE stays. */
static inline TermId
term_retag(TermId id, TermTag tag)
{
    return id == TERM_NONE ? TERM_NONE : term_make(tag, term_payload(id));
}

/* Every id with this tag. */
static inline TermRange
term_tag_range(TermTag tag)
{
    TermTag last = tag >= TAG_DOUBLE ? (TermTag) (tag | 0x1F) : tag;

    return (TermRange){term_make(tag, 0), term_make(last, TERM_PAYLOAD_MAX)};
}

static inline bool
term_in_dictionary(TermId id)
{
    return term_tag(id) >= TAG_NAMED_VERTEX && term_tag(id) <= TAG_NUMBER;
}

/* Whether the id itself holds a date or a time. */
static inline bool
term_is_temporal(TermId id)
{
    return (term_tag(id) >= TAG_DATE && term_tag(id) <= TAG_LOCAL_DATETIME) ||
           term_tag(id) == TAG_DATETIME;
}

static inline TermId
term_from_boolean(bool value)
{
    return term_make(TAG_BOOLEAN, value);
}

/*
 * Integers and decimals are a 53-bit number above three low bits, which hold the width or the
 * scale. So one range of ids holds a value in all its widths.
 */
#define TERM_INTEGER_MAX ((INT64CONST(1) << 52) - 1)
#define TERM_INTEGER_MIN (-TERM_INTEGER_MAX - 1)
#define TERM_VARIANT_MASK 7

typedef enum IntegerWidth
{
    WIDTH_UNBOUNDED, /* xsd:integer, BigInteger */
    WIDTH_BYTE,
    WIDTH_SHORT,
    WIDTH_INT,
    WIDTH_LONG
} IntegerWidth;

static inline TermId
term_from_fixed(TermTag tag, int64 number, int variant)
{
    if (number < TERM_INTEGER_MIN || number > TERM_INTEGER_MAX)
        return TERM_NONE;
    return term_make(tag, (uint64) (number - TERM_INTEGER_MIN) << 3 | variant);
}

/* TERM_NONE when the value does not fit, as for the other inline numbers. */
static inline TermId
term_from_integer(int64 value, IntegerWidth width)
{
    return term_from_fixed(TAG_INTEGER, value, width);
}

static inline int64
term_integer(TermId id)
{
    return (int64) (term_payload(id) >> 3) + TERM_INTEGER_MIN;
}

/* May be outside the enum in a damaged id. */
static inline IntegerWidth
term_integer_width(TermId id)
{
    return (IntegerWidth) (id & TERM_VARIANT_MASK);
}

#define TERM_DECIMAL_MAX_SCALE 6

/* A decimal written with scale digits after the point, given as a count of millionths. */
static inline TermId
term_from_decimal(int64 millionths, int scale)
{
    return term_from_fixed(TAG_DECIMAL, millionths, scale);
}

static inline int64
term_decimal_millionths(TermId id)
{
    return term_integer(id);
}

static inline int
term_decimal_scale(TermId id)
{
    return (int) (id & TERM_VARIANT_MASK);
}

/* Every float fits. -0 orders just before 0, and NaN after infinity. */
static inline TermId
term_from_float(float value)
{
    uint32 bits = 0x7FC00000;

    if (value == value)
        memcpy(&bits, &value, sizeof bits);
    return term_make(TAG_FLOAT, bits >> 31 ? (uint32) ~bits : bits | 0x80000000);
}

static inline float
term_float(TermId id)
{
    uint32 ordered = (uint32) id;
    uint32 bits = ordered >> 31 ? ordered & 0x7FFFFFFF : ~ordered;
    float value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

/*
 * A double fits, with all its digits, when it is a zero or its magnitude is in [2^-127, 2^128):
 * that leaves 8 bits of exponent. -0 orders just before 0.
 */
#define DOUBLE_MAGNITUDE_BASE (UINT64CONST(895) << 52)
#define DOUBLE_SIGN_OFFSET (UINT64CONST(1) << 60)

static inline TermId
term_from_double(double value)
{
    uint64 bits;

    memcpy(&bits, &value, sizeof bits);
    uint64 magnitude = bits & PG_INT64_MAX;
    if (magnitude != 0)
    {
        magnitude -= DOUBLE_MAGNITUDE_BASE;
        if (magnitude < UINT64CONST(1) << 52 || magnitude >= DOUBLE_SIGN_OFFSET)
            return TERM_NONE;
    }
    return term_make(TAG_DOUBLE, bits >> 63 ? DOUBLE_SIGN_OFFSET - 1 - magnitude
                                            : DOUBLE_SIGN_OFFSET + magnitude);
}

static inline double
term_double(TermId id)
{
    bool negative = (id & DOUBLE_SIGN_OFFSET) == 0;
    uint64 magnitude = (negative ? ~id : id) & (DOUBLE_SIGN_OFFSET - 1);
    uint64 bits = (magnitude == 0 ? 0 : magnitude + DOUBLE_MAGNITUDE_BASE) | (uint64) negative
                                                                                 << 63;
    double value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Spreads ids over a hash table, whose index may be any of the result's bits. */
static inline uint64
term_hash(TermId id)
{
    uint64 mixed = (id ^ id >> 32) * UINT64CONST(0x9E3779B97F4A7C15);

    return mixed ^ mixed >> 32;
}

#endif
