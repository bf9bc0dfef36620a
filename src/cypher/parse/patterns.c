/* patterns.c: parses path patterns, into nodes with segments between them. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "cypher/parse/grammar.h"

static ElementPattern *
make_element(const Parser *parser)
{
    ElementPattern *element = palloc(sizeof(ElementPattern));

    query_tick();
    *element = (ElementPattern){.span = peek(parser, 0)->span, .variable = NO_VARIABLE};
    return element;
}

static bool
ends_name(const Parser *parser, int ahead)
{
    return is_at(parser, ahead, ")") || is_at(parser, ahead, "]") || is_at(parser, ahead, ":") ||
           is_at(parser, ahead, "{") || is_at(parser, ahead, "*");
}

static void
parse_name_and_labels(Parser *parser, ElementPattern *element)
{
    bool is_keyword =
        (is_at(parser, 0, "WHERE") || is_at(parser, 0, "IS")) && !ends_name(parser, 1);

    if (is_at_name(parser, 0) && !is_keyword)
        element->name = expect_name(parser, "a variable");
    if (take(parser, ":") || take(parser, "IS"))
        element->labels = cypher_parse_labels(parser);
}

static void
parse_properties_and_where(Parser *parser, ElementPattern *element)
{
    if (is_at(parser, 0, "{") || peek(parser, 0)->kind == LEXEME_PARAMETER)
        element->properties = cypher_parse_atom(parser);
    if (take(parser, "WHERE"))
        element->where = cypher_parse_expression(parser);
}

static ElementPattern *
parse_node(Parser *parser)
{
    ElementPattern *node = make_element(parser);

    expect(parser, "(");
    parse_name_and_labels(parser, node);
    parse_properties_and_where(parser, node);
    expect(parser, ")");
    node->span = span_from(parser, node->span.start);
    return node;
}

static int64
parse_bound(Parser *parser, int64 otherwise)
{
    if (is_at(parser, 0, "-"))
        parser_fail(parser, SYNTAX_ERROR(InvalidRelationshipPattern),
                    "a length cannot be negative");
    if (peek(parser, 0)->kind == LEXEME_PARAMETER)
        parser_fail(parser, SYNTAX_ERROR(InvalidParameterUse), "a length cannot be a parameter");
    if (peek(parser, 0)->kind != LEXEME_NUMBER)
        return otherwise;

    int start = next_offset(parser);
    Value bound = cypher_parse_number(parser, false);

    if (bound.type != VALUE_LONG)
        cypher_fail_at(SYNTAX_ERROR(InvalidRelationshipPattern), parser->text, start, NULL,
                       "a length must be an integer");
    return bound.integer;
}

/* Two bounds with a separator, of which any may be missing. */
static void
parse_range(Parser *parser, Segment *segment, const char *separator, int64 least)
{
    int64 first = parse_bound(parser, -1);

    segment->is_repeated = true;
    segment->least = first < 0 ? least : first;
    segment->most = take(parser, separator) ? parse_bound(parser, NO_MAXIMUM)
                    : first < 0             ? NO_MAXIMUM
                                            : first;
}

static void
parse_quantifier(Parser *parser, Segment *segment)
{
    if (take(parser, "+") || take(parser, "*") || take(parser, "?"))
    {
        segment->is_repeated = true;
        segment->least = is_at(parser, -1, "+");
        segment->most = is_at(parser, -1, "?") ? 1 : NO_MAXIMUM;
    }
    else if (is_at(parser, 0, "{") &&
             (peek(parser, 1)->kind == LEXEME_NUMBER || is_at(parser, 1, ",")))
    {
        parser->position++;
        parse_range(parser, segment, ",", 0);
        if (segment->least > segment->most || segment->most == 0)
            parser_fail(parser, SYNTAX_ERROR(InvalidRelationshipPattern),
                        "a quantifier's upper bound must be positive, and at least its lower one");
        expect(parser, "}");
    }
}

static Segment *
parse_relationship(Parser *parser)
{
    ElementPattern *edge = make_element(parser);
    Segment *segment = palloc0(sizeof(Segment));
    bool points_left = take(parser, "<");

    expect(parser, "-");
    if (take(parser, "["))
    {
        parse_name_and_labels(parser, edge);
        if (is_at(parser, 0, ".."))
            parser_fail(parser, SYNTAX_ERROR(InvalidRelationshipPattern),
                        "a range of lengths must start with \"*\"");
        segment->is_starred = take(parser, "*");
        if (segment->is_starred)
            parse_range(parser, segment, "..", 1);
        parse_properties_and_where(parser, edge);
        expect(parser, "]");
        expect(parser, "-");
    }
    else
        take(parser, "-");

    bool points_right = take(parser, ">");

    if (points_left != points_right)
        edge->direction = points_left ? DIRECTION_LEFT : DIRECTION_RIGHT;
    edge->span = span_from(parser, edge->span.start);
    if (!segment->is_starred)
        parse_quantifier(parser, segment);
    segment->span = span_from(parser, edge->span.start);
    segment->edges = list_make1(edge);
    if (segment->is_repeated)
        segment->nodes = list_make2(make_element(parser), make_element(parser));
    return segment;
}

