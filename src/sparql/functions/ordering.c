/* ordering.c: sort keys, which extend "<" to a total order over all terms. */
#include "graticule.h"

#include "common/hashfn.h"
#include "utils/memutils.h"

#include "sparql/functions/operand.h"
#include "sparql/functions/ordering.h"

/* The mean month of the Gregorian calendar, which places durations that "<" cannot order. */
#define SECONDS_PER_MONTH 2629746

/* Beside each rank stands what its keys hold as detail. */
typedef enum Rank
{
    RANK_UNBOUND,
    RANK_BLANK,  /* a text */
    RANK_IRI,    /* a text */
    RANK_NUMBER, /* a NumberDetail, unless the id is inline */
    RANK_BOOLEAN,
    RANK_MOMENT, /* plus the datatype's fields; length holds nanoseconds */
    RANK_DURATION = RANK_MOMENT + 2 * MOMENT_TIME, /* length holds nanoseconds */
    RANK_STRING,                                   /* a text, and then its language */
    RANK_OPAQUE,                                   /* a text, and then its datatype */
    RANK_TRIPLE                                    /* three keys */
} Rank;

typedef struct NumberDetail
{
    XsdNumber number;
    char big[FLEXIBLE_ARRAY_MEMBER];
} NumberDetail;

static uint64
integer_prefix(int64 value)
{
    return (uint64) value ^ (UINT64CONST(1) << 63);
}

static uint64
number_prefix(const XsdNumber *number)
{
    double value = xsd_number_to_double(number) + 0.0; /* the sum turns -0 into 0 */
    uint64 bits;

    if (isnan(value))
        return 0;
    memcpy(&bits, &value, sizeof(bits));
    return bits >> 63 ? ~bits : integer_prefix((int64) bits);
}

static void
set_text(SortKey *key, Rank rank, const RdfTerm *term)
{
    RdfText text = term->text;
    RdfText qualifier = rank == RANK_OPAQUE ? rdf_datatype_iri(term) : term->language;
    char *detail = palloc(text.length + qualifier.length + 2);

    memcpy(detail, text.data, text.length);
    if (qualifier.length > 0)
        memcpy(detail + text.length, qualifier.data, qualifier.length);
    detail[text.length + qualifier.length] = (char) term->direction;
    detail[text.length + qualifier.length + 1] = '\0';
    for (int i = 0; i < (int) sizeof(key->prefix); i++)
        key->prefix = key->prefix << 8 | (i < text.length ? (uint8) text.data[i] : 0);
    key->rank = rank;
    key->length = text.length;
    key->detail = detail;
}

static void
set_number(SortKey *key, const XsdNumber *number)
{
    Size big_size = number->big == NULL ? 0 : VARSIZE(number->big);
    NumberDetail *detail = palloc(sizeof(NumberDetail) + big_size);

    detail->number = *number;
    if (number->big != NULL)
        detail->number.big = memcpy(detail->big, number->big, big_size);
    key->rank = RANK_NUMBER;
    key->detail = detail;
}

static void
set_duration(SortKey *key, XsdDuration duration)
{
    bool borrows = duration.nanos < 0;

    key->rank = RANK_DURATION;
    key->prefix = integer_prefix(duration.months * SECONDS_PER_MONTH + duration.seconds - borrows);
    key->length = duration.nanos + borrows * NANOS_PER_SECOND;
}

