/* updates.c: plans the clauses that write, each as an action behind a barrier. */
#include "graticule.h"

#include "cypher/plan/planning.h"
#include "cypher/write/actions.h"

static void
add_creation(WriteAction *action, Creation creation)
{
    action->creations =
        lappend(action->creations, memcpy(palloc(sizeof creation), &creation, sizeof creation));
    action->base.binds = bms_add_member(action->base.binds, creation.variable);
}

static void
add_element(Chain *chain, WriteAction *action, const ElementPattern *element, Variable from,
            Variable to)
{
    add_creation(action,
                 (Creation){element->span, element->variable, NULL,
                            chain_bind(chain, element->properties),
                            element->labels ? cypher_label_names(element->labels, LABEL_AND) : NIL,
                            from, to});
}

static void
add_path(Chain *chain, WriteAction *action, const PathPattern *path)
{
    for (int i = 0; i < list_length(path->nodes); i++)
        if (((const ElementPattern *) list_nth(path->nodes, i))->is_new)
            add_element(chain, action, list_nth(path->nodes, i), NO_VARIABLE, NO_VARIABLE);
    for (int i = 0; i < list_length(path->segments); i++)
    {
        const ElementPattern *edge =
            linitial(((const Segment *) list_nth(path->segments, i))->edges);
        int is_left = edge->direction == DIRECTION_LEFT;
        const ElementPattern *from = list_nth(path->nodes, i + is_left);
        const ElementPattern *to = list_nth(path->nodes, i + !is_left);

        add_element(chain, action, edge, from->variable, to->variable);
    }
    if (path->name != NULL && bms_is_member(path->variable, chain->execution->statement->read))
        add_creation(action,
                     (Creation){path->span, path->variable, chain_bind(chain, path->value)});
}

static List *
bind_changes(Chain *chain, const List *changes)
{
    List *all = NIL;

    for (int i = 0; i < list_length(changes); i++)
    {
        const Change *change = list_nth(changes, i);
        Change *bound = palloc(sizeof(Change));

        *bound = (Change){change->kind, chain_bind(chain, change->element),
                          chain_bind(chain, change->key), chain_bind(chain, change->value),
                          change->labels};
        all = lappend(all, bound);
    }
    return all;
}

static Operator *
plan_merge(const Chain *chain, const RowAction *action, const Clause *clause)
{
    Chain branch =
        chain_make(chain->execution,
                   plan_subquery(&chain->plan, bms_difference(action->reads, action->binds)));

    branch.plan.demand = (RowDemand){0};
    plan_patterns(&branch, list_make1(unconstify(Clause *, clause)));
    chain_keep(&branch, (SortBound){0});
    return branch.plan.last;
}

void
plan_update(Chain *chain, const List *clauses)
{
    const Clause *clause = linitial(clauses);
    WriteAction *action = palloc(sizeof(WriteAction));
    RowAction *base = &action->base;

    *action = (WriteAction){.execution = chain->execution,
                            .clause = clause,
                            .changes = bind_changes(chain, clause->changes),
                            .on_create = bind_changes(chain, clause->on_create),
                            .targets = chain_bind_all(chain, clause->targets)};
    for (int i = 0; i < list_length(clauses); i++)
    {
        const Clause *part = list_nth(clauses, i);

        base->reads = bms_add_members(base->reads, part->reads);
        for (int j = 0; j < list_length(part->paths); j++)
            add_path(chain, action, list_nth(part->paths, j));
    }
    if (clause->kind == CLAUSE_MERGE)
        base->branch = plan_merge(chain, base, clause);
    if (clause->query != NULL)
    {
        base->branch = plan_inner_query(chain, clause->query, true).plan.last;
        base->binds = items_variables(clause->query->columns);
    }
    if (base->branch != NULL)
        operator_prepare(base->branch, base->binds);
    write_action_finish(action);
    chain_keep(chain, (SortBound){0});
    plan_append(&chain->plan, barrier_create(base),
                clause->paths != NIL
                    ? chain_detail(chain, ((PathPattern *) linitial(clause->paths))->span)
                    : NULL);
    chain_declare(chain, base->binds, 1);
    chain->known = NIL;
}
