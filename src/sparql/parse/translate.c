/* translate.c: turns statements into algebra, in which only variables and constants remain. */
#include "graticule.h"

#include "sparql/parse/parser.h"

Algebra *
parser_node(Parser *parser, Algebra node)
{
    if (node.kind != ALGEBRA_JOIN && ++parser->pattern_count > SPARQL_MAX_PATTERNS)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "SPARQL query has more than the limit of %d patterns",
             SPARQL_MAX_PATTERNS);
    return algebra_make(node);
}

Algebra *
parser_graph_node(Parser *parser, PatternTerm name, Algebra *pattern)
{
    Variable active = name.kind == PATTERN_VARIABLE ? parser_hidden_variable(parser) : NO_VARIABLE;

    return parser_node(
        parser,
        (Algebra){.kind = ALGEBRA_GRAPH, .terms = {name}, .input = pattern, .variable = active});
}

/* Joins to *join what a triple term needs. */
static PatternTerm
translate_term(Parser *parser, PatternTerm term, Algebra **join)
{
    if (term.kind == PATTERN_BLANK)
    {
        ListCell *cell = list_nth_cell(parser->blank_variables, term.blank);

        if (lfirst_int(cell) == NO_VARIABLE)
            lfirst_int(cell) = parser_hidden_variable(parser);
        return pattern_variable(lfirst_int(cell));
    }
    if (term.kind != PATTERN_TRIPLE)
        return term;

    Algebra node = {.kind = ALGEBRA_TRIPLE_TERM, .variable = parser_hidden_variable(parser)};

    for (int i = 0; i < 3; i++)
        node.terms[i] = translate_term(parser, term.parts[i], join);
    *join = algebra_join(*join, parser_node(parser, node));
    return pattern_variable(node.variable);
}

static Algebra *
make_triple(Parser *parser, PatternTerm subject, PatternTerm predicate, PatternTerm object)
{
    return parser_node(parser,
                       (Algebra){.kind = ALGEBRA_TRIPLE, .terms = {subject, predicate, object}});
}

static Algebra *
translate_negated_set(Parser *parser, PatternTerm from, const PropertyPath *path, PatternTerm to)
{
    Variable predicate = parser_hidden_variable(parser);
    List *arguments = list_make1(expression_of_variable(predicate));
    ListCell *cell;

    foreach (cell, path->parts)
        arguments =
            lappend(arguments, parser_constant(parser, ((PropertyPath *) lfirst(cell))->iri));

    Expression *outside = parser_membership(parser, arguments, true);
    Algebra *triple = make_triple(parser, from, pattern_variable(predicate), to);

    return parser_node(
        parser,
        (Algebra){.kind = ALGEBRA_FILTER, .input = triple, .conditions = list_make1(outside)});
}

static Algebra *
translate_path(Parser *parser, PatternTerm from, const PropertyPath *path, PatternTerm to)
{
    Algebra *join = parser_node(parser, (Algebra){.kind = ALGEBRA_JOIN});
    List *branches = NIL;
    ListCell *cell;

    check_stack_depth();
    switch (path->kind)
    {
        case PATH_LINK:
            return make_triple(parser, from, pattern_constant(path->iri), to);
        case PATH_NEGATED:
            return translate_negated_set(parser, from, path, to);
        case PATH_INVERSE:
            return translate_path(parser, to, linitial(path->parts), from);
        case PATH_SEQUENCE:
            foreach (cell, path->parts)
            {
                PatternTerm reached = lnext(path->parts, cell) == NULL
                                          ? to
                                          : pattern_variable(parser_hidden_variable(parser));

                join = algebra_join(join, translate_path(parser, from, lfirst(cell), reached));
                from = reached;
            }
            return join;
        case PATH_ALTERNATIVE:
            foreach (cell, path->parts)
                branches = lappend(branches, translate_path(parser, from, lfirst(cell), to));
            return parser_node(parser, (Algebra){.kind = ALGEBRA_UNION, .children = branches});
        default:
            return parser_node(
                parser,
                (Algebra){.kind = ALGEBRA_PATH, .terms = {[0] = from, [2] = to}, .path = path});
    }
}

Algebra *
translate_quads(Parser *parser, List *quads)
{
    Algebra *join = parser_node(parser, (Algebra){.kind = ALGEBRA_JOIN});
    ListCell *cell;

    parser->query->reads_default_graph |= quads != NIL && parser->graph_depth == 0;
    foreach (cell, quads)
    {
        const QuadPattern *quad = lfirst(cell);
        Algebra *part = parser_node(parser, (Algebra){.kind = ALGEBRA_JOIN});
        PatternTerm subject = translate_term(parser, quad->terms[0], &part);
        PatternTerm object = translate_term(parser, quad->terms[2], &part);

        part = algebra_join(part, quad->path != NULL
                                      ? translate_path(parser, subject, quad->path, object)
                                      : make_triple(parser, subject, quad->terms[1], object));
        if (quad->terms[3].kind != PATTERN_ABSENT)
            part = parser_graph_node(parser, quad->terms[3], part);
        join = algebra_join(join, part);
    }
    return join;
}
