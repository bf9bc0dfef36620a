/* xml_literal.c: declares each namespace where it is first used, and sorts attributes. */
#include "graticule.h"

#include "nodes/pg_list.h"

#include "formats/rdf/xml_literal.h"
#include "value/rdf/text_map.h"

/* What a prefix meant before an open element declared it. */
typedef struct Shadowed
{
    int depth;
    RdfText prefix;
    RdfText uri;
} Shadowed;

struct XmlLiteral
{
    StringInfo out;
    int depth;
    TextMap *declared;
    List *shadowed;
};

XmlLiteral *
xml_literal_create(StringInfo out)
{
    XmlLiteral *literal = palloc(sizeof(XmlLiteral));

    *literal = (XmlLiteral){.out = out, .declared = text_map_create()};
    return literal;
}

int
xml_literal_depth(const XmlLiteral *literal)
{
    return literal->depth;
}

/* Canonical XML prescribes its own references, which differ between text and attributes. */
static void
append_escaped(StringInfo out, RdfText text, bool in_attribute)
{
    static const char *const references[2][256] = {
        {['&'] = "&amp;", ['<'] = "&lt;", ['\r'] = "&#xD;", ['>'] = "&gt;"},
        {['&'] = "&amp;",
         ['<'] = "&lt;",
         ['\r'] = "&#xD;",
         ['"'] = "&quot;",
         ['\t'] = "&#x9;",
         ['\n'] = "&#xA;"},
    };

    for (int i = 0; i < text.length; i++)
    {
        const char *reference = references[in_attribute][(uint8) text.data[i]];

        if (reference != NULL)
            appendStringInfoString(out, reference);
        else
            appendStringInfoCharMacro(out, text.data[i]);
    }
    rdf_check_text_length(out->len);
}

static void
append_name(StringInfo out, const char *before, const char *prefix, const char *local)
{
    appendStringInfo(out, "%s%s%s%s", before, prefix, *prefix && *local ? ":" : "", local);
    rdf_check_text_length(out->len);
}

static void
append_attribute(StringInfo out, const char *prefix, const char *local, const char *value)
{
    append_name(out, " ", prefix, local);
    appendStringInfoString(out, "=\"");
    append_escaped(out, rdf_text(value), true);
    appendStringInfoChar(out, '"');
}

static void
declare(XmlLiteral *literal, XmlName name)
{
    const RdfText *declared = text_map_find(literal->declared, rdf_text(name.prefix));
    RdfText current = declared != NULL ? *declared : RDF_TEXT("");

    if (strcmp(name.prefix, "xml") == 0 || rdf_text_equal(current, rdf_text(name.uri)))
        return;

    Shadowed *shadowed = palloc(sizeof(Shadowed));
    *shadowed =
        (Shadowed){literal->depth, rdf_text_copy(rdf_text(name.prefix)), rdf_text_copy(current)};
    literal->shadowed = lappend(literal->shadowed, shadowed);
    text_map_put(literal->declared, shadowed->prefix, rdf_text(name.uri));
    append_attribute(literal->out, "xmlns", name.prefix, name.uri);
}

static int
compare_prefixes(const void *a, const void *b)
{
    return strcmp(((const XmlAttribute *) a)->name.prefix, ((const XmlAttribute *) b)->name.prefix);
}

static int
compare_names(const void *a, const void *b)
{
    const XmlName *left = &((const XmlAttribute *) a)->name;
    const XmlName *right = &((const XmlAttribute *) b)->name;
    int order = strcmp(left->uri, right->uri);

    return order != 0 ? order : strcmp(left->local, right->local);
}

void
xml_literal_start(XmlLiteral *literal, XmlName name, const XmlAttribute *attributes, int count)
{
    XmlAttribute *sorted = palloc_extended((count + 1) * sizeof(XmlAttribute), MCXT_ALLOC_HUGE);

    literal->depth++;
    append_name(literal->out, "<", name.prefix, name.local);

    /* The element sorts in with its attributes, though only it can use the default namespace. */
    memcpy(sorted, attributes, count * sizeof(XmlAttribute));
    sorted[count] = (XmlAttribute){name, NULL};
    qsort(sorted, count + 1, sizeof(XmlAttribute), compare_prefixes);
    for (int i = 0; i <= count; i++)
        if (sorted[i].value == NULL || *sorted[i].name.prefix != '\0')
            declare(literal, sorted[i].name);

    qsort(sorted, count + 1, sizeof(XmlAttribute), compare_names);
    for (int i = 0; i <= count; i++)
        if (sorted[i].value != NULL)
            append_attribute(literal->out, sorted[i].name.prefix, sorted[i].name.local,
                             sorted[i].value);
    appendStringInfoChar(literal->out, '>');
    pfree(sorted);
}

void
xml_literal_end(XmlLiteral *literal, XmlName name)
{
    append_name(literal->out, "</", name.prefix, name.local);
    appendStringInfoChar(literal->out, '>');
    while (literal->shadowed != NIL)
    {
        Shadowed *shadowed = llast(literal->shadowed);

        if (shadowed->depth < literal->depth)
            break;
        text_map_put(literal->declared, shadowed->prefix, shadowed->uri);
        literal->shadowed = list_delete_last(literal->shadowed);
    }
    literal->depth--;
}

void
xml_literal_text(XmlLiteral *literal, const char *text, int length)
{
    append_escaped(literal->out, (RdfText){text, length}, false);
}
