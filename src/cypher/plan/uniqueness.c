/*
 * uniqueness.c: keeps a MATCH from using one relationship twice.
 *
 * The test needs a row for each edge, where the engine could otherwise count them. So it is left
 * out for a pair that cannot be one edge: by their types, or by what that would make of their ends.
 */
#include "graticule.h"

#include "cypher/plan/patterns.h"
#include "engine/source/relations.h"

/* Two pairs of variables, each of which is taken to be one node. */
typedef struct Coincidence
{
    Variable pairs[2][2];
} Coincidence;

static Variable
representative(const Coincidence *coincidence, Variable variable)
{
    const Variable *first = coincidence->pairs[0];
    Variable second[2];

    for (int i = 0; i < 2; i++)
        second[i] = coincidence->pairs[1][i] == first[1] ? first[0] : coincidence->pairs[1][i];
    variable = variable == first[1] ? first[0] : variable;
    return variable == second[1] ? second[0] : variable;
}

static bool
coincide(const Coincidence *coincidence, Variable a, Variable b)
{
    return representative(coincidence, a) == representative(coincidence, b);
}

/* Whether two expressions read the same of their operands. A property may be NaN, and unequal. */
static bool
read_alike(const Expression *a, const Expression *b, bool must_be_equal)
{
    if (a->kind == EXPRESSION_PROPERTY && b->kind == EXPRESSION_PROPERTY)
        return !must_be_equal && strcmp(a->name, b->name) == 0;
    return (expression_calls(a, "id") && expression_calls(b, "id")) ||
           (expression_calls(a, "elementId") && expression_calls(b, "elementId"));
}

static bool
breaks_condition(const Coincidence *coincidence, const Expression *condition)
{
    ExpressionKind kind = condition->kind;

    if (kind != EXPRESSION_NOT_EQUAL && kind != EXPRESSION_LESS && kind != EXPRESSION_GREATER)
        return false;

    const Expression *a = operand_of(condition, 0);
    const Expression *b = operand_of(condition, 1);

    if (read_alike(a, b, kind == EXPRESSION_NOT_EQUAL))
    {
        a = operand_of(a, 0);
        b = operand_of(b, 0);
    }
    return a->kind == EXPRESSION_VARIABLE && b->kind == EXPRESSION_VARIABLE &&
           coincide(coincidence, a->variable, b->variable);
}

static bool
cannot_be_loop(const PatternJoin *join, EdgeUse *use)
{
    if (use->relation != TERM_NONE && use->loops < 0)
        use->loops = !relation_lacks_loops(join->chain->plan.engine, use->relation,
                                           join_edges_to_read(join));
    return use->loops == 0;
}

static bool
is_impossible(const PatternJoin *join, Coincidence coincidence)
{
    for (int i = 0; i < list_length(join->conditions); i++)
        if (breaks_condition(
                &coincidence,
                ((const PendingCondition *) list_nth(join->conditions, i))->expression))
            return true;
    for (int i = 0; i < list_length(join->uses); i++)
    {
        EdgeUse *use = list_nth(join->uses, i);

        if (coincide(&coincidence, use->from, use->to) && cannot_be_loop(join, use))
            return true;
    }
    return false;
}

static bool
share_a_type(const ElementPattern *a, const ElementPattern *b)
{
    for (int i = 0; i < list_length(a->types); i++)
        for (int j = 0; j < list_length(b->types); j++)
        {
            CHECK_FOR_INTERRUPTS();
            if (strcmp(list_nth(a->types, i), list_nth(b->types, j)) == 0)
                return true;
        }
    return a->types == NIL || b->types == NIL;
}

bool
uses_may_overlap(const PatternJoin *join, const EdgeUse *a, const EdgeUse *b)
{
    const List *left = a->segment->edges;
    const List *right = b->segment->edges;
    bool shares = false;

    for (int i = 0; i < list_length(left); i++)
        for (int j = 0; j < list_length(right); j++)
            shares |= share_a_type(list_nth(left, i), list_nth(right, j));
    if (!shares || a->segment->is_repeated || b->segment->is_repeated)
        return shares;

    bool may_turn = use_is_undirected(a) || use_is_undirected(b);

    return !is_impossible(join, (Coincidence){{{a->from, b->from}, {a->to, b->to}}}) ||
           (may_turn && !is_impossible(join, (Coincidence){{{a->from, b->to}, {a->to, b->from}}}));
}

/* A search keeps its own edges apart, and a selected path takes no notice of the other patterns. */
bool
uses_must_differ(const EdgeUse *a, const EdgeUse *b)
{
    if (a->clause != b->clause || mode_of(a->clause, a->path) == MODE_WALK ||
        mode_of(b->clause, b->path) == MODE_WALK)
        return false;
    if (a->path == b->path)
        return !path_is_searched_whole(a->path);
    return !a->clause->repeats_edges && a->path->selector == SELECT_ALL &&
           b->path->selector == SELECT_ALL;
}

static Expression *
difference_of(const EdgeUse *a, const EdgeUse *b)
{
    Span span = {a->segment->span.start, b->segment->span.end};
    Expression *left = cypher_variable(span, a->variable, TYPE_ANY);
    Expression *right = cypher_variable(span, b->variable, TYPE_ANY);

    return a->segment->is_repeated || b->segment->is_repeated
               ? cypher_call(&cypher_are_disjoint, left, right)
               : cypher_expression(EXPRESSION_NOT_EQUAL, span, left, right);
}

void
join_add_uniqueness(PatternJoin *join)
{
    List *differences = NIL;

    for (int i = 0; i < list_length(join->uses); i++)
        for (int j = i + 1; j < list_length(join->uses); j++)
        {
            const EdgeUse *a = list_nth(join->uses, i);
            const EdgeUse *b = list_nth(join->uses, j);

            query_tick();
            if (!a->is_spoke && !b->is_spoke && uses_must_differ(a, b) &&
                (!chain_optimizes(join->chain) || uses_may_overlap(join, a, b)))
                differences = lappend(differences, difference_of(a, b));
        }
    for (int i = 0; i < list_length(differences); i++)
        join_add_condition(join, list_nth(differences, i));
}
