/* parameters.c: reads the terms that the argument params binds to variables. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/params.h"
#include "base/spelling.h"
#include "formats/rdf/characters.h"
#include "sparql/parameters.h"
#include "sparql/parse/parse.h"
#include "sparql/plain.h"
#include "store/model/rdf_terms.h"
#include "value/id_set.h"
#include "value/rdf/iri.h"
#include "value/scalar/decimal.h"

static RdfTerm term_from_json(const char *name, const JsonbValue *value, int depth);

static _Noreturn void
refuse(const char *name, const char *problem)
{
    fail(ERRCODE_INVALID_PARAMETER_VALUE, "parameter \"%s\" %s", rdf_text_excerpt(rdf_text(name)),
         problem);
}

static bool
is_object(const JsonbValue *value)
{
    return value != NULL && value->type == jbvBinary &&
           JsonContainerIsObject(value->val.binary.data);
}

static const JsonbValue *
member(const JsonbValue *object, const char *key)
{
    return getKeyJsonValueFromContainer(object->val.binary.data, key, strlen(key), NULL);
}

/* The data is NULL if there is no such member. */
static RdfText
text_member(const char *name, const JsonbValue *object, const char *key)
{
    const JsonbValue *value = member(object, key);

    if (value == NULL)
        return (RdfText){NULL, 0};
    if (value->type != jbvString)
        refuse(name, psprintf("needs a string as its \"%s\"", key));
    return (RdfText){value->val.string.val, value->val.string.len};
}

static RdfText
checked_iri(const char *name, RdfText iri)
{
    if (!iri_is_absolute(iri) || !iri_has_legal_characters(iri))
        refuse(name, psprintf("has \"%s\", which is not an absolute IRI", rdf_text_excerpt(iri)));
    return iri;
}

static RdfTerm
literal_from_json(const char *name, const JsonbValue *object, RdfText spelling)
{
    RdfText language = text_member(name, object, "xml:lang");
    RdfText direction = text_member(name, object, "its:dir");
    RdfText datatype = text_member(name, object, "datatype");

    if (direction.data != NULL &&
        (language.data == NULL || rdf_direction_from_name(direction) == RDF_NO_DIRECTION))
        refuse(name, "needs \"ltr\" or \"rtl\" as its direction, and a language with it");
    if (language.data != NULL && !rdf_language_is_valid(language))
        refuse(name, "has a malformed language tag");
    if (datatype.data != NULL &&
        rdf_datatype_has_language(rdf_datatype_from_iri(datatype)) != (language.data != NULL))
        refuse(name, "has a datatype and a language that do not go together");
    if (language.data != NULL)
        return rdf_language_literal(spelling, language, rdf_direction_from_name(direction));
    if (datatype.data != NULL)
        return rdf_typed_literal(spelling, checked_iri(name, datatype));
    return rdf_literal(spelling, XSD_STRING);
}

static RdfTerm
triple_from_json(const char *name, const JsonbValue *object, int depth)
{
    static const char *const keys[] = {"subject", "predicate", "object"};
    RdfTerm *parts = palloc(3 * sizeof(RdfTerm));

    if (depth >= RDF_MAX_TRIPLE_DEPTH)
        fail(ERRCODE_STATEMENT_TOO_COMPLEX, "triple terms nest deeper than the limit of %d levels",
             RDF_MAX_TRIPLE_DEPTH);
    for (int i = 0; i < 3; i++)
    {
        if (!is_object(object) || member(object, keys[i]) == NULL)
            refuse(name, psprintf("is a triple term with no %s", keys[i]));
        parts[i] = term_from_json(name, member(object, keys[i]), depth + 1);
    }
    if (parts[0].kind > RDF_IRI || parts[1].kind != RDF_IRI)
        refuse(name, "is a triple term that RDF does not allow");
    return rdf_triple(parts);
}

static RdfTerm
term_from_object(const char *name, const JsonbValue *object, int depth)
{
    RdfText type = text_member(name, object, "type");

    if (rdf_text_equal(type, RDF_TEXT("triple")))
        return triple_from_json(name, member(object, "value"), depth);

    RdfText value = text_member(name, object, "value");

    if (value.data == NULL)
        refuse(name, "needs a \"type\" and a \"value\"");
    rdf_check_text_length(value.length);
    if (rdf_text_equal(type, RDF_TEXT("uri")))
        return rdf_iri(checked_iri(name, value));
    if (rdf_text_equal(type, RDF_TEXT("literal")) ||
        rdf_text_equal(type, RDF_TEXT("typed-literal")))
        return literal_from_json(name, object, value);
    if (!rdf_text_equal(type, RDF_TEXT("bnode")))
        refuse(name, "needs \"uri\", \"literal\", \"bnode\" or \"triple\" as its \"type\"");

    /* Writers trust a label to be one that every syntax can spell. */
    if (!is_name(value, is_name_start) || value.data[value.length - 1] == '.')
        refuse(name, "is not the label of a blank node");
    return rdf_blank(value);
}

