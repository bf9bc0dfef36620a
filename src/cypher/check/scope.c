/* scope.c: declares variables, and finds them by name. */
#include "graticule.h"

#include <math.h>

#include "base/memory_limit.h"
#include "cypher/check/checker.h"

Scope *
scope_create(Scope *outer)
{
    Scope *scope = palloc(sizeof(Scope));

    *scope = (Scope){map_create(4), outer};
    return scope;
}

void
scope_put(Scope *scope, const char *name, Variable variable)
{
    map_put(scope->names, value_cstring(name), value_long(variable));
}

Variable
scope_find(const Scope *scope, const char *name)
{
    for (; scope != NULL && name != NULL; scope = scope->outer)
    {
        const Value *found = map_find(scope->names, value_cstring(name));

        if (found != NULL)
            return (Variable) found->integer;
    }
    return NO_VARIABLE;
}

static int
compare_names(const ListCell *a, const ListCell *b)
{
    return strcmp(((const Item *) lfirst(a))->name, ((const Item *) lfirst(b))->name);
}

List *
scope_items(const Scope *scope)
{
    ValueSet *seen = set_create(4);
    List *items = NIL;

    for (; scope != NULL; scope = scope->outer)
        for (int i = 0; i < map_count(scope->names); i++)
        {
            Value name = map_key(scope->names, i);
            Item item = {NULL, name.string, true, .variable = scope->names->values[i].integer};

            query_tick();
            if (set_add(seen, name))
                items = lappend(items, memcpy(palloc(sizeof item), &item, sizeof item));
        }
    list_sort(items, compare_names);
    return items;
}

Variable
checker_declare(Checker *checker, const char *name, TypeSet type, TypeSet items)
{
    Variable variable = checker->statement->variable_count++;

    checker->declarations =
        array_grow(checker->declarations, &checker->capacity, variable + 1, sizeof(Declaration));
    checker->declarations[variable] = (Declaration){type, items};
    if (name != NULL)
        scope_put(checker->scope, name, variable);
    return variable;
}

void
checker_require_new(const Checker *checker, const char *name, Span span)
{
    if (scope_find(checker->scope, name) != NO_VARIABLE)
        checker_fail(checker, VariableAlreadyBound, span, "variable \"%s\" is already declared",
                     name);
}

void
checker_use(Checker *checker, Variable variable)
{
    checker->statement->read = bms_add_member(checker->statement->read, variable);
    for (QueryFrame *frame = checker->frame; frame != NULL; frame = frame->outer)
    {
        frame->clause->reads = bms_add_member(frame->clause->reads, variable);
        if (variable >= frame->first)
            return;
        frame->query->imports = bms_add_member(frame->query->imports, variable);
    }
}

/* A subquery gets the locals around it as columns. */
static void
refer(Checker *checker, Expression *reference, Variable variable)
{
    const Declaration *declaration = &checker->declarations[variable];

    reference->kind = declaration->is_local && variable >= checker->frame->first
                          ? EXPRESSION_LOCAL
                          : EXPRESSION_VARIABLE;
    reference->variable = variable;
    reference->type = declaration->type;
    reference->items = declaration->items;
    reference->holds = HOLDS_VARIABLE;
    checker_use(checker, variable);
}

Expression *
checker_reference(Checker *checker, Variable variable, Span span)
{
    Expression *reference = cypher_variable(span, variable, TYPE_ANY);

    reference->name = "";
    refer(checker, reference, variable);
    return reference;
}

void
checker_resolve(Checker *checker, Expression *reference)
{
    Variable variable = scope_find(checker->scope, reference->name);
    const char *name = reference->name;

    if (variable != NO_VARIABLE)
        refer(checker, reference, variable);
    else if (pg_strcasecmp(name, "NaN") == 0)
        *reference = *cypher_constant(reference->span, value_double(NAN));
    else if (pg_strcasecmp(name, "Inf") == 0 || pg_strcasecmp(name, "Infinity") == 0)
        *reference = *cypher_constant(reference->span, value_double(INFINITY));
    else
        checker_fail_undefined(checker, checker->scope, name, reference->span);
}

void
checker_fail_undefined(const Checker *checker, const Scope *scope, const char *name, Span span)
{
    Spelling nearest = spelling_start(name);
    List *items = scope_items(scope);

    for (int i = 0; i < list_length(items); i++)
        spelling_consider(&nearest, ((const Item *) list_nth(items, i))->name);
    cypher_fail_at(SYNTAX_ERROR(UndefinedVariable), checker->text, span.start, &nearest,
                   "variable \"%s\" is not defined", name);
}
