/* plain.c: terms as jsonb values and as the columns of a record. */
#include "graticule.h"

#include <math.h>

#include "formats/rdf/term_text.h"
#include "sparql/functions/operand.h"
#include "sparql/plain.h"
#include "value/rdf/geo_literal.h"
#include "value/scalar/decimal.h"

static JsonbValue
json_string(RdfText text)
{
    if (text.length > 0 && memchr(text.data, '\0', text.length) != NULL)
        ereport(ERROR, (errcode(ERRCODE_UNTRANSLATABLE_CHARACTER),
                        errmsg("a literal holds U+0000, which jsonb cannot"),
                        errhint("Use sparql_document, which escapes it.")));
    return (JsonbValue){.type = jbvString, .val.string = {text.length, (char *) text.data}};
}

static RdfText
plain_text(Operand *operand)
{
    RdfText text = operand_text(operand);

    if (operand->type == OPERAND_BLANK)
        return rdf_text(psprintf("_:%.*s", text.length, text.data));
    return text;
}

static Operand
read_operand(Graph *graph, TermId id)
{
    Operand operand;

    operand_set_id(&operand, id);
    operand_read(graph, &operand);
    return operand;
}

/* NULL for NaN and the infinities. */
static Numeric
number_as_numeric(Operand *operand)
{
    const XsdNumber *number = &operand->number;

    if (!xsd_number_is_real(number))
    {
        if (number->big != NULL)
            return number->big;

        XsdNumber trimmed = xsd_number_trim(*number);

        return decimal_from_scaled(trimmed.digits, trimmed.scale);
    }
    if (!isfinite(number->real))
        return NULL;
    return number->type == NUMBER_FLOAT ? decimal_from_float((float) number->real)
                                        : decimal_from_double(number->real);
}

static JsonbValue
triple_json(Graph *graph, TermId id)
{
    static const struct
    {
        const char *key;
        int part;
    } members[] = {{"object", 2}, {"subject", 0}, {"predicate", 1}};
    JsonbPair *pairs = palloc0(3 * sizeof(JsonbPair));
    TermId parts[3];

    check_stack_depth();
    rdf_triple_parts(graph, id, parts);
    for (int i = 0; i < 3; i++)
    {
        pairs[i].key = json_string(rdf_text(members[i].key));
        pairs[i].value = plain_json(graph, parts[members[i].part]);
    }
    return (JsonbValue){.type = jbvObject, .val.object = {3, pairs}};
}

JsonbValue
plain_json(Graph *graph, TermId id)
{
    if (rdf_id_kind(id) == RDF_TRIPLE)
        return triple_json(graph, id);

    Operand operand = read_operand(graph, id);
    Numeric number = operand.type == OPERAND_NUMBER ? number_as_numeric(&operand) : NULL;

    if (number != NULL)
        return (JsonbValue){.type = jbvNumeric, .val.numeric = number};
    if (operand.type == OPERAND_BOOLEAN)
        return (JsonbValue){.type = jbvBool, .val.boolean = operand.boolean};
    return json_string(plain_text(&operand));
}

int
plain_compare_keys(const char *a, const char *b)
{
    return strlen(a) != strlen(b) ? (int) strlen(a) - (int) strlen(b) : strcmp(a, b);
}

static void
fill_number(Operand *operand, RecordColumn *column)
{
    const XsdNumber *number = &operand->number;

    if (xsd_number_is_real(number))
        record_set_real(column, number->real, number->type == NUMBER_FLOAT);
    else if (number->big == NULL && number->scale == 0)
        record_set_integer(column, number->digits);
    else
        record_set_decimal(column, number_as_numeric(operand));
}

void
plain_fill_column(Graph *graph, TermId id, RecordColumn *column)
{
    if (column->kind == RECORD_JSON)
    {
        JsonbValue json = plain_json(graph, id);

        record_set_jsonb(column, JsonbValueToJsonb(&json));
        return;
    }
    if (rdf_id_kind(id) == RDF_TRIPLE)
    {
        RdfTerm triple = rdf_term_read(graph, id);
        StringInfoData text;

        initStringInfo(&text);
        ntriples_append_term(&text, &triple);
        record_set_text(column, text.data, text.len);
        return;
    }

    Operand operand = read_operand(graph, id);
    GeoLiteral literal;

    /* A text column keeps the spelling. */
    if (operand.type == OPERAND_NUMBER && column->kind != RECORD_TEXT)
        fill_number(&operand, column);
    else if (column->kind == RECORD_GEOMETRY && geo_literal_read(&operand.term, &literal))
        record_set_geometry(column, (const struct varlena *) literal.geometry);
    else if (operand.type == OPERAND_BOOLEAN && column->kind != RECORD_TEXT)
        record_set_boolean(column, operand.boolean);
    else
    {
        RdfText text = plain_text(&operand);

        record_set_text(column, text.data, text.length);
    }
}
