/* names.c: tells IRIs from prefixed and plain names, and expands the last two. */
#include "graticule.h"

#include "formats/query/names.h"
#include "formats/rdf/characters.h"
#include "store/model/view_iri.h"
#include "value/rdf/iri.h"

static const Prefix usual_prefixes[] = {
    {"rdf", RDF_NAMESPACE},
    {"rdfs", RDFS_NAMESPACE},
    {"xsd", XSD_NAMESPACE},
    {"geo", GEO_NAMESPACE},
    {"owl", "http://www.w3.org/2002/07/owl#"},
};

/* From the options, or else the graph's loads, or else the usual ones. NULL if there is none. */
static const char *
find_namespace(const RowNames *names, const char *prefix)
{
    const ValueMap *given = names->builder->options->prefixes;

    if (given != NULL && !value_is_null(map_member(given, prefix)))
        return value_to_cstring(map_member(given, prefix), NULL);

    List *loaded = graph_prefix_iris(names->load->graph, prefix);

    if (list_length(loaded) > 1)
        builder_fail(
            names->builder,
            "the prefix \"%s\" has stood for both <%s> and <%s>; choose in the option \"prefixes\"",
            prefix, (char *) linitial(loaded), (char *) lsecond(loaded));
    if (loaded != NIL)
        return linitial(loaded);
    for (size_t i = 0; i < lengthof(usual_prefixes); i++)
        if (strcmp(usual_prefixes[i].name, prefix) == 0)
            return usual_prefixes[i].iri;
    return NULL;
}

static RdfText
namespace_of(RowNames *names, RdfText prefix)
{
    if (text_map_find(names->namespaces, prefix) == NULL)
    {
        const char *iri = find_namespace(names, rdf_text_copy(prefix).data);

        if (iri == NULL)
            builder_fail(names->builder,
                         "unknown prefix \"%s\"; give it in the option \"prefixes\", or put an IRI "
                         "between < and >",
                         rdf_text_excerpt(prefix));
        text_map_put(names->namespaces, prefix, rdf_text(iri));
        rdf_load_prefix(names->load, prefix, rdf_text(iri));
    }
    return *text_map_find(names->namespaces, prefix);
}

static RdfTerm
checked_iri(const RowNames *names, RdfText iri)
{
    if (!iri_is_absolute(iri) || !iri_has_legal_characters(iri))
        builder_fail(names->builder, "<%s> is not a valid IRI", rdf_text_excerpt(iri));
    return rdf_iri(iri);
}

/* The name is data, so what would mean something in an IRI is escaped. */
static RdfTerm
in_namespace(const RowNames *names, RdfText space, RdfText name)
{
    StringInfo iri = makeStringInfo();

    text_append(iri, space.data, space.length);
    for (int i = 0; i < name.length; i++)
    {
        uint8 byte = name.data[i];

        if (!iri_allows_character(byte) || strchr("%#?[]\x7F", byte) != NULL)
            appendStringInfo(iri, "%%%02X", byte);
        else
            appendStringInfoCharMacro(iri, (char) byte);
    }
    return checked_iri(names, (RdfText){iri->data, iri->len});
}

static bool
is_written_in_full(RdfText prefix, RdfText rest)
{
    return rdf_text_starts_with(rest, RDF_TEXT("//")) || rdf_text_equal(prefix, RDF_TEXT("urn")) ||
           rdf_text_equal(prefix, RDF_TEXT("mailto"));
}

RdfTerm
row_name_read(RowNames *names, Value name, NameKind kind)
{
    static const char *const spaces[] = {
        VIEW_NAMESPACE "vertex:", VIEW_NAMESPACE "edge:", VIEW_NAMESPACE "name:"};

    if (!value_is_integer(name) && name.type != VALUE_STRING && name.type != VALUE_UUID)
        builder_fail(names->builder, "a name must be an integer, a string or a UUID, not %s",
                     value_type_name(name.type));
    name = value_to_string(name, NULL);

    RdfText text = {name.string, (int) name.length};
    const char *colon = memchr(text.data, ':', text.length);
    RdfText prefix = {text.data, colon != NULL ? (int) (colon - text.data) : 0};
    RdfText base = names->load->base_iri;

    if (text.length == 0)
        builder_fail(names->builder, "a name cannot be empty");
    if (text.data[0] == '<' && text.data[text.length - 1] == '>')
        return checked_iri(names, (RdfText){text.data + 1, text.length - 2});
    if (colon == NULL)
        return in_namespace(names, base.length > 0 ? base : rdf_text(spaces[kind]), text);

    RdfText rest = rdf_text_after(text, prefix.length + 1);

    if (is_written_in_full(prefix, rest))
        return checked_iri(names, text);
    if (kind == NAME_OF_KEY || !rdf_text_equal(prefix, RDF_TEXT("_")))
        return in_namespace(names, namespace_of(names, prefix), rest);
    if (!is_name(rest, is_name_start) || rest.data[rest.length - 1] == '.')
        builder_fail(names->builder, "\"%s\" is not the label of a blank node",
                     rdf_text_excerpt(text));
    return rdf_blank(rest);
}
