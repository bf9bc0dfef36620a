/* clauses.c: checks statements, subqueries and their clauses, in the order that they run. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "cypher/check/check.h"
#include "cypher/check/checker.h"

static void check_query(Checker *checker, Query *query, Scope *imported, bool is_call);

static Item *
make_item(Expression *expression, const char *name, Variable variable)
{
    Item *item = palloc(sizeof(Item));

    *item = (Item){expression, name, true, .variable = variable};
    return item;
}

static void
check_unwind(Checker *checker, Clause *clause)
{
    Item *item = clause->item;
    const Expression *list = item->expression;
    const Clause *around = checker->frame->outer != NULL ? checker->frame->outer->clause : NULL;

    check_expression(checker, item->expression, TYPE_ANY);

    /* FOREACH's variable may hide another. */
    if (around == NULL || around->kind != CLAUSE_FOREACH)
        checker_require_new(checker, item->name, clause->span);
    item->variable = checker_declare(checker, item->name,
                                     list->type == TYPE_LIST ? list->items : TYPE_ANY, TYPE_ANY);
}

static void
check_call(Checker *checker, Clause *clause)
{
    Scope *imported = clause->import_kind == IMPORT_ALL ? checker->scope : NULL;
    ListCell *cell;

    if (clause->import_kind == IMPORT_LISTED)
        imported = scope_create(NULL);
    foreach (cell, clause->imports)
    {
        Expression *reference = lfirst(cell);
        Variable variable = scope_find(checker->scope, reference->name);

        if (variable == NO_VARIABLE)
            checker_fail_undefined(checker, checker->scope, reference->name, reference->span);
        scope_put(imported, reference->name, variable);
    }
    check_query(checker, clause->query, imported, true);
    foreach (cell, clause->query->columns)
    {
        const Item *column = lfirst(cell);

        if (!column->has_alias)
            checker_fail(checker, NoExpressionAlias, clause->span,
                         "the subquery's column \"%s\" needs a name; add AS", column->name);
        checker_require_new(checker, column->name, clause->span);
        scope_put(checker->scope, column->name, column->variable);
    }
    clause->writes = clause->query->writes;
}

static int
find_column(const Checker *checker, const ProcedureDef *procedure, const Expression *name)
{
    Spelling nearest = spelling_start(name->name);

    for (int i = 0; i < PROCEDURE_COLUMNS && procedure->columns[i] != NULL; i++)
    {
        if (strcmp(procedure->columns[i], name->name) == 0)
            return i;
        spelling_consider(&nearest, procedure->columns[i]);
    }
    cypher_fail_at(SYNTAX_ERROR(UndefinedVariable), checker->text, name->span.start, &nearest,
                   "%s() has no column \"%s\"", procedure->function.name, name->name);
}

static void
check_procedure(Checker *checker, Clause *clause)
{
    Expression *call = clause->call;
    Spelling nearest = spelling_start(call->name);
    bool yields_all = clause->yields == NIL;

    if (clause->procedure == NULL)
        clause->procedure = cypher_find_procedure(call->name, &nearest);
    if (clause->procedure == NULL)
        cypher_fail_at(ERROR_KIND(ERRCODE_SYNTAX_ERROR, ProcedureError, ProcedureNotFound),
                       checker->text, call->span.start, &nearest, "unknown procedure \"%s\"",
                       call->name);

    const ProcedureDef *procedure = clause->procedure;

    call->function = &procedure->function;
    check_arguments(checker, call);
    call->holds = HOLDS_VARIABLE | HOLDS_VOLATILE | HOLDS_SUBQUERY;
    clause->writes = procedure->writes;
    clause->item = make_item(call, NULL, checker_declare(checker, NULL, TYPE_LIST, TYPE_ANY));
    for (int i = 0; yields_all && i < PROCEDURE_COLUMNS && procedure->columns[i] != NULL; i++)
        clause->yields = lappend(clause->yields, make_item(NULL, procedure->columns[i], 0));
    for (int i = 0; i < list_length(clause->yields); i++)
    {
        Item *item = list_nth(clause->yields, i);
        int column = yields_all ? i : find_column(checker, procedure, item->expression);

        item->expression =
            cypher_expression(EXPRESSION_SUBSCRIPT, call->span,
                              cypher_variable(call->span, clause->item->variable, TYPE_LIST),
                              cypher_constant(call->span, value_long(column)));
        checker_require_new(checker, item->name, call->span);
        item->variable = checker_declare(checker, item->name, TYPE_ANY, TYPE_ANY);
    }
    check_condition(checker, clause->where);
}

