/* updates.c: parses the clauses that write. */
#include "graticule.h"

#include "cypher/parse/grammar.h"

Clause *
cypher_parse_create(Parser *parser)
{
    Clause *create = cypher_clause(CLAUSE_CREATE);

    create->paths = cypher_parse_paths(parser);
    return create;
}

static Change *
parse_change(Parser *parser, bool removes)
{
    Change *change = palloc0(sizeof(Change));
    Expression *target = cypher_parse_postfix(parser);

    change->element = target->operands != NIL ? operand_of(target, 0) : target;
    if (target->kind == EXPRESSION_LABELS ||
        (target->kind == EXPRESSION_VARIABLE && take(parser, "IS")))
    {
        change->kind = removes ? CHANGE_REMOVE_LABELS : CHANGE_ADD_LABELS;
        change->labels =
            target->kind == EXPRESSION_LABELS ? target->labels : cypher_parse_labels(parser);
        return change;
    }
    if (target->kind == EXPRESSION_PROPERTY)
        change->key = cypher_constant(target->span, value_cstring(target->name));
    else if (target->kind == EXPRESSION_SUBSCRIPT)
        change->key = operand_of(target, 1);
    else if (target->kind == EXPRESSION_VARIABLE && !removes)
        change->kind = take(parser, "+=") ? CHANGE_MERGE_PROPERTIES : CHANGE_REPLACE_PROPERTIES;
    else
        cypher_fail_at(SYNTAX_ERROR(UnexpectedSyntax), parser->text, target->span.start, NULL,
                       "expected a property or labels");
    if (!removes && change->kind != CHANGE_MERGE_PROPERTIES)
        expect(parser, "=");
    change->value =
        removes ? cypher_constant(target->span, value_null()) : cypher_parse_expression(parser);
    return change;
}

static List *
parse_changes(Parser *parser, List *changes, bool removes)
{
    do
        changes = lappend(changes, parse_change(parser, removes));
    while (take(parser, ","));
    return changes;
}

Clause *
cypher_parse_set(Parser *parser)
{
    Clause *set = cypher_clause(CLAUSE_SET);

    set->changes = parse_changes(parser, NIL, is_at(parser, -1, "REMOVE"));
    return set;
}

Clause *
cypher_parse_merge(Parser *parser)
{
    Clause *merge = cypher_clause(CLAUSE_MERGE);

    merge->paths = cypher_parse_paths(parser);
    if (list_length(merge->paths) > 1)
        cypher_fail_at(SYNTAX_ERROR(UnexpectedSyntax), parser->text,
                       ((PathPattern *) lsecond(merge->paths))->span.start, NULL,
                       "MERGE takes one path");
    while (take(parser, "ON"))
    {
        List **changes = take(parser, "CREATE") ? &merge->on_create : &merge->changes;

        if (changes == &merge->changes)
            expect(parser, "MATCH");
        expect(parser, "SET");
        *changes = parse_changes(parser, *changes, false);
    }
    return merge;
}

Clause *
cypher_parse_delete(Parser *parser)
{
    Clause *delete = cypher_clause(CLAUSE_DELETE);

    delete->detaches = is_at(parser, -1, "DETACH");
    if (!is_at(parser, -1, "DELETE"))
        expect(parser, "DELETE");
    do
        delete->targets = lappend(delete->targets, cypher_parse_expression(parser));
    while (take(parser, ","));
    return delete;
}

Clause *
cypher_parse_foreach(Parser *parser)
{
    Clause *loop = cypher_clause(CLAUSE_FOREACH);

    cypher_descend(parser);
    expect(parser, "(");

    Clause *unwind = cypher_parse_for(parser);
    Clause *body = cypher_clause(CLAUSE_SUBQUERY);
    List *clauses = NIL;

    expect(parser, "|");
    do
    {
        Clause *clause = cypher_parse_clause(parser);

        if (clause == NULL)
            fail_expected(parser, "a clause that writes");
        if (clause->kind < CLAUSE_CREATE)
            cypher_fail_at(SYNTAX_ERROR(InvalidClauseComposition), parser->text, clause->span.start,
                           NULL, "FOREACH takes only clauses that write");
        clauses = lappend(clauses, clause);
    } while (!take(parser, ")"));
    parser->depth--;

    /* All the clauses run for one item before any runs for the next. */
    body->span = unwind->span;
    body->import_kind = IMPORT_ALL;
    body->query = cypher_query(clauses);
    loop->query =
        cypher_query(list_make2(unwind, list_length(clauses) > 1 ? body : linitial(clauses)));
    return loop;
}