/* For a literal whose value must be parsed, which may leave garbage behind. */
static void
set_value(SortKey *key, const RdfTerm *term)
{
    MemoryContext scratch =
        AllocSetContextCreate(CurrentMemoryContext, "sort key", ALLOCSET_SMALL_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(scratch);
    Operand value;

    operand_set_term(&value, *term);
    if (value.type == OPERAND_NUMBER)
        key->prefix = number_prefix(&value.number);
    MemoryContextSwitchTo(caller);
    switch (value.type)
    {
        case OPERAND_NUMBER:
            set_number(key, &value.number);
            break;
        case OPERAND_BOOLEAN:
            key->rank = RANK_BOOLEAN;
            key->prefix = value.boolean;
            break;
        case OPERAND_MOMENT:
            key->rank = RANK_MOMENT + xsd_moment_fields(term->datatype);
            key->prefix = integer_prefix(value.moment.start.seconds);
            key->length = value.moment.start.nanos;
            break;
        case OPERAND_DURATION:
            set_duration(key, value.duration);
            break;
        default:
            set_text(key, RANK_OPAQUE, term);
    }
    MemoryContextDelete(scratch);
}

static void
set_triple(SortKey *key, Graph *graph)
{
    SortKey *keys = palloc(3 * sizeof(SortKey));
    TermId parts[3];

    check_stack_depth();
    rdf_triple_parts(graph, key->id, parts);
    for (int i = 0; i < 3; i++)
        keys[i] = sort_key_make(graph, parts[i]);
    key->rank = RANK_TRIPLE;
    key->detail = keys;
}

SortKey
sort_key_make(Graph *graph, TermId id)
{
    SortKey key = {.rank = RANK_UNBOUND, .id = id};

    if (term_is_inline_number(id))
    {
        XsdNumber number = xsd_number_of_id(id);

        key.rank = RANK_NUMBER;
        key.prefix = number_prefix(&number);
    }
    else if (rdf_id_kind(id) == RDF_TRIPLE)
        set_triple(&key, graph);
    else if (id != TERM_NONE)
    {
        char spelling[XSD_INLINE_LENGTH];
        RdfTerm term;

        rdf_term_peek(graph, id, spelling, &term);
        if (term.kind != RDF_LITERAL)
            set_text(&key, term.kind == RDF_IRI ? RANK_IRI : RANK_BLANK, &term);
        else if (term.datatype == XSD_STRING || rdf_datatype_has_language(term.datatype))
            set_text(&key, RANK_STRING, &term);
        else
            set_value(&key, &term);
    }
    return key;
}

void
sort_key_free(SortKey *key)
{
    void *detail = unconstify(void *, key->detail);

    for (int i = 0; i < 3 && key->rank == RANK_TRIPLE; i++)
        sort_key_free((SortKey *) detail + i);
    if (detail != NULL)
        pfree(detail);
    *key = (SortKey){.rank = RANK_UNBOUND};
}

static int
compare_texts(const SortKey *a, const SortKey *b)
{
    const char *left = a->detail;
    const char *right = b->detail;
    int order = rdf_text_compare((RdfText){left, a->length}, (RdfText){right, b->length});

    return order != 0 ? order : strcmp(left + a->length, right + b->length);
}

static XsdNumber
key_number(const SortKey *key)
{
    return key->detail ? ((const NumberDetail *) key->detail)->number : xsd_number_of_id(key->id);
}

/* The numbers round to one double. Telling them apart may allocate, and a sort asks often. */
static int
compare_close_numbers(const SortKey *a, const SortKey *b)
{
    XsdNumber left = key_number(a);
    XsdNumber right = key_number(b);
    MemoryContext scratch =
        AllocSetContextCreate(CurrentMemoryContext, "sort key", ALLOCSET_SMALL_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(scratch);
    int order = xsd_number_order(&left, &right);

    MemoryContextSwitchTo(caller);
    MemoryContextDelete(scratch);
    return order;
}

static int
compare_triples(const SortKey *a, const SortKey *b)
{
    int order = 0;

    for (int i = 0; i < 3 && order == 0; i++)
        order = sort_keys_compare(&a[i], &b[i]);
    return order;
}

int
sort_key_compare_details(const SortKey *a, const SortKey *b)
{
    if (a->rank == RANK_NUMBER)
        return compare_close_numbers(a, b);
    if (a->rank == RANK_TRIPLE)
        return compare_triples(a->detail, b->detail);
    if (a->detail != NULL)
        return compare_texts(a, b);
    return (a->length > b->length) - (a->length < b->length);
}

static SortKey
make_key(void *graph, TermId id)
{
    return sort_key_make(graph, id);
}

const TermOrder *
term_order_create(Graph *graph)
{
    TermOrder *order = palloc(sizeof(TermOrder));

    *order = (TermOrder){make_key, sort_key_free, sort_key_compare_details, graph};
    return order;
}

/* A text is hashed, which spares giving it an id. Equal values tie, by their rank and prefix. */
TermId
operand_join_key(Graph *graph, Operand *operand)
{
    operand_read(graph, operand);
    if (operand->type >= OPERAND_BLANK && operand->type <= OPERAND_LANGUAGE_STRING)
    {
        RdfText text = operand_text(operand);

        return hash_bytes_extended((const unsigned char *) text.data, text.length, 0) | 1;
    }
    if (operand->type == OPERAND_NUMBER)
        return operand->number.type == NUMBER_FLOAT
                   ? TERM_NONE
                   : term_hash(number_prefix(&operand->number)) | 1;

    SortKey key = sort_key_make(graph, operand_id(graph, operand));

    return term_hash(term_hash(key.prefix) + key.rank) | 1;
}