static void
check_changes(Checker *checker, const List *changes)
{
    for (int i = 0; i < list_length(changes); i++)
    {
        const Change *change = list_nth(changes, i);

        check_expression(checker, change->element, change->labels ? TYPE_NODE : TYPE_ELEMENT);
        if (change->key != NULL)
            check_expression(checker, change->key, TYPE_STRING);
        if (change->value != NULL)
            check_expression(checker, change->value,
                             change->key != NULL ? TYPE_ANY : TYPE_MAP | TYPE_ELEMENT);
        if (change->labels != NULL && cypher_label_names(change->labels, LABEL_AND) == NIL)
            checker_fail(checker, UnexpectedSyntax, change->element->span,
                         "the labels to set or remove can only be joined by \":\" or \"&\"");
    }
}

static void
check_delete(Checker *checker, const Clause *clause)
{
    for (int i = 0; i < list_length(clause->targets); i++)
    {
        Expression *target = list_nth(clause->targets, i);

        if (target->kind == EXPRESSION_LABELS)
            checker_fail(checker, InvalidDelete, target->span,
                         "DELETE cannot take a label; use REMOVE");
        check_expression(checker, target, TYPE_ELEMENT | TYPE_PATH);
    }
    checker->statement->deletes = true;
}

static void
check_clause(Checker *checker, Clause *clause)
{
    query_tick();
    checker->frame->clause = clause;
    clause->writes = clause->kind >= CLAUSE_CREATE;
    switch (clause->kind)
    {
        case CLAUSE_MATCH:
            check_matched_paths(checker, clause);
            break;
        case CLAUSE_UNWIND:
            check_unwind(checker, clause);
            break;
        case CLAUSE_WITH:
        case CLAUSE_RETURN:
            check_projection(checker, clause);
            break;
        case CLAUSE_FINISH:
            break;
        case CLAUSE_SUBQUERY:
            check_call(checker, clause);
            break;
        case CLAUSE_PROCEDURE:
            check_procedure(checker, clause);
            break;
        case CLAUSE_CREATE:
        case CLAUSE_MERGE:
        case CLAUSE_SET:
            check_created_paths(checker, clause);
            check_changes(checker, clause->on_create);
            check_changes(checker, clause->changes);
            break;
        case CLAUSE_DELETE:
            check_delete(checker, clause);
            break;
        case CLAUSE_FOREACH:
            check_inner_query(checker, clause->query);
            break;
    }
    checker->frame->query->writes |= clause->writes;
}

/* A statement that ends in a call returns what that yields. */
static Clause *
return_yields(const Clause *call)
{
    Clause *result = palloc(sizeof(Clause));

    *result = (Clause){CLAUSE_RETURN, call->span, .projection = palloc0(sizeof(Projection))};
    for (int i = 0; i < list_length(call->yields); i++)
    {
        Expression *reference = cypher_expression(EXPRESSION_VARIABLE, call->span, NULL, NULL);

        reference->name = ((const Item *) list_nth(call->yields, i))->name;
        result->projection->items =
            lappend(result->projection->items, make_item(reference, reference->name, NO_VARIABLE));
    }
    return result;
}

