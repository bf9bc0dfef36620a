/*
 * join_order.c: prices orders of a join's members, and searches for a cheap one.
 *
 * An order is first built greedily. If running that would take far longer than looking further,
 * one is built from each start, and the best is improved by moving one member at a time.
 */
#include "graticule.h"

#include <math.h>

#include "engine/plan/estimate.h"
#include "engine/plan/join_order.h"

/* A join with more members than this is ordered greedily, and its rows are not merged. */
#define MAX_MEMBERS_TO_SEARCH 40

/* In a very long join, so many members are weighed for each place, or more to avoid a product. */
#define MAX_CANDIDATES 256

/* Costs are in rows made. The search is worth its time above this, times the cube of the members.
 */
#define SEARCH_COST 50
#define SEEK_COST 32
#define COPIED_LOOKUP_COST 1.5
#define INTERSECT_COST 0.2 /* for each neighbour that is looked at */
#define MERGE_COST 1

#define LEAST_ROWS_TO_MERGE 2048
#define LEAST_ROWS_PER_MERGED 2
#define MOST_ROWS 1e30

typedef struct VariableState
{
    Boundness boundness;
    int mentions;  /* by members still to come */
    double domain; /* the least number of terms that a pattern so far draws it from; or 0 */
    double values; /* how many different ones the rows have */
} VariableState;

struct JoinProgress
{
    const PlanBuilder *plan;
    JoinMember *members;
    int count;
    VariableSet *variables;     /* of all the members */
    VariableState *by_variable; /* set only for those */
    bool may_merge;
    double rows;
    double cost;
};

Boundness
join_boundness(const JoinProgress *state, Place place)
{
    if (place.variable == NO_VARIABLE)
        return CERTAINLY_BOUND;
    return state->by_variable[place.variable].boundness;
}

bool
join_is_connected(const JoinProgress *state, const JoinMember *member)
{
    foreach_variable (variable, member->binds)
        if (state->by_variable[variable].boundness != UNBOUND)
            return true;
    return !bms_is_empty(member->inputs);
}

bool
join_has_inputs(const JoinProgress *state, const JoinMember *member)
{
    foreach_variable (variable, member->inputs)
        if (state->by_variable[variable].boundness != CERTAINLY_BOUND)
            return false;
    return true;
}

/* The variable in a column, if it is one of the join's own. A graph's name is not. */
static inline VariableState *
column_state(const JoinProgress *state, const JoinMember *member, int column)
{
    Variable variable = member->pattern.places[column].variable;

    if (variable == NO_VARIABLE || (column == FACT_EXTRA && member->pattern.extra != EXTRA_EDGE))
        return NULL;
    return &state->by_variable[variable];
}

/* A label's subjects are a kind of their own, and not a sample of all that has a label. */
static double
column_domain(const JoinProgress *state, JoinMember *member, int column)
{
    if (member->distinct[column] == 0)
        member->distinct[column] =
            member->pattern.is_label
                ? Max(member->size, 1)
                : estimate_distinct(state->plan->engine, &member->pattern, member->size, column);
    return member->distinct[column];
}

/* Of two sets of terms that are joined, the smaller is taken to lie within the larger. */
static double
pattern_fan_out(const JoinProgress *state, JoinMember *member)
{
    double fan_out = member->size;
    bool binds = false;

    for (int column = 0; column < FACT_COLUMNS && fan_out > 0; column++)
    {
        const VariableState *variable = column_state(state, member, column);

        if (variable == NULL)
            continue;
        if (variable->boundness == UNBOUND)
            binds = true;
        else if (state->plan->engine->optimize)
            fan_out /= fmax(column_domain(state, member, column), variable->domain);
    }
    return binds ? fan_out * member->selectivity : Min(fan_out, 1);
}

static inline double
fan_out(const JoinProgress *state, JoinMember *member)
{
    return member->fan_out != NULL ? member->fan_out(member, state)
                                   : pattern_fan_out(state, member);
}

