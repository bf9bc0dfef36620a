/* xml_entities.c: follows the entity references in XML text as it was written. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "formats/xml_entities.h"

TextMap *
xml_entities_create(void)
{
    static const char *const predefined[] = {"amp", "lt", "gt", "apos", "quot"};
    TextMap *entities = text_map_create();

    for (size_t i = 0; i < lengthof(predefined); i++)
        text_map_put(entities, rdf_text(predefined[i]), RDF_TEXT(""));
    return entities;
}

/* An entity's text is forgotten once it is followed, so that none is followed twice. */
static char *
follow_reference(TextMap *entities, RdfText name)
{
    const RdfText *found = text_map_find(entities, name);

    if (found == NULL)
        return rdf_text_excerpt(name);
    if (found->length == 0)
        return NULL;

    RdfText text = rdf_text_copy(*found);

    text_map_put(entities, name, RDF_TEXT(""));
    return xml_unknown_entity(entities, text);
}

char *
xml_unknown_entity(TextMap *entities, RdfText text)
{
    const char *end = text.data + text.length;
    const char *next = text.data;
    char *unknown = NULL;

    check_stack_depth();
    while (unknown == NULL && (next = memchr(next, '&', end - next)) != NULL)
    {
        const char *name = next + 1;

        query_tick();
        if ((next = memchr(name, ';', end - name)) == NULL)
            break;
        if (*name != '#')
            unknown = follow_reference(entities, (RdfText){name, (int) (next - name)});
    }
    return unknown;
}
