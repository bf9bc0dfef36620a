/* terms.c: SPARQL's functional forms, and its functions that test, take apart and make terms. */
#include "graticule.h"

#include "utils/fmgrprotos.h"

#include "sparql/functions/call.h"
#include "sparql/functions/evaluator.h"
#include "value/rdf/iri.h"

static bool
compute_bound(const Call *call, Operand *result)
{
    return operand_set_boolean(result, call_evaluate(call, 0, result));
}

static bool
compute_if(const Call *call, Operand *result)
{
    Truth condition = call_truth(call, 0);

    return condition != TRUTH_ERROR && call_evaluate(call, condition == TRUTH_TRUE ? 1 : 2, result);
}

static bool
compute_coalesce(const Call *call, Operand *result)
{
    for (int i = 0; i < call->count; i++)
        if (call_evaluate(call, i, result))
            return true;
    return false;
}

static bool
compute_same_term(const Call *call, Operand *result)
{
    return operand_set_boolean(
        result, operands_same(call->graph, &call->arguments[0], &call->arguments[1]));
}

static bool
compute_is_kind(const Call *call, Operand *result)
{
    return operand_set_boolean(result, (int) operand_kind(&call->arguments[0]) == call->variant);
}

static bool
compute_is_numeric(const Call *call, Operand *result)
{
    return operand_set_boolean(result, call->arguments[0].type == OPERAND_NUMBER);
}

static bool
compute_str(const Call *call, Operand *result)
{
    RdfKind kind = operand_kind(&call->arguments[0]);

    return (kind == RDF_IRI || kind == RDF_LITERAL) &&
           operand_set_string(result, operand_text(&call->arguments[0]));
}

/* The first argument's term, if it is a literal. */
static const RdfTerm *
literal_argument(const Call *call)
{
    return operand_kind(&call->arguments[0]) == RDF_LITERAL ? &call->arguments[0].term : NULL;
}

static bool
compute_lang(const Call *call, Operand *result)
{
    const RdfTerm *literal = literal_argument(call);

    return literal != NULL && operand_set_string(result, literal->language);
}

static bool
compute_lang_dir(const Call *call, Operand *result)
{
    const RdfTerm *literal = literal_argument(call);

    return literal != NULL && operand_set_string(result, rdf_direction_name(literal->direction));
}

static bool
compute_has_lang(const Call *call, Operand *result)
{
    return operand_set_boolean(result, call->arguments[0].type == OPERAND_LANGUAGE_STRING);
}

static bool
compute_has_lang_dir(const Call *call, Operand *result)
{
    const RdfTerm *literal = literal_argument(call);

    return operand_set_boolean(result, literal != NULL && literal->direction != RDF_NO_DIRECTION);
}

static bool
compute_datatype(const Call *call, Operand *result)
{
    const RdfTerm *literal = literal_argument(call);

    return literal != NULL && operand_set_term(result, rdf_iri(rdf_datatype_iri(literal)));
}

static bool
compute_iri(const Call *call, Operand *result)
{
    const Operand *argument = &call->arguments[0];
    const char *base = call->expression->base_iri;

    if (argument->type == OPERAND_IRI)
    {
        *result = *argument;
        return true;
    }
    if (argument->type != OPERAND_STRING || !iri_has_legal_characters(argument->term.text))
        return false;

    RdfText iri = iri_resolve(rdf_text(base == NULL ? "" : base), argument->term.text);
    return iri_is_absolute(iri) && operand_set_term(result, rdf_iri(iri));
}

static bool
compute_bnode(const Call *call, Operand *result)
{
    Evaluator *evaluator = call->evaluator;

    if (call->count == 0)
        return operand_set_id(result, blank_node_new(evaluator->blank_nodes));
    if (call->arguments[0].type != OPERAND_STRING)
        return false;
    return operand_set_id(result,
                          blank_node_keyed(evaluator->blank_nodes, evaluator->solution_number,
                                           operand_id(call->graph, &call->arguments[0])));
}

static bool
compute_strdt(const Call *call, Operand *result)
{
    const Operand *arguments = call->arguments;

    if (arguments[0].type != OPERAND_STRING || arguments[1].type != OPERAND_IRI)
        return false;

    RdfTerm literal = rdf_typed_literal(arguments[0].term.text, arguments[1].term.text);
    return !rdf_datatype_has_language(literal.datatype) && operand_set_term(result, literal);
}