static bool
is_waiting(const JoinProgress *state, const RowTest *test)
{
    foreach_variable (variable, test->reads)
        if (bms_is_member(variable, state->variables) &&
            state->by_variable[variable].boundness == UNBOUND)
            return true;
    return false;
}

/* For a variable that is bound. If it has only just been, a test that now runs reads it too. */
static bool
is_live(const JoinProgress *state, Variable variable, bool is_new)
{
    const RowDemand *demand = &state->plan->demand;

    if (state->by_variable[variable].mentions > 0 || !state->may_merge ||
        bms_is_member(variable, demand->read_later))
        return true;
    for (int i = 0; i < list_length(demand->tests); i++)
    {
        const RowTest *test = list_nth(demand->tests, i);

        if (bms_is_member(variable, test->reads) &&
            ((is_new && !test->is_exclusion) || is_waiting(state, test)))
            return true;
    }
    return false;
}

static void
forget_mentions(JoinProgress *state, JoinMember *member)
{
    if (member->is_forgotten)
        return;
    member->is_forgotten = true;
    foreach_variable (variable, member->inputs)
        state->by_variable[variable].mentions--;
    foreach_variable (variable, member->binds)
        state->by_variable[variable].mentions--;
}

/* Returns whether it binds a variable that is read afterwards. */
static bool
mark_joined(JoinProgress *state, JoinMember *member, double rows)
{
    bool binds_live = false;

    for (int i = -1; (i = bms_next_member(member->implies, i)) >= 0;)
    {
        state->members[i].is_implied = true;
        forget_mentions(state, &state->members[i]);
    }
    forget_mentions(state, member);
    foreach_variable (variable, member->binds)
    {
        VariableState *own = &state->by_variable[variable];
        bool is_new = own->boundness == UNBOUND;

        own->values = is_new ? rows : Min(own->values, rows);
        own->boundness = bms_is_member(variable, member->certain)
                             ? CERTAINLY_BOUND
                             : Max(own->boundness, POSSIBLY_BOUND);
        binds_live |= is_new && is_live(state, variable, true);
    }
    for (int column = 0; column < FACT_COLUMNS && member->fan_out == NULL; column++)
    {
        VariableState *own = column_state(state, member, column);

        if (own == NULL || !state->plan->engine->optimize ||
            (own->mentions == 0 && !(state->may_merge && rows >= LEAST_ROWS_TO_MERGE)))
            continue;

        double domain = column_domain(state, member, column);

        own->domain = own->domain == 0 ? domain : Min(own->domain, domain);
        own->values = Min(own->values, domain);
    }
    return binds_live;
}

static void
reset_state(JoinProgress *state, const JoinStep *steps)
{
    const PlanBuilder *plan = state->plan;

    state->rows = Max(plan->rows, 1);
    state->cost = 0;
    foreach_variable (variable, state->variables)
        state->by_variable[variable] =
            (VariableState){.boundness = bms_is_member(variable, plan->certain)    ? CERTAINLY_BOUND
                                         : bms_is_member(variable, plan->possible) ? POSSIBLY_BOUND
                                                                                   : UNBOUND,
                            .values = state->rows};
    for (int i = 0; i < state->count; i++)
    {
        steps[i].member->is_implied = steps[i].member->is_forgotten = false;
        foreach_variable (variable, steps[i].member->binds)
            state->by_variable[variable].mentions++;
        foreach_variable (variable, steps[i].member->inputs)
            state->by_variable[variable].mentions++;
    }
}

static void
move_step(JoinStep *steps, int from, int to)
{
    JoinMember *moved = steps[from].member;

    for (; from > to; from--)
        steps[from].member = steps[from - 1].member;
    for (; from < to; from++)
        steps[from].member = steps[from + 1].member;
    steps[to].member = moved;
}

