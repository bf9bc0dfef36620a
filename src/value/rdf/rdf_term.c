/* rdf_term.c: making and comparing RDF terms, and the names of the known datatypes. */
#include "graticule.h"

#include "value/rdf/rdf_term.h"

#define MAX_SUBTAG_LENGTH 8

#define NAMED(iri)                                                                                 \
    {                                                                                              \
        iri, sizeof(iri) - 1                                                                       \
    }

static const RdfText datatype_iris[RDF_DATATYPE_COUNT] = {
    [RDF_LANG_STRING] = NAMED(RDF_NAMESPACE "langString"),
    [RDF_DIR_LANG_STRING] = NAMED(RDF_NAMESPACE "dirLangString"),
    [XSD_STRING] = NAMED(XSD_NAMESPACE "string"),
    [XSD_BOOLEAN] = NAMED(XSD_NAMESPACE "boolean"),
    [XSD_DOUBLE] = NAMED(XSD_NAMESPACE "double"),
    [XSD_FLOAT] = NAMED(XSD_NAMESPACE "float"),
    [XSD_DECIMAL] = NAMED(XSD_NAMESPACE "decimal"),
    [XSD_INTEGER] = NAMED(XSD_NAMESPACE "integer"),
    [XSD_LONG] = NAMED(XSD_NAMESPACE "long"),
    [XSD_INT] = NAMED(XSD_NAMESPACE "int"),
    [XSD_SHORT] = NAMED(XSD_NAMESPACE "short"),
    [XSD_BYTE] = NAMED(XSD_NAMESPACE "byte"),
    [XSD_NON_NEGATIVE_INTEGER] = NAMED(XSD_NAMESPACE "nonNegativeInteger"),
    [XSD_POSITIVE_INTEGER] = NAMED(XSD_NAMESPACE "positiveInteger"),
    [XSD_NON_POSITIVE_INTEGER] = NAMED(XSD_NAMESPACE "nonPositiveInteger"),
    [XSD_NEGATIVE_INTEGER] = NAMED(XSD_NAMESPACE "negativeInteger"),
    [XSD_UNSIGNED_LONG] = NAMED(XSD_NAMESPACE "unsignedLong"),
    [XSD_UNSIGNED_INT] = NAMED(XSD_NAMESPACE "unsignedInt"),
    [XSD_UNSIGNED_SHORT] = NAMED(XSD_NAMESPACE "unsignedShort"),
    [XSD_UNSIGNED_BYTE] = NAMED(XSD_NAMESPACE "unsignedByte"),
    [XSD_DATE_TIME] = NAMED(XSD_NAMESPACE "dateTime"),
    [XSD_DATE_TIME_STAMP] = NAMED(XSD_NAMESPACE "dateTimeStamp"),
    [XSD_DATE] = NAMED(XSD_NAMESPACE "date"),
    [XSD_TIME] = NAMED(XSD_NAMESPACE "time"),
    [XSD_G_YEAR_MONTH] = NAMED(XSD_NAMESPACE "gYearMonth"),
    [XSD_G_YEAR] = NAMED(XSD_NAMESPACE "gYear"),
    [XSD_G_MONTH_DAY] = NAMED(XSD_NAMESPACE "gMonthDay"),
    [XSD_G_MONTH] = NAMED(XSD_NAMESPACE "gMonth"),
    [XSD_G_DAY] = NAMED(XSD_NAMESPACE "gDay"),
    [XSD_DURATION] = NAMED(XSD_NAMESPACE "duration"),
    [XSD_YEAR_MONTH_DURATION] = NAMED(XSD_NAMESPACE "yearMonthDuration"),
    [XSD_DAY_TIME_DURATION] = NAMED(XSD_NAMESPACE "dayTimeDuration"),
    [GEO_WKT_LITERAL] = NAMED(GEO_NAMESPACE "wktLiteral"),
    [GEO_GML_LITERAL] = NAMED(GEO_NAMESPACE "gmlLiteral"),
    [GEO_GEOJSON_LITERAL] = NAMED(GEO_NAMESPACE "geoJSONLiteral"),
};