/* The result may be a longer list. */
static List *
check_part(Checker *checker, List *clauses, bool is_call)
{
    const QueryFrame *frame = checker->frame;
    const Clause *first = linitial(clauses);
    Clause *last = llast(clauses);

    /* Without a list of imports, CALL { } takes them in a first WITH. */
    checker->scope =
        scope_create(is_call && !frame->imported && first->kind == CLAUSE_WITH ? frame->around
                                                                               : frame->imported);
    for (int i = 0; i < list_length(clauses); i++)
        check_clause(checker, list_nth(clauses, i));
    if (frame->outer == NULL && last->kind == CLAUSE_PROCEDURE && last->yields != NIL)
    {
        clauses = lappend(clauses, return_yields(last));
        check_clause(checker, llast(clauses));
    }
    else if ((frame->outer == NULL || is_call) &&
             (last->kind <= CLAUSE_WITH ||
              (last->kind == CLAUSE_SUBQUERY && last->query->columns != NIL)))
        checker_fail(checker, InvalidClauseComposition, last->span,
                     "a query must end with RETURN, FINISH or a clause that writes");
    return clauses;
}

static List *
returned_items(const List *clauses)
{
    const Clause *last = llast(clauses);

    return last->kind == CLAUSE_RETURN ? last->projection->items : NIL;
}

static void
add_column_types(Checker *checker, const Query *query, const List *clauses, const Scope *columns)
{
    const List *items = returned_items(clauses);
    bool agrees = list_length(items) == list_length(query->columns);

    for (int i = 0; agrees && i < list_length(items); i++)
    {
        const Item *item = list_nth(items, i);
        Variable column = scope_find(columns, item->name);

        agrees = column != NO_VARIABLE;
        if (agrees)
        {
            checker->declarations[column].type |= checker->declarations[item->variable].type;
            checker->declarations[column].items |= checker->declarations[item->variable].items;
        }
    }
    if (!agrees)
        checker_fail(checker, DifferentColumnsInUnion, ((const Clause *) llast(clauses))->span,
                     "the parts of a UNION must return the same columns");
}

/* A lone RETURN gives a statement's columns. Any others are variables of their own. */
static void
declare_columns(Checker *checker, Query *query)
{
    List *items = returned_items(linitial(query->parts));

    if (checker->frame->outer == NULL && list_length(query->parts) == 1)
    {
        query->columns = items;
        return;
    }
    checker->scope = scope_create(NULL);
    for (int i = 0; i < list_length(items); i++)
    {
        const Item *item = list_nth(items, i);
        Item *column = make_item(NULL, item->name, checker_declare(checker, item->name, 0, 0));

        column->has_alias = item->has_alias;
        query->columns = lappend(query->columns, column);
    }
    for (int i = 0; i < list_length(query->parts); i++)
        add_column_types(checker, query, list_nth(query->parts, i), checker->scope);
}

static void
check_query(Checker *checker, Query *query, Scope *imported, bool is_call)
{
    QueryFrame frame = {query,          NULL,     checker->statement->variable_count,
                        checker->scope, imported, checker->frame};
    AggregateRule rule = checker->aggregates;
    ListCell *cell;

    check_stack_depth();
    checker->frame = &frame;
    checker->aggregates = AGGREGATES_REFUSED;
    foreach (cell, query->parts)
        lfirst(cell) = check_part(checker, lfirst(cell), is_call);
    declare_columns(checker, query);
    query->runs_by_row |= query->is_distinct || query->writes;
    checker->aggregates = rule;
    checker->scope = frame.around;
    checker->frame = frame.outer;
}

void
check_inner_query(Checker *checker, Query *query)
{
    check_query(checker, query, checker->scope, false);
}

void
cypher_check(Script *script)
{
    for (int i = 0; i < list_length(script->statements); i++)
    {
        Statement *statement = list_nth(script->statements, i);
        Checker checker = {script->text, statement};

        check_query(&checker, statement->query, NULL, false);
        script->writes |= statement->query->writes;
    }
}