/* The place, from start on, of the member that multiplies the rows least. */
static int
choose_next(const JoinProgress *state, const JoinStep *steps, int start)
{
    int best = start;
    double best_fan_out = INFINITY;
    bool best_is_product = true;

    for (int i = start; i < state->count && (i < start + MAX_CANDIDATES || best_is_product); i++)
    {
        double rows = fan_out(state, steps[i].member);
        bool is_product = rows > 1 && !join_is_connected(state, steps[i].member);

        if (isinf(rows))
            continue;
        if (!state->plan->engine->optimize)
            return i;
        if (is_product == best_is_product ? rows < best_fan_out : best_is_product)
        {
            best = i;
            best_fan_out = rows;
            best_is_product = is_product;
        }
    }
    return best;
}

/* The unbound end of a pattern that leads there from a bound variable; or NO_VARIABLE. */
static Variable
far_end(const JoinProgress *state, const JoinMember *member)
{
    const Place *places = member->pattern.places;
    Variable edge = places[FACT_EXTRA].variable;

    if (member->fan_out != NULL || member->pattern.range_count > 0 ||
        places[FACT_SUBJECT].variable == NO_VARIABLE ||
        places[FACT_OBJECT].variable == NO_VARIABLE ||
        places[FACT_PREDICATE].variable != NO_VARIABLE ||
        (edge != NO_VARIABLE &&
         (member->pattern.extra != EXTRA_EDGE || state->by_variable[edge].boundness != UNBOUND)))
        return NO_VARIABLE;

    Boundness subject = join_boundness(state, places[FACT_SUBJECT]);
    Boundness object = join_boundness(state, places[FACT_OBJECT]);

    if (Max(subject, object) != CERTAINLY_BOUND || Min(subject, object) != UNBOUND ||
        !source_is_stated(state->plan->engine->source, places[FACT_PREDICATE].id))
        return NO_VARIABLE;
    return places[subject == UNBOUND ? FACT_SUBJECT : FACT_OBJECT].variable;
}

/* Moves up to a step the later ones that lead to the same variable. */
static void
gather_closers(const JoinProgress *state, JoinStep *steps, int place)
{
    JoinStep *step = &steps[place];
    int end = Min(state->count, place + MAX_CANDIDATES);

    step->closers = 0;
    step->variable = state->plan->engine->optimize ? far_end(state, step->member) : NO_VARIABLE;
    if (step->variable == NO_VARIABLE || state->by_variable[step->variable].mentions < 2)
        return;
    for (int i = place + 1; i < end; i++)
        if (far_end(state, steps[i].member) == step->variable)
            move_step(steps, i, place + ++step->closers);
}

static double
lookup_cost(const JoinProgress *state, const JoinMember *member, double rows)
{
    if (member->fan_out != NULL)
        return rows * (member->cost != NULL ? member->cost(member, state) : SEEK_COST);
    return Min(rows * SEEK_COST, SEEK_COST + member->size + rows * COPIED_LOOKUP_COST);
}

/* How many different rows there can be in what is read afterwards; infinite if that is all of it.
 */
static double
count_live_rows(const JoinProgress *state)
{
    const PlanBuilder *plan = state->plan;
    VariableSet *carried = bms_intersect(plan->possible, plan->demand.read_later);
    double rows = bms_is_subset(carried, state->variables) ? 1 : Max(plan->rows, 1);
    bool has_dead = false;

    bms_free(carried);
    foreach_variable (variable, state->variables)
    {
        if (state->by_variable[variable].boundness == UNBOUND)
            continue;
        if (is_live(state, variable, false))
            rows *= Max(state->by_variable[variable].values, 1);
        else
            has_dead = true;
    }
    return has_dead ? rows : INFINITY;
}

static void
consider_merging(JoinProgress *state, JoinStep *step)
{
    double live_rows = count_live_rows(state);

    if (live_rows * LEAST_ROWS_PER_MERGED > state->rows)
        return;
    step->merged_rows = state->rows;
    state->cost += state->rows * MERGE_COST;
    state->rows = live_rows;
}

