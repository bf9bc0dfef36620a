/* operand.h: a term as an expression computes with it: by id, by spelling, by value, or all three.
 */
#ifndef SPARQL_OPERAND_H
#define SPARQL_OPERAND_H

#include "store/model/rdf_terms.h"
#include "value/xsd/number.h"
#include "value/xsd/time.h"

typedef enum OperandType
{
    OPERAND_UNREAD, /* only the id is known; a triple term stays so */
    OPERAND_BLANK,
    OPERAND_IRI,
    OPERAND_OPAQUE, /* a literal of an unknown datatype, or misspelt for its datatype */
    OPERAND_STRING,
    OPERAND_LANGUAGE_STRING,
    OPERAND_BOOLEAN,
    OPERAND_NUMBER,
    OPERAND_MOMENT,
    OPERAND_DURATION
} OperandType;

/*
 * Once read, an operand has the kind and datatype of its term. A value that was computed or
 * inline has no spelling until operand_text is asked for it.
 */
typedef struct Operand
{
    OperandType type;
    TermId id; /* TERM_NONE until operand_id is asked for it, if it was computed */
    RdfTerm term;
    union
    {
        bool boolean;
        XsdNumber number;
        XsdMoment moment;
        XsdDuration duration;
    };
} Operand;

/* The setters return true, so that a function can end with "return operand_set_...". */

static inline bool
operand_set_id(Operand *operand, TermId id)
{
    operand->type = OPERAND_UNREAD;
    operand->id = id;
    return id != TERM_NONE; /* the one exception */
}

static inline bool
operand_set_value(Operand *operand, OperandType type, RdfDatatype datatype)
{
    operand->type = type;
    operand->id = TERM_NONE;
    rdf_set_literal(&operand->term, (RdfText){NULL, 0}, datatype);
    return true;
}

static inline bool
operand_set_boolean(Operand *operand, bool value)
{
    operand->boolean = value;
    return operand_set_value(operand, OPERAND_BOOLEAN, XSD_BOOLEAN);
}

static inline bool
operand_set_number(Operand *operand, XsdNumber value)
{
    operand->number = value;
    return operand_set_value(operand, OPERAND_NUMBER, xsd_number_datatype(&value));
}

static inline bool
operand_set_moment(Operand *operand, XsdMoment value, RdfDatatype datatype)
{
    operand->moment = value;
    return operand_set_value(operand, OPERAND_MOMENT, datatype);
}

static inline bool
operand_set_duration(Operand *operand, XsdDuration value, RdfDatatype datatype)
{
    operand->duration = value;
    return operand_set_value(operand, OPERAND_DURATION, datatype);
}

/* Any term but a triple term. Finds the value of a literal. */
extern bool operand_set_term(Operand *operand, RdfTerm term);

static inline bool
operand_set_string(Operand *operand, RdfText text)
{
    operand->type = OPERAND_STRING;
    operand->id = TERM_NONE;
    rdf_set_literal(&operand->term, (RdfText){text.data != NULL ? text.data : "", text.length},
                    XSD_STRING);
    return true;
}

/* Finds the term and value of an unread operand, in the current memory context. */
extern void operand_read(Graph *graph, Operand *operand);

/* The IRI, label or spelling of an operand that has been read and is no triple term. */
extern RdfText operand_text(Operand *operand);

/* Perhaps a local id. */
extern TermId operand_id(Graph *graph, Operand *operand);

static inline RdfKind
operand_kind(const Operand *operand)
{
    return operand->type == OPERAND_UNREAD ? rdf_id_kind(operand->id) : operand->term.kind;
}

/* What the specification calls a string literal: with or without a language tag. */
static inline bool
operand_is_text(const Operand *operand)
{
    return operand->type == OPERAND_STRING || operand->type == OPERAND_LANGUAGE_STRING;
}

/* Operators (operators.c). They read their operands as far as they need to. */

typedef enum Truth
{
    TRUTH_FALSE,
    TRUTH_TRUE,
    TRUTH_ERROR
} Truth;

static inline Truth
truth_negate(Truth truth)
{
    return truth == TRUTH_ERROR ? TRUTH_ERROR : truth == TRUTH_FALSE;
}

/* Whether "=" holds between this term and no other. */
static inline bool
term_equals_only_itself(TermId id)
{
    return id != TERM_NONE && (rdf_id_kind(id) <= RDF_IRI || term_tag(id) == TAG_STRING ||
                               term_tag(id) == TAG_LANGUAGE_STRING);
}

/* The effective boolean value. */
extern Truth operand_truth(Graph *graph, Operand *operand);

extern bool operands_same(Graph *graph, Operand *a, Operand *b);
extern Truth operands_equal(Graph *graph, Operand *a, Operand *b);

/* False if "<" does not apply. A NaN gives COMPARISON_NONE. */
extern bool operands_compare(Graph *graph, Operand *a, Operand *b, Comparison *order);

extern bool operands_calculate(Graph *graph, Arithmetic operation, Operand *a, Operand *b,
                               Operand *result);

#endif
