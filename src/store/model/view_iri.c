/* view_iri.c: spells and reads the IRIs of a property graph's elements, labels and keys. */
#include "graticule.h"

#include "utils/builtins.h"

#include "store/model/elements.h"
#include "store/model/view_iri.h"
#include "store/state.h"

static const Prefix namespaces[] = {
    [TAG_VERTEX] = {"v", VIEW_NAMESPACE "vertex:"},
    [TAG_EDGE] = {"e", VIEW_NAMESPACE "edge:"},
    [TAG_PROPERTY] = {"p", VIEW_NAMESPACE "property:"},
    [TAG_VERTEX_LABEL] = {"", VIEW_NAMESPACE "name:"},
};

static const TermTag kinds[] = {TAG_VERTEX_LABEL, TAG_VERTEX, TAG_EDGE, TAG_PROPERTY};

List *
view_prefixes(void)
{
    List *prefixes = NIL;

    for (size_t i = 0; i < lengthof(kinds); i++)
        prefixes = lappend(prefixes, (void *) &namespaces[kinds[i]]);
    return prefixes;
}

static bool
needs_escape(uint8 byte)
{
    return byte <= ' ' || byte == 0x7F || strchr("<>\"{}|^`\\%#[]", byte) != NULL;
}

static TermBytes
view_iri_text(Graph *graph, TermId id)
{
    TermId target = view_iri_target(id);
    TermTag tag = term_tag(target);
    bool named_element = tag >= TAG_NAMED_VERTEX && tag <= TAG_NAMED_PROPERTY;
    StringInfo iri = &graph->view_iri;
    char digits[MAXINT8LEN];
    TermBytes name = term_in_dictionary(target)
                         ? dictionary_peek(graph, target)
                         : (TermBytes){digits, pg_ulltoa_n(term_payload(target), digits)};

    if (iri->data == NULL)
    {
        MemoryContext caller = MemoryContextSwitchTo(graph->context);

        initStringInfo(iri);
        MemoryContextSwitchTo(caller);
    }
    resetStringInfo(iri);
    appendStringInfoString(
        iri, namespaces[named_element ? tag - TAG_NAMED_VERTEX + TAG_VERTEX : tag].iri);
    for (int i = 0; i < name.length; i++)
        if (needs_escape(name.data[i]))
            appendStringInfo(iri, "%%%02X", (uint8) name.data[i]);
        else
            appendStringInfoCharMacro(iri, name.data[i]);
    return (TermBytes){iri->data, iri->len};
}

static int
hex_digit(char character)
{
    static const char digits[] = "0123456789ABCDEF";
    const char *found = character != '\0' ? strchr(digits, character) : NULL;

    return found != NULL ? found - digits : -1;
}

/* False unless view_iri_text would spell the name just so: another spelling is another IRI. */
static bool
unescape(const char *text, Size length, StringInfo name)
{
    for (Size i = 0; i < length; i++)
    {
        uint8 byte = text[i];
        bool escaped = byte == '%' && i + 2 < length && hex_digit(text[i + 1]) >= 0 &&
                       hex_digit(text[i + 2]) >= 0;

        if (escaped)
        {
            byte = hex_digit(text[i + 1]) * 16 + hex_digit(text[i + 2]);
            i += 2;
        }
        if (needs_escape(byte) != escaped)
            return false;
        appendStringInfoCharMacro(name, byte);
    }
    return true;
}

static TermId
find_target(Graph *graph, TermTag kind, const char *text, Size length)
{
    TermId target = TERM_NONE;
    StringInfoData name;

    initStringInfo(&name);
    if (unescape(text, length, &name))
        target = kind == TAG_VERTEX_LABEL ? name_find(graph, kind, name.data, name.len)
                                          : element_term_find(graph, kind, name.data, name.len);
    pfree(name.data);
    return target;
}

static TermId
view_iri_find(Graph *graph, const char *iri, Size length)
{
    for (size_t i = 0; i < lengthof(kinds); i++)
    {
        Size start = strlen(namespaces[kinds[i]].iri);

        if (length < start || memcmp(iri, namespaces[kinds[i]].iri, start) != 0)
            continue;

        TermId target = find_target(graph, kinds[i], iri + start, length - start);

        return target != TERM_NONE ? view_iri_of(target) : TERM_NONE;
    }
    return TERM_NONE;
}

static bool
try_view_iri_text(Graph *graph, TermId id, TermBytes *text)
{
    if (view_iri_target(id) == TERM_NONE)
        return false;
    *text = view_iri_text(graph, id);
    return true;
}

const ComputedIris view_iris = {view_iri_find, try_view_iri_text};