static RdfTerm
term_from_json(const char *name, const JsonbValue *value, int depth)
{
    if (value->type == jbvString)
        return rdf_literal((RdfText){value->val.string.val, value->val.string.len}, XSD_STRING);
    if (value->type == jbvBool)
        return rdf_literal(rdf_text(value->val.boolean ? "true" : "false"), XSD_BOOLEAN);
    if (value->type == jbvNumeric)
        return rdf_literal(rdf_text(decimal_to_cstring(value->val.numeric)),
                           decimal_scale(value->val.numeric) > 0 ? XSD_DECIMAL : XSD_INTEGER);
    if (!is_object(value))
        refuse(name, "must be a string, a number, a boolean or an object that spells a term, or "
                     "an array of those");
    return term_from_object(name, value, depth);
}

static List *
terms_from_array(const char *name, JsonbContainer *array)
{
    JsonbIterator *items = JsonbIteratorInit(array);
    List *terms = NIL;
    JsonbValue item;

    for (JsonbIteratorToken token; (token = JsonbIteratorNext(&items, &item, true)) != WJB_DONE;)
    {
        query_tick();
        if (token != WJB_ELEM || item.type == jbvNull)
            continue;

        RdfTerm *term = palloc(sizeof(RdfTerm));

        *term = term_from_json(name, &item, 0);
        terms = lappend(terms, term);
    }
    return terms;
}

static int
compare_with_parameter(const void *name, const void *cell)
{
    return plain_compare_keys(name, ((const Parameter *) lfirst((const ListCell *) cell))->name);
}

/* The list keeps the order of jsonb's keys. */
static const ListCell *
find_cell(const List *parameters, const char *name)
{
    if (parameters == NIL || name == NULL)
        return NULL;
    return bsearch(name, list_head(parameters), list_length(parameters), sizeof(ListCell),
                   compare_with_parameter);
}

const Parameter *
parameters_find(const List *parameters, const char *name)
{
    const ListCell *cell = find_cell(parameters, name);

    return cell == NULL ? NULL : lfirst(cell);
}

static List *
variable_names(const Request *request)
{
    List *names = request->query != NULL ? request->query->variable_names : NIL;
    ListCell *cell;

    foreach (cell, request->updates)
        if (((const Update *) lfirst(cell))->where != NULL)
            names = list_concat(names, ((const Update *) lfirst(cell))->where->variable_names);
    return names;
}

/* A misspelt name would leave its variable free to match everything. */
static void
require_all_used(const List *parameters, const List *names)
{
    Bitmapset *unused = bms_add_range(NULL, 0, list_length(parameters) - 1);
    ListCell *cell;

    foreach (cell, names)
    {
        const ListCell *found = find_cell(parameters, lfirst(cell));

        query_tick();
        if (found != NULL)
            unused = bms_del_member(unused, list_cell_number(parameters, found));
    }
    if (bms_is_empty(unused))
        return;

    const Parameter *first = list_nth(parameters, bms_next_member(unused, -1));
    Spelling spelling = spelling_start(first->name);

    foreach (cell, names)
        if (lfirst(cell) != NULL)
            spelling_consider(&spelling, lfirst(cell));
    ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                    errmsg("parameter \"%s\" is not a variable of the SPARQL text",
                           rdf_text_excerpt(rdf_text(first->name))),
                    errhint_spelling(&spelling)));
}

List *
parameters_from_json(Jsonb *json, const Request *request)
{
    List *parameters = NIL;
    ListCell *cell;

    foreach (cell, params_members(json))
    {
        const JsonbPair *given = lfirst(cell);
        Parameter *parameter = palloc(sizeof(Parameter));

        query_tick();
        parameter->name = pnstrdup(given->key.val.string.val, given->key.val.string.len);
        if (parameter->name[0] == '?' || parameter->name[0] == '$')
            refuse(parameter->name, "must be named without \"?\" or \"$\"");
        parameter->is_null = given->value.type == jbvNull;
        parameter->is_array =
            given->value.type == jbvBinary && JsonContainerIsArray(given->value.val.binary.data);
        if (parameter->is_array)
            parameter->items = terms_from_array(parameter->name, given->value.val.binary.data);
        else if (!parameter->is_null)
            parameter->term = term_from_json(parameter->name, &given->value, 0);
        parameters = lappend(parameters, parameter);
    }
    if (parameters != NIL)
        require_all_used(parameters, variable_names(request));
    return parameters;
}

/* A subquery and the query around it may both take the terms, and would multiply any repeats. */
static List *
distinct_rows(const List *terms, Graph *graph)
{
    IdSet seen = id_set_make(CurrentMemoryContext);
    const RdfTerm **rows = palloc(list_length(terms) * sizeof(RdfTerm *));
    List *distinct = NIL;

    for (int i = 0; i < list_length(terms); i++)
    {
        query_tick();
        rows[i] = list_nth(terms, i);
        if (id_set_add(&seen, rdf_term_id(graph, rows[i], MISSING_IS_LOCAL)))
            distinct = lappend(distinct, &rows[i]);
    }
    return distinct;
}

List *
parameters_as_values(const List *parameters, Graph *graph)
{
    List *values = NIL;
    ListCell *cell;

    foreach (cell, parameters)
    {
        const Parameter *parameter = lfirst(cell);

        if (!parameter->is_array)
            continue;

        GivenValues *given = palloc(sizeof(GivenValues));

        *given = (GivenValues){parameter->name, distinct_rows(parameter->items, graph)};
        values = lappend(values, given);
    }
    return values;
}