static bool
lacks_node(const PathPattern *path)
{
    return list_length(path->nodes) == list_length(path->segments);
}

static void
add_node(PathPattern *path, ElementPattern *node)
{
    if (lacks_node(path))
    {
        path->nodes = lappend(path->nodes, node);
        return;
    }

    ElementPattern *last = llast(path->nodes);

    for (; last->same != NULL; last = last->same)
        CHECK_FOR_INTERRUPTS();
    last->same = node;
}

static void
add_segment(const Parser *parser, PathPattern *path, Segment *segment)
{
    if (lacks_node(path))
        add_node(path, make_element(parser));
    path->segments = lappend(path->segments, segment);
}

static void
add_repeated(Parser *parser, PathPattern *path, const PathPattern *inner, Segment *segment)
{
    ListCell *cell;

    if (inner->segments == NIL)
        parser_fail(parser, SYNTAX_ERROR(InvalidRelationshipPattern),
                    "a quantified pattern needs a relationship");
    foreach (cell, inner->segments)
    {
        const Segment *part = lfirst(cell);

        if (part->is_repeated)
            cypher_fail_at(UNSUPPORTED, parser->text, part->span.start, NULL,
                           "a quantified pattern cannot hold another");
        segment->edges = list_concat(segment->edges, part->edges);
    }
    segment->nodes = inner->nodes;
    if (inner->inner_wheres != NIL)
    {
        segment->where = cypher_expression(EXPRESSION_AND, segment->span, NULL, NULL);
        segment->where->operands = inner->inner_wheres;
    }
    add_segment(parser, path, segment);
}

static void parse_factors(Parser *parser, PathPattern *path, bool allows_groups);

/* A path in parentheses. Only one that is the whole pattern may have a name. */
static void
parse_group(Parser *parser, PathPattern *path)
{
    int start = next_offset(parser);
    bool is_first = path->nodes == NIL && path->name == NULL;
    PathPattern inner = {0};
    Segment *segment = palloc0(sizeof(Segment));

    cypher_descend(parser);
    expect(parser, "(");
    if (is_at(parser, 1, "="))
    {
        inner.name = expect_name(parser, "a variable");
        expect(parser, "=");
    }
    parse_factors(parser, &inner, true);
    if (take(parser, "WHERE"))
        inner.inner_wheres = lappend(inner.inner_wheres, cypher_parse_expression(parser));
    expect(parser, ")");
    parser->depth--;
    parse_quantifier(parser, segment);
    segment->span = span_from(parser, start);
    if (inner.name != NULL && (!is_first || segment->is_repeated || is_at(parser, 0, "(") ||
                               is_at(parser, 0, "-") || is_at(parser, 0, "<")))
        cypher_fail_at(UNSUPPORTED, parser->text, start, NULL, "a part of a path cannot be named");
    if (segment->is_repeated)
    {
        add_repeated(parser, path, &inner, segment);
        return;
    }
    for (int i = 0; i < list_length(inner.nodes); i++)
    {
        if (i > 0)
            add_segment(parser, path, list_nth(inner.segments, i - 1));
        add_node(path, list_nth(inner.nodes, i));
    }
    path->inner_wheres = list_concat(path->inner_wheres, inner.inner_wheres);
    path->name = inner.name != NULL ? inner.name : path->name;
}

/* How far ahead the node is that follows a relationship so far ahead; or 0 if none is there. */
static int
past_relationship(const Parser *parser, int ahead)
{
    ahead += is_at(parser, ahead, "<");
    if (!is_at(parser, ahead++, "-"))
        return 0;
    if (is_at(parser, ahead, "["))
        ahead = past_brackets(parser, ahead);
    if (!is_at(parser, ahead, "-") && !is_at(parser, ahead, ">"))
        return 0;
    ahead += is_at(parser, ahead, "-");
    ahead += is_at(parser, ahead, ">");
    if (is_at(parser, ahead, "{"))
        ahead = past_brackets(parser, ahead);
    else
        ahead += is_at(parser, ahead, "+") || is_at(parser, ahead, "*");
    return is_at(parser, ahead, "(") ? ahead : 0;
}

