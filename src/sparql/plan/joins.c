/* joins.c: orders the members of a join by their estimated cost, and appends them. */
#include "graticule.h"

#include <math.h>

#include "sparql/plan/stream.h"

/* Up to this many members, an order is tried from each; above it, only from the smallest. */
#define MAX_MEMBERS_TO_COMPARE 12

/* In a very long join, so many members are weighed for each place, or more to avoid a product. */
#define MAX_CANDIDATES 256

/* That may take time in the square of the members. Few stacks could run a longer pipeline. */
#define MAX_MEMBERS 10000

/* A first member this small is not worth looking for a better one. */
#define SMALL_START 8

#define MAX_FINDERS 8
#define CANDIDATES_PER_TRIPLE 2 /* beyond which reading all the triples is cheaper */

#define FILTER_SELECTIVITY 0.25
#define LOOKUP_COST 2.0 /* in rows emitted */
#define PATH_FAN_OUT 50.0
#define PATTERN_FAN_OUT 2.0

typedef enum Boundness
{
    UNBOUND,
    POSSIBLY_BOUND,
    CERTAINLY_BOUND
} Boundness;

typedef struct Member
{
    const Algebra *node;
    Columns variables;        /* in the node's scope */
    const FinderPlan *finder; /* for a finder, whose node only names its variable */
    Place places[3];
    ObjectRanges objects;
    double size;        /* its solutions alone */
    double ranged_size; /* of those, the ones within objects */
    double selectivity; /* of other filters on its variables alone */
    double distinct[3]; /* by column; 0 until asked for */
} Member;

typedef struct Join
{
    Stream *stream;
    int count;
    Member *members;
    uint8 *bound; /* a Boundness by Variable, as an order is tried */
} Join;

static Fact
constants_of(const Member *member)
{
    return (Fact){.subject = member->places[0].id,
                  .predicate = member->places[1].id,
                  .object = member->places[2].id};
}

static void
measure_triple(const Stream *stream, Member *member)
{
    Fact constants = constants_of(member);
    ListCell *cell;

    member->size = estimate_triples(stream, &constants, NULL);
    if (constants.subject == TERM_NONE && constants.object == TERM_NONE)
        member->objects = pending_ranges(stream, member->places[2].variable);
    if (member->objects.count > 0)
    {
        member->ranged_size = estimate_triples(stream, &constants, &member->objects);
        return;
    }
    foreach (cell, stream->pending)
        if (pending_is_ready(lfirst(cell), member->node->in_scope))
            member->selectivity = FILTER_SELECTIVITY;
}

static Member
make_member(const Stream *stream, const Algebra *node)
{
    Member member = {
        .node = node, .variables = columns_of(node->in_scope), .selectivity = 1, .size = 1};

    query_tick();
    for (int i = 0; i < 3; i++)
        member.places[i] = node->terms[i].kind == PATTERN_ABSENT
                               ? (Place){NO_VARIABLE, TERM_NONE}
                               : stream_place(stream, &node->terms[i]);
    if (!stream->execution->optimize)
        return member;
    if (node->kind == ALGEBRA_TRIPLE)
        measure_triple(stream, &member);
    else
        member.size = estimate_solutions(stream, node);
    if (member.objects.count > 0 && member.size > 0)
        member.selectivity = member.ranged_size / member.size;
    return member;
}

/* The smallest triple pattern that binds the variable, or NULL. */
static const Member *
find_holder(const Join *join, Variable variable)
{
    const Member *holder = NULL;

    for (const Member *member = join->members; member < join->members + join->count; member++)
        if (member->node->kind == ALGEBRA_TRIPLE &&
            bms_is_member(variable, member->node->in_scope) &&
            (holder == NULL || member->size < holder->size))
            holder = member;
    return holder;
}