/* STRLANG and STRLANGDIR. */
static bool
compute_strlang(const Call *call, Operand *result)
{
    const Operand *arguments = call->arguments;

    for (int i = 0; i < call->count; i++)
        if (arguments[i].type != OPERAND_STRING)
            return false;

    bool has_direction = call->count == 3;
    RdfDirection direction =
        has_direction ? rdf_direction_from_name(arguments[2].term.text) : RDF_NO_DIRECTION;
    return has_direction == (direction != RDF_NO_DIRECTION) &&
           rdf_language_is_valid(arguments[1].term.text) &&
           operand_set_term(result, rdf_language_literal(arguments[0].term.text,
                                                         arguments[1].term.text, direction));
}

static bool
compute_uuid(const Call *call, Operand *result)
{
    Datum uuid = DirectFunctionCall1(gen_random_uuid, 0);
    const char *text = DatumGetCString(DirectFunctionCall1(uuid_out, uuid));

    if (call->variant == RDF_IRI)
        return operand_set_term(result, rdf_iri(rdf_text(psprintf("urn:uuid:%s", text))));
    return operand_set_string(result, rdf_text(text));
}

static bool
compute_triple(const Call *call, Operand *result)
{
    TermId parts[3];

    for (int i = 0; i < 3; i++)
        parts[i] = operand_id(call->graph, &call->arguments[i]);
    return operand_set_id(result, rdf_triple_id(call->graph, parts, MISSING_IS_LOCAL));
}

static bool
compute_triple_part(const Call *call, Operand *result)
{
    TermId parts[3];

    if (operand_kind(&call->arguments[0]) != RDF_TRIPLE)
        return false;
    rdf_triple_parts(call->graph, call->arguments[0].id, parts);
    return operand_set_id(result, parts[call->variant]);
}

const SparqlFunction term_functions[] = {
    {"BOUND", 1, 1, compute_bound, .flags = FUNCTION_LAZY},
    {"IF", 3, 3, compute_if, .flags = FUNCTION_LAZY},
    {"COALESCE", 0, ANY_ARGUMENT_COUNT, compute_coalesce, .flags = FUNCTION_LAZY},
    {"sameTerm", 2, 2, compute_same_term, .flags = FUNCTION_TAKES_IDS},
    {"isIRI", 1, 1, compute_is_kind, RDF_IRI, FUNCTION_TAKES_IDS},
    {"isURI", 1, 1, compute_is_kind, RDF_IRI, FUNCTION_TAKES_IDS},
    {"isBLANK", 1, 1, compute_is_kind, RDF_BLANK, FUNCTION_TAKES_IDS},
    {"isLITERAL", 1, 1, compute_is_kind, RDF_LITERAL, FUNCTION_TAKES_IDS},
    {"isTRIPLE", 1, 1, compute_is_kind, RDF_TRIPLE, FUNCTION_TAKES_IDS},
    {"isNUMERIC", 1, 1, compute_is_numeric},
    {"STR", 1, 1, compute_str},
    {"LANG", 1, 1, compute_lang},
    {"LANGDIR", 1, 1, compute_lang_dir},
    {"hasLANG", 1, 1, compute_has_lang},
    {"hasLANGDIR", 1, 1, compute_has_lang_dir},
    {"DATATYPE", 1, 1, compute_datatype},
    {"IRI", 1, 1, compute_iri},
    {"URI", 1, 1, compute_iri},
    {"BNODE", 0, 1, compute_bnode, .flags = FUNCTION_VOLATILE},
    {"STRDT", 2, 2, compute_strdt},
    {"STRLANG", 2, 2, compute_strlang},
    {"STRLANGDIR", 3, 3, compute_strlang},
    {"UUID", 0, 0, compute_uuid, RDF_IRI, FUNCTION_VOLATILE},
    {"STRUUID", 0, 0, compute_uuid, RDF_LITERAL, FUNCTION_VOLATILE},
    {"TRIPLE", 3, 3, compute_triple, .flags = FUNCTION_TAKES_IDS},
    {"SUBJECT", 1, 1, compute_triple_part, FACT_SUBJECT, FUNCTION_TAKES_IDS},
    {"PREDICATE", 1, 1, compute_triple_part, FACT_PREDICATE, FUNCTION_TAKES_IDS},
    {"OBJECT", 1, 1, compute_triple_part, FACT_OBJECT, FUNCTION_TAKES_IDS},
    {0},
};