bool
cypher_is_at_pattern(const Parser *parser, int ahead)
{
    if (!is_at(parser, ahead, "("))
        return false;

    int after = ahead + 1 + is_at_name(parser, ahead + 1);
    bool is_node = is_at(parser, after, ")") || is_at(parser, after, ":") ||
                   is_at(parser, after, "{") || is_at(parser, after, "WHERE") ||
                   is_at(parser, after, "IS") ||
                   (after > ahead + 1 && peek(parser, after)->kind == LEXEME_PARAMETER);

    return is_node && past_relationship(parser, past_brackets(parser, ahead)) > 0;
}

/* Inside an expression there are no groups, and a sign that starts no relationship ends the path.
 */
static void
parse_factors(Parser *parser, PathPattern *path, bool allows_groups)
{
    for (;;)
    {
        bool is_group = is_at(parser, 1, "(") || is_at(parser, 1, "-") || is_at(parser, 1, "<") ||
                        is_at(parser, 2, "=");

        if (is_at(parser, 0, "(") && is_group && allows_groups)
            parse_group(parser, path);
        else if (is_at(parser, 0, "(") && (allows_groups || lacks_node(path)))
            add_node(path, parse_node(parser));
        else if (allows_groups ? is_at(parser, 0, "-") || is_at(parser, 0, "<")
                               : past_relationship(parser, 0) > 0)
            add_segment(parser, path, parse_relationship(parser));
        else
            break;
    }
    if (path->nodes == NIL)
        fail_expected(parser, "a pattern");
    if (!lacks_node(path))
        return;

    /* GQL may leave out the nodes of a group, as in (-[:road]->)+. */
    if (!is_at(parser, -1, ")") && !is_at(parser, 0, ")") && !is_at(parser, 0, "WHERE") &&
        !((Segment *) llast(path->segments))->is_repeated)
        fail_expected(parser, "a node");
    add_node(path, make_element(parser));
}

static bool
take_paths(Parser *parser)
{
    return take(parser, "PATH") || take(parser, "PATHS");
}

static void
parse_prefix(Parser *parser, PathPattern *path)
{
    static const char *const modes[] = {"WALK", "TRAIL", "SIMPLE", "ACYCLIC"};
    bool is_all = take(parser, "ALL");
    bool is_any = !is_all && take(parser, "ANY");
    bool is_shortest = take(parser, "SHORTEST");
    LexemeKind next = peek(parser, 0)->kind;

    if (is_any || is_shortest)
        path->selector = is_all ? SELECT_GROUPS : SELECT_PATHS;
    if (!is_all && is_any != is_shortest && (next == LEXEME_NUMBER || next == LEXEME_PARAMETER))
        path->count = cypher_parse_atom(parser);
    for (size_t i = 0; i < lengthof(modes) && path->mode == MODE_DEFAULT; i++)
        if (take(parser, modes[i]))
            path->mode = MODE_WALK + i;
    take_paths(parser);
    if (is_shortest && !is_all && !is_any && (take(parser, "GROUP") || take(parser, "GROUPS")))
        path->selector = SELECT_GROUPS;
}

static void
parse_shortest_function(Parser *parser, PathPattern *path)
{
    path->selector = is_at(parser, -2, "SHORTESTPATH") ? SELECT_PATHS : SELECT_GROUPS;
    path->is_function = true;
    parse_factors(parser, path, false);
    if (list_length(path->segments) != 1)
        parser_fail(parser, SYNTAX_ERROR(InvalidRelationshipPattern),
                    "a shortest path takes a pattern of one relationship");
    expect(parser, ")");
}

static PathPattern *
parse_path(Parser *parser, bool is_in_clause)
{
    PathPattern *path = palloc0(sizeof(PathPattern));
    int start = next_offset(parser);

    if (is_at_name(parser, 0) && is_at(parser, 1, "="))
    {
        path->name = expect_name(parser, "a variable");
        expect(parser, "=");
    }
    if (take_pair(parser, "SHORTESTPATH", "(") || take_pair(parser, "ALLSHORTESTPATHS", "("))
        parse_shortest_function(parser, path);
    else
    {
        parse_prefix(parser, path);
        parse_factors(parser, path, is_in_clause);
    }
    path->span = span_from(parser, start);
    return path;
}

PathPattern *
cypher_parse_path(Parser *parser)
{
    return parse_path(parser, false);
}

List *
cypher_parse_paths(Parser *parser)
{
    List *paths = NIL;

    do
        paths = lappend(paths, parse_path(parser, true));
    while (take(parser, ","));
    return paths;
}
