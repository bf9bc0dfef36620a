/* term_text.c: the escapes of N-Triples and the abbreviations of Turtle. */
#include "graticule.h"

#include "formats/rdf/characters.h"
#include "formats/rdf/term_text.h"
#include "value/scalar/real.h"

typedef struct Style
{
    bool abbreviates;
    TextMap *namespaces;
} Style;

static void
append_string(StringInfo out, RdfText text)
{
    static const char letters[256] = {
        ['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n',  ['\f'] = 'f',
        ['\r'] = 'r', ['"'] = '"',  ['\\'] = '\\',
    };
    const uint8 *bytes = (const uint8 *) text.data;
    int written = 0;

    rdf_append(out, RDF_TEXT("\""));
    for (int i = 0; i < text.length; i++)
    {
        uint8 c = bytes[i];
        bool is_noncharacter =
            c == 0xEF && i + 2 < text.length && bytes[i + 1] == 0xBF && bytes[i + 2] >= 0xBE;
        char escape[sizeof("\\uFFFF")] = {'\\', letters[c]};

        if (c >= ' ' && c != 0x7F && !letters[c] && !is_noncharacter)
            continue;
        CHECK_FOR_INTERRUPTS();
        rdf_append(out, (RdfText){text.data + written, i - written});
        if (is_noncharacter)
            i += 2;
        if (!letters[c])
            snprintf(escape, sizeof(escape), "\\u%04X",
                     is_noncharacter ? 0xFFC0 | (bytes[i] & 0x3F) : c);
        rdf_append(out, rdf_text(escape));
        written = i + 1;
    }
    rdf_append(out, rdf_text_after(text, written));
    rdf_append(out, RDF_TEXT("\""));
}

/* Tries the namespace that ends at the IRI's last delimiter. */
static bool
append_prefixed_name(StringInfo out, RdfText iri, TextMap *namespaces)
{
    RdfText stem = iri;

    while (stem.length > 0 && strchr("/#:", iri.data[stem.length - 1]) == NULL)
        stem.length--;

    const RdfText *prefix = text_map_find(namespaces, stem);
    RdfText local = rdf_text_after(iri, stem.length);
    if (prefix == NULL ||
        (local.length > 0 && (!is_name(local, is_name_start) || iri.data[iri.length - 1] == '.')))
        return false;
    rdf_append(out, *prefix);
    rdf_append(out, RDF_TEXT(":"));
    rdf_append(out, local);
    return true;
}

static void
append_iri(StringInfo out, RdfText iri, Style style)
{
    if (style.namespaces != NULL && append_prefixed_name(out, iri, style.namespaces))
        return;
    rdf_append(out, RDF_TEXT("<"));
    rdf_append(out, iri);
    rdf_append(out, RDF_TEXT(">"));
}

/* Whether Turtle reads the spelling, without quotes, as a literal of the same datatype. */
static bool
can_be_bare(const RdfTerm *literal)
{
    RdfText text = literal->text;

    if (literal->datatype == XSD_BOOLEAN)
        return rdf_text_equal(text, RDF_TEXT("true")) || rdf_text_equal(text, RDF_TEXT("false"));
    if (literal->datatype != XSD_INTEGER && literal->datatype != XSD_DECIMAL &&
        literal->datatype != XSD_DOUBLE)
        return false;
    if (!real_syntax_is_valid(text.data, text.length) || text.data[text.length - 1] == '.')
        return false;
    if (memchr(text.data, 'e', text.length) || memchr(text.data, 'E', text.length))
        return literal->datatype == XSD_DOUBLE;
    return literal->datatype == (memchr(text.data, '.', text.length) ? XSD_DECIMAL : XSD_INTEGER);
}

static void
append_literal(StringInfo out, const RdfTerm *literal, Style style)
{
    if (style.abbreviates && can_be_bare(literal))
    {
        rdf_append(out, literal->text);
        return;
    }
    append_string(out, literal->text);
    if (rdf_datatype_has_language(literal->datatype))
    {
        rdf_append(out, RDF_TEXT("@"));
        rdf_append(out, literal->language);
        rdf_append(out, literal->direction ? RDF_TEXT("--") : RDF_TEXT(""));
        rdf_append(out, rdf_direction_name(literal->direction));
    }
    else if (literal->datatype != XSD_STRING)
    {
        rdf_append(out, RDF_TEXT("^^"));
        append_iri(out, rdf_datatype_iri(literal), style);
    }
}

static void
append_term(StringInfo out, const RdfTerm *term, Style style)
{
    switch (term->kind)
    {
        case RDF_IRI:
            append_iri(out, term->text, style);
            break;
        case RDF_BLANK:
            rdf_append(out, RDF_TEXT("_:"));
            rdf_append(out, term->text);
            break;
        case RDF_LITERAL:
            append_literal(out, term, style);
            break;
        case RDF_TRIPLE:
            check_stack_depth();
            rdf_append(out, RDF_TEXT("<<( "));
            for (int i = 0; i < 3; i++)
            {
                append_term(out, &term->parts[i], style);
                rdf_append(out, RDF_TEXT(" "));
            }
            rdf_append(out, RDF_TEXT(")>>"));
    }
}

void
ntriples_append_term(StringInfo out, const RdfTerm *term)
{
    append_term(out, term, (Style){0});
}

void
turtle_append_term(StringInfo out, const RdfTerm *term, TextMap *namespaces)
{
    append_term(out, term, (Style){true, namespaces});
}