/* Joins a step and its closers. */
static void
price_step(JoinProgress *state, JoinStep *step)
{
    double lookups = state->rows;
    double made = lookups;
    bool binds_live = false;

    if (step->member->is_implied)
    {
        *step = (JoinStep){step->member, 1, lookups, .variable = NO_VARIABLE};
        mark_joined(state, step->member, lookups);
        return;
    }
    for (JoinStep *leg = step; leg <= step + step->closers; leg++)
    {
        leg->lookups = lookups;
        leg->merged_rows = 0;
        leg->fan_out = fan_out(state, leg->member);
        state->cost += isinf(leg->fan_out) ? INFINITY : lookup_cost(state, leg->member, lookups);
        if (leg == step + 1)
            state->cost += made * INTERSECT_COST;
        if (!isinf(leg->fan_out))
            made = Min(made * leg->fan_out, MOST_ROWS);
        binds_live |= mark_joined(state, leg->member, made);
    }

    /* What nothing reads is counted. What a filter will drop has been made all the same. */
    bool is_ranged = step->member->pattern.range_count > 0 && lookups <= 1;

    state->rows = binds_live ? made : Min(made, lookups);
    state->cost += state->rows / (is_ranged ? 1 : Max(step->member->selectivity, 1e-9));
}

static bool
has_work_left(const JoinProgress *state, const JoinStep *steps, int start)
{
    while (start < state->count && steps[start].member->is_implied)
        start++;
    return start < state->count;
}

/* Fills in the steps, whose members it orders greedily from one place on. Returns the cost. */
static double
price_order(JoinProgress *state, JoinStep *steps, int greedy_from)
{
    reset_state(state, steps);
    for (int i = 0; i < state->count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        if (i >= greedy_from)
            move_step(steps, choose_next(state, steps, i), i);
        gather_closers(state, steps, i);
        price_step(state, &steps[i]);
        i += steps[i].closers;
        if (state->may_merge && state->rows >= LEAST_ROWS_TO_MERGE &&
            has_work_left(state, steps, i + 1))
            consider_merging(state, &steps[i]);
    }
    return state->cost;
}

/* Prices best with one member moved, and keeps that order if it is cheaper. */
static bool
try_move(JoinProgress *state, JoinStep *best, double *best_cost, int from, int to, int greedy_from)
{
    JoinStep steps[MAX_MEMBERS_TO_SEARCH];

    memcpy(steps, best, state->count * sizeof(JoinStep));
    move_step(steps, from, to);

    double cost = price_order(state, steps, greedy_from);

    if (!(cost < *best_cost * 0.99))
        return false;
    *best_cost = cost;
    memcpy(best, steps, state->count * sizeof(JoinStep));
    return true;
}

static void
search_orders(JoinProgress *state, JoinMember *members, JoinStep *best, double cost)
{
    int count = state->count;
    double search_cost = (double) SEARCH_COST * count * count * count;
    bool has_improved = count > 2; /* or else the starts are all the orders */

    for (JoinMember *first = members; first < members + count && cost > search_cost; first++)
    {
        int place = 0;

        while (best[place].member != first)
            place++;
        try_move(state, best, &cost, place, 0, 1);
    }
    for (int round = 0; round < count && has_improved && cost > search_cost; round++)
    {
        has_improved = false;
        for (int from = 0; from < count; from++)
            for (int to = 0; to < count; to++)
                has_improved |= to != from && try_move(state, best, &cost, from, to, count);
    }
}

JoinStep *
join_choose_order(const PlanBuilder *plan, JoinMember *members, int count)
{
    bool searches = plan->engine->optimize && count > 1 && count <= MAX_MEMBERS_TO_SEARCH;
    JoinStep *steps = palloc(count * sizeof(JoinStep));
    JoinProgress state = {.plan = plan,
                          .members = members,
                          .count = count,
                          .by_variable = palloc(plan->engine->width * sizeof(VariableState)),
                          .may_merge = searches && plan->demand.may_merge};

    for (int i = 0; i < count; i++)
    {
        steps[i].member = &members[i];
        state.variables = bms_add_members(state.variables, members[i].binds);
        state.variables = bms_add_members(state.variables, members[i].inputs);
    }

    double cost = price_order(&state, steps, 0);

    if (searches)
        search_orders(&state, members, steps, cost);
    pfree(state.by_variable);
    bms_free(state.variables);
    return steps;
}