/* A finder is one more way to bind a variable, if that turns out cheaper. */
static void
add_finder(Join *join, Expression *condition, int side)
{
    FinderPlan plan;

    query_tick();
    if (!finder_plan_of(condition, side, &plan) ||
        bms_is_member(plan.variable, join->stream->possible))
        return;

    const Member *holder = find_holder(join, plan.variable);

    if (holder == NULL)
        return;
    plan.predicate = holder->places[FACT_PREDICATE].id;
    plan.named = join->stream->graph.named;
    plan.limit = (int64) Min(holder->size * CANDIDATES_PER_TRIPLE + FACT_BATCH_SIZE, PG_INT32_MAX);

    Member member = {.finder = memcpy(palloc(sizeof plan), &plan, sizeof plan),
                     .size = estimate_candidates(join->stream, &plan),
                     .selectivity = 1};

    member.node = algebra_make(
        (Algebra){.kind = ALGEBRA_JOIN, .in_scope = bms_make_singleton(plan.variable)});
    member.variables = columns_of(member.node->in_scope);
    if (!isinf(member.size))
        join->members[join->count++] = member;
}

static Boundness
place_boundness(const Join *join, Place place)
{
    return place.variable == NO_VARIABLE ? CERTAINLY_BOUND : join->bound[place.variable];
}

static double
triple_fan_out(const Join *join, Member *member)
{
    double fan_out = member->size;
    bool binds = false;

    for (int column = 0; column < 3 && fan_out > 0; column++)
    {
        Variable variable = member->places[column].variable;

        binds |= variable != NO_VARIABLE && join->bound[variable] == UNBOUND;
        if (variable == NO_VARIABLE || join->bound[variable] == UNBOUND ||
            !join->stream->execution->optimize)
            continue;
        if (member->distinct[column] == 0)
            member->distinct[column] =
                estimate_distinct(join->stream, member->places[FACT_PREDICATE].id, column);
        fan_out /= member->distinct[column];
    }
    return binds ? fan_out * member->selectivity : Min(fan_out, 1);
}

static bool
is_connected(const Join *join, const Member *member)
{
    if (member->finder != NULL &&
        !bms_is_subset(member->finder->inputs, join->stream->execution->parameters))
        return true;
    for (int i = 0; i < member->variables.count; i++)
        if (join->bound[member->variables.variables[i]] != UNBOUND)
            return true;
    return false;
}

static double
finder_fan_out(const Join *join, const Member *member)
{
    if (join->bound[member->finder->variable] != UNBOUND)
        return 1;
    foreach_variable (variable, member->finder->inputs)
        if (join->bound[variable] != CERTAINLY_BOUND &&
            !bms_is_member(variable, join->stream->execution->parameters))
            return INFINITY;
    return member->size;
}

/* How many rows a member gives for each row so far. Infinite if it cannot run yet. */
static double
fan_out(const Join *join, Member *member)
{
    if (member->finder != NULL)
        return finder_fan_out(join, member);

    Boundness from = place_boundness(join, member->places[0]);
    Boundness to = place_boundness(join, member->places[2]);

    switch (member->node->kind)
    {
        case ALGEBRA_TRIPLE:
            return triple_fan_out(join, member);
        case ALGEBRA_PATH:
            if (from == UNBOUND && to == UNBOUND)
                return member->size;
            return from == UNBOUND || to == UNBOUND ? PATH_FAN_OUT : 1;
        case ALGEBRA_TRIPLE_TERM:
            if (join->bound[member->node->variable] == CERTAINLY_BOUND)
                return FILTER_SELECTIVITY;
            return Min(Min(from, to), place_boundness(join, member->places[1])) == CERTAINLY_BOUND
                       ? 1
                       : INFINITY;
        case ALGEBRA_VALUES:
            return is_connected(join, member) ? FILTER_SELECTIVITY : member->size;
        default:
            return is_connected(join, member) ? Min(member->size, PATTERN_FAN_OUT) : member->size;
    }
}

static void
mark_bound(Join *join, const Member *member)
{
    for (int i = 0; i < member->variables.count; i++)
    {
        Variable variable = member->variables.variables[i];

        if (bms_is_member(variable, member->node->certain))
            join->bound[variable] = CERTAINLY_BOUND;
        else
            join->bound[variable] = Max(join->bound[variable], POSSIBLY_BOUND);
    }
}

