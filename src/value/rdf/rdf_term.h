/* rdf_term.h: an RDF 1.2 term, spelt as its author spelt it. */
#ifndef RDF_TERM_H
#define RDF_TERM_H

#include "base/text.h"

#define RDF_NAMESPACE "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
#define RDFS_NAMESPACE "http://www.w3.org/2000/01/rdf-schema#"
#define XSD_NAMESPACE "http://www.w3.org/2001/XMLSchema#"
#define GEO_NAMESPACE "http://www.opengis.net/ont/geosparql#"
#define ITS_NAMESPACE "http://www.w3.org/2005/11/its"

/* The longest IRI or literal, in bytes. Escaped sixfold, it still fits one allocation. */
#define RDF_MAX_TEXT_LENGTH (128 * 1024 * 1024)

/* How deep triple terms may nest. */
#define RDF_MAX_TRIPLE_DEPTH 256

/* Valid UTF-8 that belongs to someone else. It may hold U+0000, and has no terminator. */
typedef struct RdfText
{
    const char *data;
    int length;
} RdfText;

#define RDF_TEXT(literal) ((RdfText){literal, sizeof(literal) - 1})

typedef enum RdfKind
{
    RDF_BLANK,
    RDF_IRI,
    RDF_LITERAL,
    RDF_TRIPLE
} RdfKind;

/* The datatypes whose values we know. Graphs store these numbers, so new ones go at the end. */
typedef enum RdfDatatype
{
    RDF_OTHER_DATATYPE,
    RDF_LANG_STRING,
    RDF_DIR_LANG_STRING,
    XSD_STRING,
    XSD_BOOLEAN,
    XSD_DOUBLE,
    XSD_FLOAT,
    XSD_DECIMAL,
    XSD_INTEGER,
    XSD_LONG,
    XSD_INT,
    XSD_SHORT,
    XSD_BYTE,
    XSD_NON_NEGATIVE_INTEGER,
    XSD_POSITIVE_INTEGER,
    XSD_NON_POSITIVE_INTEGER,
    XSD_NEGATIVE_INTEGER,
    XSD_UNSIGNED_LONG,
    XSD_UNSIGNED_INT,
    XSD_UNSIGNED_SHORT,
    XSD_UNSIGNED_BYTE,
    XSD_DATE_TIME,
    XSD_DATE_TIME_STAMP,
    XSD_DATE,
    XSD_TIME,
    XSD_G_YEAR_MONTH,
    XSD_G_YEAR,
    XSD_G_MONTH_DAY,
    XSD_G_MONTH,
    XSD_G_DAY,
    XSD_DURATION,
    XSD_YEAR_MONTH_DURATION,
    XSD_DAY_TIME_DURATION,
    GEO_WKT_LITERAL,
    GEO_GML_LITERAL,
    GEO_GEOJSON_LITERAL,
    RDF_DATATYPE_COUNT
} RdfDatatype;

typedef enum RdfDirection
{
    RDF_NO_DIRECTION,
    RDF_LEFT_TO_RIGHT,
    RDF_RIGHT_TO_LEFT
} RdfDirection;

/* Fields that a term's kind does not use are zero. Make terms with the functions below. */
typedef struct RdfTerm
{
    RdfKind kind;
    RdfDatatype datatype;
    RdfDirection direction;
    RdfText text;                /* the IRI, the blank node's label, or the literal's spelling */
    RdfText language;            /* in lower case */
    RdfText other_datatype;      /* the IRI, when datatype is RDF_OTHER_DATATYPE */
    const struct RdfTerm *parts; /* a triple term's subject, predicate and object */
} RdfTerm;

static inline RdfText
rdf_text(const char *string)
{
    return (RdfText){string, (int) strlen(string)};
}

static inline bool
rdf_text_equal(RdfText a, RdfText b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool
rdf_text_starts_with(RdfText text, RdfText start)
{
    return text.length >= start.length && rdf_text_equal((RdfText){text.data, start.length}, start);
}

/* What follows the first count bytes. */
static inline RdfText
rdf_text_after(RdfText text, int count)
{
    return (RdfText){text.data + count, text.length - count};
}

/* Orders by code point. */
static inline int
rdf_text_compare(RdfText a, RdfText b)
{
    return utf8_compare(a.data, a.length, b.data, b.length);
}

/* A copy in the current memory context, with a terminator after it. */
extern RdfText rdf_text_copy(RdfText text);

/* The start of a text as a C string that is safe in a message. */
extern char *rdf_text_excerpt(RdfText text);

/* Raises 54000 if a term of this many bytes would pass RDF_MAX_TEXT_LENGTH. */
extern void rdf_check_text_length(int64 length);

/* The constructors copy nothing, except a language tag that has capitals. */
static inline RdfTerm
rdf_iri(RdfText iri)
{
    return (RdfTerm){.kind = RDF_IRI, .text = iri};
}

static inline RdfTerm
rdf_blank(RdfText label)
{
    return (RdfTerm){.kind = RDF_BLANK, .text = label};
}

static inline RdfTerm
rdf_literal(RdfText spelling, RdfDatatype datatype)
{
    return (RdfTerm){.kind = RDF_LITERAL, .datatype = datatype, .text = spelling};
}

/* The same in place, for inner loops: copying a term that was just built stalls the processor. */
static inline void
rdf_set_literal(RdfTerm *term, RdfText spelling, RdfDatatype datatype)
{
    memset(term, 0, sizeof(RdfTerm));
    term->kind = RDF_LITERAL;
    term->datatype = datatype;
    term->text.data = spelling.data;
    term->text.length = spelling.length;
}

static inline RdfTerm
rdf_triple(const RdfTerm parts[3])
{
    return (RdfTerm){.kind = RDF_TRIPLE, .parts = parts};
}

extern RdfTerm rdf_typed_literal(RdfText spelling, RdfText datatype_iri);
extern RdfTerm rdf_language_literal(RdfText spelling, RdfText language, RdfDirection direction);

/* Whether a tag is well formed by BCP 47's general shape: subtags of one to eight characters. */
extern bool rdf_language_is_valid(RdfText language);

/* "ltr" and "rtl". Any other name is RDF_NO_DIRECTION, whose name is empty. */
extern RdfDirection rdf_direction_from_name(RdfText name);
extern RdfText rdf_direction_name(RdfDirection direction);

extern RdfDatatype rdf_datatype_from_iri(RdfText iri);
extern RdfText rdf_datatype_iri(const RdfTerm *literal);

/* Whether literals of a datatype have a language tag, and so cannot be written with ^^. */
static inline bool
rdf_datatype_has_language(RdfDatatype datatype)
{
    return datatype == RDF_LANG_STRING || datatype == RDF_DIR_LANG_STRING;
}

/* Whether two terms are the same term. Values are not compared: "01" is not "1". */
extern bool rdf_term_equal(const RdfTerm *a, const RdfTerm *b);

static inline bool
rdf_term_is_iri(const RdfTerm *term, RdfText iri)
{
    return term->kind == RDF_IRI && rdf_text_equal(term->text, iri);
}

#endif