static const RdfText direction_names[] = {NAMED(""), NAMED("ltr"), NAMED("rtl")};

RdfText
rdf_text_copy(RdfText text)
{
    char *copy = palloc(text.length + 1);

    if (text.length > 0)
        memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    return (RdfText){copy, text.length};
}

char *
rdf_text_excerpt(RdfText text)
{
    return text_excerpt(text.data, text.length);
}

void
rdf_check_text_length(int64 length)
{
    if (length > RDF_MAX_TEXT_LENGTH)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "RDF term is longer than the limit of %d bytes",
             RDF_MAX_TEXT_LENGTH);
}

RdfTerm
rdf_typed_literal(RdfText spelling, RdfText datatype_iri)
{
    RdfTerm term = rdf_literal(spelling, rdf_datatype_from_iri(datatype_iri));

    if (term.datatype == RDF_OTHER_DATATYPE)
        term.other_datatype = datatype_iri;
    return term;
}

static RdfText
lower_case(RdfText tag)
{
    char *lowered = NULL;

    for (int i = 0; i < tag.length; i++)
    {
        if (tag.data[i] < 'A' || tag.data[i] > 'Z')
            continue;
        if (lowered == NULL)
            lowered = unconstify(char *, rdf_text_copy(tag).data);
        lowered[i] += 'a' - 'A';
    }
    return lowered == NULL ? tag : (RdfText){lowered, tag.length};
}

RdfTerm
rdf_language_literal(RdfText spelling, RdfText language, RdfDirection direction)
{
    RdfTerm term = rdf_literal(spelling, direction ? RDF_DIR_LANG_STRING : RDF_LANG_STRING);

    term.language = lower_case(language);
    term.direction = direction;
    return term;
}

bool
rdf_language_is_valid(RdfText language)
{
    int subtag_start = 0;

    for (int i = 0; i < language.length; i++)
    {
        char c = language.data[i];
        bool is_letter = (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
        bool is_digit = c >= '0' && c <= '9';

        if (c == '-' && i > subtag_start)
            subtag_start = i + 1;
        else if (!(is_letter || (is_digit && subtag_start > 0)) ||
                 i - subtag_start >= MAX_SUBTAG_LENGTH)
            return false;
    }
    return subtag_start < language.length;
}

RdfDirection
rdf_direction_from_name(RdfText name)
{
    for (int direction = 0; direction < (int) lengthof(direction_names); direction++)
        if (rdf_text_equal(name, direction_names[direction]))
            return direction;
    return RDF_NO_DIRECTION;
}

RdfText
rdf_direction_name(RdfDirection direction)
{
    return direction_names[direction];
}

RdfDatatype
rdf_datatype_from_iri(RdfText iri)
{
    for (int datatype = RDF_LANG_STRING; datatype < RDF_DATATYPE_COUNT; datatype++)
        if (rdf_text_equal(iri, datatype_iris[datatype]))
            return datatype;
    return RDF_OTHER_DATATYPE;
}

RdfText
rdf_datatype_iri(const RdfTerm *literal)
{
    if (literal->datatype == RDF_OTHER_DATATYPE)
        return literal->other_datatype;
    return datatype_iris[literal->datatype];
}

bool
rdf_term_equal(const RdfTerm *a, const RdfTerm *b)
{
    if (a->kind != b->kind)
        return false;
    if (a->kind == RDF_TRIPLE)
    {
        check_stack_depth();
        return rdf_term_equal(&a->parts[0], &b->parts[0]) &&
               rdf_term_equal(&a->parts[1], &b->parts[1]) &&
               rdf_term_equal(&a->parts[2], &b->parts[2]);
    }
    return a->datatype == b->datatype && a->direction == b->direction &&
           rdf_text_equal(a->text, b->text) && rdf_text_equal(a->language, b->language) &&
           rdf_text_equal(a->other_datatype, b->other_datatype);
}