static void
reset_variable(Join *join, Variable variable)
{
    const Stream *stream = join->stream;

    /* Parameters are constants, and connect nothing. */
    if (!bms_is_member(variable, stream->possible) ||
        bms_is_member(variable, stream->execution->parameters))
        join->bound[variable] = UNBOUND;
    else
        join->bound[variable] =
            bms_is_member(variable, stream->certain) ? CERTAINLY_BOUND : POSSIBLY_BOUND;
}

/* Only for the variables that members look at, since a query may have thousands of small joins. */
static void
reset_bound(Join *join)
{
    for (const Member *member = join->members; member < join->members + join->count; member++)
    {
        const VariableSet *inputs = member->finder != NULL ? member->finder->inputs : NULL;

        for (int i = 0; i < member->variables.count; i++)
            reset_variable(join, member->variables.variables[i]);
        foreach_variable (variable, inputs)
            reset_variable(join, variable);
    }
}

/* The place in order, from start on, of the member that multiplies the rows least. */
static int
choose_next(const Join *join, Member **order, int start)
{
    int best = start;
    double best_fan_out = INFINITY;
    bool best_is_product = true;

    CHECK_FOR_INTERRUPTS();
    for (int i = start; i < join->count && (i < start + MAX_CANDIDATES || best_is_product); i++)
    {
        double rows = fan_out(join, order[i]);
        bool is_product = rows > 1 && !is_connected(join, order[i]);

        if (isinf(rows))
            continue;
        if (!join->stream->execution->optimize)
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

/* Orders the members greedily, after first unless that is -1. Returns the cost. */
static double
order_greedily(Join *join, int first, Member **order)
{
    double rows = 1;
    double cost = 0;

    reset_bound(join);
    for (int i = 0; i < join->count; i++)
        order[i] = &join->members[i];
    for (int i = 0; i < join->count; i++)
    {
        int chosen = i == 0 && first >= 0 ? first : choose_next(join, order, i);
        Member *member = order[chosen];

        memmove(&order[i + 1], &order[i], (chosen - i) * sizeof(Member *));
        order[i] = member;
        cost += rows * LOOKUP_COST;
        rows *= fan_out(join, member);
        cost += rows / (member->objects.count > 0 && i == 0 ? 1 : Max(member->selectivity, 1e-9));
        mark_bound(join, member);
    }
    return cost;
}

static Member **
choose_order(Join *join)
{
    Member **best = palloc(join->count * sizeof(Member *));
    double best_cost = order_greedily(join, -1, best);

    if (!join->stream->execution->optimize || join->count == 1 ||
        join->count > MAX_MEMBERS_TO_COMPARE || best[0]->size <= SMALL_START)
        return best;
    for (int first = 0; first < join->count; first++)
    {
        Member *order[MAX_MEMBERS_TO_COMPARE];
        double cost = order_greedily(join, first, order);

        if (cost < best_cost)
        {
            best_cost = cost;
            memcpy(best, order, join->count * sizeof(Member *));
        }
    }
    return best;
}

/* Of two bound ends, the one bound first changes least often, and its triples stay in cache. */
static int
hash_column(const Stream *stream, const Member *member)
{
    Variable subject = member->places[FACT_SUBJECT].variable;
    Variable object = member->places[FACT_OBJECT].variable;
    bool by_subject = subject != NO_VARIABLE && bms_is_member(subject, stream->possible);
    bool by_object = object != NO_VARIABLE && bms_is_member(object, stream->possible);

    if (!stream->execution->optimize || !(by_subject || by_object))
        return -1;
    if (by_subject && by_object)
        return bms_is_member(subject, stream->newest) && !bms_is_member(object, stream->newest)
                   ? FACT_OBJECT
                   : FACT_SUBJECT;
    return by_subject ? FACT_SUBJECT : FACT_OBJECT;
}

static void
append_scan(Stream *stream, const Member *member, double fan_out)
{
    VariableSet *variables = bms_copy(member->node->in_scope);
    ScanPlan plan = {
        .places = {member->places[0], member->places[1], member->places[2], stream->graph.name},
        .named = stream->graph.named,
        .key = hash_column(stream, member),
        .lookups = stream->stops_early ? 0 : stream->rows,
        .ignores_counts = stream->ignores_counts && stream->execution->optimize};

    for (int column = 0; column < FACT_COLUMNS; column++)
    {
        Variable variable = plan.places[column].variable;

        if (variable == NO_VARIABLE)
            continue;
        variables = bms_add_member(variables, variable);
        plan.given |= bms_is_member(variable, stream->certain) << column;
    }
    if (plan.key < 0)
        plan.objects = member->objects;

    Operator *scan = scan_create(&plan);

    scan->node = member->node;
    stream_append(stream, scan, variables);
    stream_bind(stream, variables, variables, fan_out);

    /* A scan of both ends goes by subject, which so changes less often than the object. */
    if (plan.key < 0 && plan.places[FACT_OBJECT].variable != NO_VARIABLE)
        stream->newest = bms_make_singleton(plan.places[FACT_OBJECT].variable);
}

static void
append_finder(Stream *stream, const FinderPlan *plan, double fan_out)
{
    if (bms_is_member(plan->variable, stream->possible))
        return;
    stream_append(stream, finder_create(plan), plan->inputs);
    stream_bind(stream, bms_make_singleton(plan->variable), NULL, fan_out);
}

static bool
acts_as_constant(const Stream *stream, Place place)
{
    return place.variable == NO_VARIABLE || (bms_is_member(place.variable, stream->pinned) &&
                                             bms_is_member(place.variable, stream->certain));
}

static void
append_member(Stream *stream, const Member *member, double fan_out)
{
    const Algebra *node = member->node;
    const Place *places = member->places;
    Operator *step;

    if (member->finder != NULL)
    {
        append_finder(stream, member->finder, fan_out);
        return;
    }
    if (node->kind == ALGEBRA_TRIPLE)
    {
        append_scan(stream, member, fan_out);
        return;
    }
    if (node->kind == ALGEBRA_TRIPLE_TERM)
        step = triple_term_create(node->variable, places);
    else if (node->kind == ALGEBRA_PATH)
    {
        stream_require_graph(stream);
        step = closure_create(places[0], node->path, places[2], stream->graph,
                              acts_as_constant(stream, places[0]) ||
                                  acts_as_constant(stream, places[2]));
    }
    else
    {
        plan_pattern(stream, node);
        return;
    }
    step->node = node;
    stream_append(stream, step, node->in_scope);
    stream_bind(stream, node->in_scope, node->certain, fan_out);
}

void
plan_join(Stream *stream, const List *members)
{
    Join join = {stream, list_length(members)};

    if (join.count == 0)
        return;
    if (join.count > MAX_MEMBERS)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED,
             "SPARQL query joins more than the limit of %d patterns in one group", MAX_MEMBERS);
    join.members = palloc((join.count + MAX_FINDERS) * sizeof(Member));
    join.bound = palloc(stream->execution->width);
    for (int i = 0; i < join.count; i++)
    {
        plan_nulls(stream, list_nth(members, i));
        join.members[i] = make_member(stream, list_nth(members, i));
    }
    for (int i = 0; i < list_length(stream->pending) * 2; i++)
        if (join.count < list_length(members) + MAX_FINDERS)
            add_finder(&join, ((Pending *) list_nth(stream->pending, i / 2))->condition, i % 2);

    Member **order = choose_order(&join);

    reset_bound(&join);
    for (int i = 0; i < join.count; i++)
    {
        append_member(stream, order[i], fan_out(&join, order[i]));
        stream_apply_ready_filters(stream);
        mark_bound(&join, order[i]);
    }
    for (int i = 0; i < join.count; i++)
        pfree(join.members[i].variables.variables);
    pfree(join.members);
    pfree(join.bound);
}
