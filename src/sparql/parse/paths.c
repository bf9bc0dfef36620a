/* paths.c: parses property paths. */
#include "graticule.h"

#include "sparql/parse/parser.h"

#define MAX_PATH_LINKS 10000

static PropertyPath *parse_alternatives(Parser *parser, int *links);

static PropertyPath *
make_path(PathKind kind, List *parts)
{
    PropertyPath *path = palloc(sizeof(PropertyPath));

    *path = (PropertyPath){.kind = kind, .parts = parts};
    return path;
}

static PropertyPath *
combine(PathKind kind, List *parts)
{
    return list_length(parts) == 1 ? linitial(parts) : make_path(kind, parts);
}

static void
count_link(int *links)
{
    if (++*links > MAX_PATH_LINKS)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "property path has more than the limit of %d steps",
             MAX_PATH_LINKS);
}

static PropertyPath *
parse_link(Parser *parser, int *links)
{
    PropertyPath *link = make_path(PATH_LINK, NIL);

    count_link(links);
    link->iri = parse_predicate(parser);
    return link;
}

static PropertyPath *
parse_negated_set(Parser *parser, int *links)
{
    bool several = parser_accept(parser, RDF_TOKEN_OPEN_PARENTHESIS);
    List *forward = NIL;
    List *backward = NIL;

    if (!several || !parser_at(parser, RDF_TOKEN_CLOSE_PARENTHESIS))
        do
        {
            List **side = parser_accept(parser, RDF_TOKEN_CARET) ? &backward : &forward;

            *side = lappend(*side, parse_link(parser, links));
        } while (several && parser_accept(parser, RDF_TOKEN_BAR));
    if (several)
        parser_expect(parser, RDF_TOKEN_CLOSE_PARENTHESIS);

    List *sides = NIL;

    if (forward != NIL || backward == NIL)
        sides = lappend(sides, make_path(PATH_NEGATED, forward));
    if (backward != NIL)
        sides =
            lappend(sides, make_path(PATH_INVERSE, list_make1(make_path(PATH_NEGATED, backward))));
    if (forward == NIL && backward == NIL)
        count_link(links);
    return combine(PATH_ALTERNATIVE, sides);
}

static PropertyPath *
parse_element(Parser *parser, int *links)
{
    bool inverse = parser_accept(parser, RDF_TOKEN_CARET);
    PropertyPath *path;

    if (parser_accept(parser, RDF_TOKEN_NOT))
        path = parse_negated_set(parser, links);
    else if (parser_accept(parser, RDF_TOKEN_OPEN_PARENTHESIS))
    {
        path = parse_alternatives(parser, links);
        parser_expect(parser, RDF_TOKEN_CLOSE_PARENTHESIS);
    }
    else
        path = parse_link(parser, links);

    if (parser_accept(parser, RDF_TOKEN_QUESTION))
        path = make_path(PATH_ZERO_OR_ONE, list_make1(path));
    else if (parser_accept(parser, RDF_TOKEN_STAR))
        path = make_path(PATH_ZERO_OR_MORE, list_make1(path));
    else if (parser_accept(parser, RDF_TOKEN_PLUS))
        path = make_path(PATH_ONE_OR_MORE, list_make1(path));
    return inverse ? make_path(PATH_INVERSE, list_make1(path)) : path;
}

static PropertyPath *
parse_alternatives(Parser *parser, int *links)
{
    List *alternatives = NIL;

    parser_descend(parser);
    do
    {
        List *steps = NIL;

        do
            steps = lappend(steps, parse_element(parser, links));
        while (parser_accept(parser, RDF_TOKEN_SLASH));
        alternatives = lappend(alternatives, combine(PATH_SEQUENCE, steps));
    } while (parser_accept(parser, RDF_TOKEN_BAR));
    parser_ascend(parser);
    return combine(PATH_ALTERNATIVE, alternatives);
}

PropertyPath *
parse_path(Parser *parser)
{
    int links = 0;

    return parse_alternatives(parser, &links);
}
