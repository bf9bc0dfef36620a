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

static bool
breaks_condition(const Coincidence *coincidence, const Expression *condition)
{
    return (condition->kind == EXPRESSION_NOT_EQUAL || condition->kind == EXPRESSION_LESS ||
            condition->kind == EXPRESSION_GREATER) &&
           operand_of(condition, 0)->kind == EXPRESSION_VARIABLE &&
           operand_of(condition, 1)->kind == EXPRESSION_VARIABLE &&
           coincide(coincidence, operand_of(condition, 0)->variable,
                    operand_of(condition, 1)->variable);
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

static bool
may_overlap(const PatternJoin *join, const EdgeUse *a, const EdgeUse *b)
{
    const List *left = a->segment->edges;
    const List *right = b->segment->edges;
    bool shares = false;

    for (int i = 0; i < list_length(left); i++)
        for (int j = 0; j < list_length(right); j++)
            shares |= share_a_type(list_nth(left, i), list_nth(right, j));
    if (!shares || a->segment->is_repeated || b->segment->is_repeated)
        return shares;

    bool may_turn = ((const ElementPattern *) linitial(left))->direction == DIRECTION_BOTH ||
                    ((const ElementPattern *) linitial(right))->direction == DIRECTION_BOTH;

    return !is_impossible(join, (Coincidence){{{a->from, b->from}, {a->to, b->to}}}) ||
           (may_turn && !is_impossible(join, (Coincidence){{{a->from, b->to}, {a->to, b->from}}}));
}

/* A search keeps its own edges apart, and a selected path takes no notice of the other patterns. */
static bool
must_differ(const EdgeUse *a, const EdgeUse *b)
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
            if (must_differ(a, b) && (!chain_optimizes(join->chain) || may_overlap(join, a, b)))
                differences = lappend(differences, difference_of(a, b));
        }
    for (int i = 0; i < list_length(differences); i++)
        join_add_condition(join, list_nth(differences, i));
}
