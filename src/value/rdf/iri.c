/* iri.c: splits IRI references and resolves them against a base. */
#include "graticule.h"

#include "value/rdf/iri.h"

/* Each part keeps its delimiter, so an absent part is empty and a whole is their concatenation. */
typedef struct IriParts
{
    RdfText scheme;
    RdfText authority;
    RdfText path;
    RdfText query;
    RdfText fragment;
} IriParts;

static int
scheme_length(RdfText reference)
{
    for (int i = 0; i < reference.length; i++)
    {
        char c = reference.data[i];

        if ((c | 0x20) >= 'a' && (c | 0x20) <= 'z')
            continue;
        if (i > 0 && c == ':')
            return i + 1;
        if (i == 0 || !((c >= '0' && c <= '9') || c == '+' || c == '-' || c == '.'))
            break;
    }
    return 0;
}

bool
iri_is_absolute(RdfText reference)
{
    return scheme_length(reference) > 0;
}

bool
iri_has_legal_characters(RdfText reference)
{
    for (int i = 0; i < reference.length; i++)
        if (!iri_allows_character((uint8) reference.data[i]))
            return false;
    return true;
}

/* Takes from rest its first skip bytes, and then all up to one of the delimiters. */
static RdfText
take_until(RdfText *rest, int skip, const char *delimiters)
{
    RdfText taken = {rest->data, skip};

    while (taken.length < rest->length && strchr(delimiters, rest->data[taken.length]) == NULL)
        taken.length++;
    *rest = rdf_text_after(*rest, taken.length);
    return taken;
}

static IriParts
split(RdfText reference)
{
    IriParts parts = {.scheme = {reference.data, scheme_length(reference)}};
    RdfText rest = rdf_text_after(reference, parts.scheme.length);

    if (rdf_text_starts_with(rest, RDF_TEXT("//")))
        parts.authority = take_until(&rest, 2, "/?#");
    parts.path = take_until(&rest, 0, "?#");
    parts.query = take_until(&rest, 0, "#");
    parts.fragment = rest;
    return parts;
}

static char *
append(char *end, RdfText text)
{
    if (text.length > 0)
        memcpy(end, text.data, text.length);
    return end + text.length;
}

/* Rewrites a path in place without its "." and ".." segments, and returns its new end. */
static char *
remove_dot_segments(char *path, char *end)
{
    RdfText rest = {path, (int) (end - path)};
    char *out = path;

    while (rest.length > 0)
    {
        RdfText segment = take_until(&rest, 1, "/");
        bool is_parent = rdf_text_equal(segment, RDF_TEXT("/.."));

        if (rdf_text_equal(segment, RDF_TEXT(".")) || rdf_text_equal(segment, RDF_TEXT("..")))
            rest = rdf_text_after(rest, Min(rest.length, 1));
        else if (is_parent || rdf_text_equal(segment, RDF_TEXT("/.")))
        {
            while (is_parent && out > path && *--out != '/')
                ;
            if (rest.length == 0)
                *out++ = '/';
        }
        else
        {
            memmove(out, segment.data, segment.length);
            out += segment.length;
        }
    }
    return out;
}

/* What a relative path is appended to. */
static RdfText
directory_of(const IriParts *base)
{
    RdfText directory = base->path;

    if (directory.length == 0 && base->authority.length > 0)
        return RDF_TEXT("/");
    while (directory.length > 0 && directory.data[directory.length - 1] != '/')
        directory.length--;
    return directory;
}

RdfText
iri_resolve(RdfText base, RdfText reference)
{
    if (base.length == 0 || iri_is_absolute(reference))
        return reference;
    rdf_check_text_length((int64) base.length + reference.length + 1);

    IriParts from = split(base);
    IriParts to = split(reference);
    bool has_authority = to.authority.length > 0;
    char *result = palloc(base.length + reference.length + 2);
    char *path = append(append(result, from.scheme), has_authority ? to.authority : from.authority);
    char *end = path;

    if (!has_authority && to.path.length == 0)
        end = append(append(end, from.path), to.query.length > 0 ? to.query : from.query);
    else
    {
        if (!has_authority && to.path.data[0] != '/')
            end = append(end, directory_of(&from));
        end = append(remove_dot_segments(path, append(end, to.path)), to.query);
    }
    end = append(end, to.fragment);
    *end = '\0';
    return (RdfText){result, (int) (end - result)};
}

RdfText
iri_from_argument(const char *argument, const char *argument_name)
{
    if (argument == NULL)
        return RDF_TEXT("");

    RdfText iri = rdf_text(argument);

    if (!iri_is_absolute(iri) || !iri_has_legal_characters(iri))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s \"%s\" is not an absolute IRI", argument_name,
             rdf_text_excerpt(iri));
    return iri;
}
