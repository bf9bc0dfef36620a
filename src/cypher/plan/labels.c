/*
 * labels.c: leaves out the test of a label that a relationship implies.
 *
 * People write a label on every node, though mostly the relationship's type leads to no other. A
 * node that is not tested need not be listed, so the engine can count its matches.
 */
#include "graticule.h"

#include "cypher/plan/patterns.h"
#include "engine/source/relations.h"

static bool
implies(const PatternJoin *join, const EdgeUse *use, const JoinMember *label)
{
    Engine *engine = join->chain->plan.engine;
    Variable node = label->pattern.places[FACT_SUBJECT].variable;

    return use->relation != TERM_NONE && (use->from == node || use->to == node) &&
           relation_implies_label(engine, use->relation,
                                  use->from == node ? FACT_SUBJECT : FACT_OBJECT,
                                  label->pattern.places[FACT_OBJECT].id, join_edges_to_read(join));
}

/* A condition waits for the labels of its nodes, so those must stay members. */
static bool
is_needless(const PatternJoin *join, const JoinMember *label)
{
    for (int i = 0; i < list_length(join->conditions); i++)
        if (bms_overlap(((const PendingCondition *) list_nth(join->conditions, i))->reads,
                        label->binds))
            return false;
    for (int i = 0; i < list_length(join->uses); i++)
        if (implies(join, list_nth(join->uses, i), label))
            return true;
    return false;
}

/* Each label that goes may leave a join that is larger, and worth reading more edges for. */
static void
drop_labels(PatternJoin *join)
{
    for (double most_edges = -1; most_edges < join_edges_to_read(join);)
    {
        most_edges = join_edges_to_read(join);
        for (int i = join->label_count - 1; i >= 0; i--)
        {
            query_tick();
            if (!is_needless(join, &join->members[i]))
                continue;
            join->label_count--;
            memmove(&join->members[i], &join->members[i + 1],
                    (--join->count - i) * sizeof(JoinMember));
        }
    }
}

void
join_imply_labels(PatternJoin *join)
{
    drop_labels(join);
    for (int i = 0; i < list_length(join->uses); i++)
    {
        EdgeUse *use = list_nth(join->uses, i);

        query_tick();
        for (int label = 0; label < join->label_count; label++)
            if (implies(join, use, &join->members[label]))
                use->labels = bms_add_member(use->labels, label);
    }
}
