/* syntax.c: the table of keywords. */
#include "graticule.h"

#include "formats/jsonld/syntax.h"
#include "formats/rdf/characters.h"

Keyword
keyword_of(RdfText text)
{
    /* In the order of their bits. */
    static const char *const names[] = {
        "@id",   "@type",    "@value",  "@language",  "@graph",     "@list",
        "@set",  "@context", "@index",  "@reverse",   "@direction", "@included",
        "@nest", "@none",    "@json",   "@container", "@prefix",    "@protected",
        "@base", "@vocab",   "@import", "@propagate", "@version",
    };

    if (text.length < 3 || text.data[0] != '@')
        return NO_KEYWORD;
    for (size_t i = 0; i < lengthof(names); i++)
        if (names[i][1] == text.data[1] && rdf_text_equal(text, rdf_text(names[i])))
            return 1 << i;
    return NO_KEYWORD;
}

bool
looks_like_keyword(RdfText text)
{
    if (text.length < 2 || text.data[0] != '@')
        return false;
    for (int i = 1; i < text.length; i++)
        if (!is_ascii_letter(text.data[i]))
            return false;
    return true;
}

bool
is_well_formed_iri(RdfText text)
{
    if (text_is_null(text) || !iri_is_absolute(text) || !iri_has_legal_characters(text))
        return false;

    const char *hash = memchr(text.data, '#', text.length);

    return hash == NULL || memchr(hash + 1, '#', text.data + text.length - hash - 1) == NULL;
}
