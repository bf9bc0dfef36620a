/* hop.c: the steps between vertices and edges. */
#include "graticule.h"

#include "base/settings.h"
#include "gremlin/exec/pipeline.h"
#include "gremlin/steps/accessors.h"
#include "gremlin/steps/far_ends.h"
#include "gremlin/steps/lookahead.h"
#include "gremlin/steps/steps.h"
#include "value/id_map.h"

typedef struct Hop
{
    Access *access;
    Stage *next;
    Traverser *parent;

    /* Looked for when the first vertex with many edges comes. */
    FarEnds *far_ends;
    bool has_looked;

    /* When the next stage passes only one vertex, as in a search for cycles. */
    Access *reverse;
    TermId target;
    int64 probes;  /* for this target */
    int64 degree;  /* of the target, once known */
    IdMap sources; /* once listed, the vertices with edges to the target */
    bool listed;
} Hop;

/* The Direction is the first argument, or else the start of the step's name. */
static Token
hop_direction(const Step *step)
{
    switch (step->def->name[0])
    {
        case 'o':
            return TOKEN_DIRECTION_OUT;
        case 'i':
            return TOKEN_DIRECTION_IN;
        case 'b':
            return TOKEN_DIRECTION_BOTH;
        default:
            return step->arguments[0].token;
    }
}

static Access *
hop_access(Run *run, const Step *step, Token direction)
{
    int skipped = step->def->name[0] == 't';

    return access_edges(run, direction, step->arguments + skipped, step->count - skipped);
}

Access *
step_access(Run *run, const Step *step)
{
    return step_is_hop(step) ? hop_access(run, step, hop_direction(step))
                             : access_properties(run, step->arguments, step->count);
}

static bool
visit_next(void *context, Value value)
{
    Hop *hop = context;
    Traverser moved = traverser_extend(hop->parent, value);

    return hop->next->push(hop->next, &moved);
}

static bool
edges_push(Stage *stage, Traverser *traverser)
{
    Hop *hop = stage->state;

    hop->parent = traverser;
    return access_each(hop->access, traverser->value, visit_next, hop);
}

static bool
neighbours_push(Stage *stage, Traverser *traverser)
{
    Hop *hop = stage->state;

    hop->parent = traverser;
    return access_each_end(hop->access, traverser->value, visit_next, hop);
}

static bool
emit_times(Stage *stage, Traverser *parent, Value value, int64 times)
{
    Traverser moved = traverser_extend(parent, value);

    moved.bulk = bulk_multiply(moved.bulk, times);
    return times == 0 || stage_pass(stage, &moved);
}

static bool
degree_push(Stage *stage, Traverser *traverser)
{
    Hop *hop = stage->state;

    return emit_times(stage, traverser, value_null(), access_count(hop->access, traverser->value));
}

static bool
add_source(void *context, Value vertex)
{
    (*id_map_enter(context, vertex.vertex))++;
    return true;
}

/* Probes for each edge, until that has cost as much as listing the target's edges would. */
static int64
edges_to_target(Hop *hop, TermId vertex, Value target)
{
    if (target.vertex != hop->target)
    {
        hop->target = target.vertex;
        hop->probes = 0;
        hop->listed = false;
    }
    if (!hop->listed && ++hop->probes == 2)
        hop->degree = access_count(hop->reverse, target);
    if (!hop->listed && hop->probes >= 2 && hop->probes * EDGES_FOR_A_PROBE >= hop->degree)
    {
        id_map_clear(&hop->sources);
        access_each_end(hop->reverse, target, add_source, &hop->sources);
        hop->listed = true;
    }
    return hop->listed ? id_map_get(&hop->sources, vertex)
                       : access_count_between(hop->access, vertex, target.vertex);
}

static bool
target_push(Stage *stage, Traverser *traverser)
{
    Value target;

    if (traverser->value.type != VALUE_VERTEX || !where_target(stage->next, traverser, &target) ||
        target.type != VALUE_VERTEX)
        return neighbours_push(stage, traverser);
    return emit_times(stage, traverser, target,
                      edges_to_target(stage->state, traverser->value.vertex, target));
}

static FarEnds *
hop_far_ends(Stage *stage)
{
    Hop *hop = stage->state;

    if (!hop->has_looked && setting_optimize)
        hop->far_ends =
            far_ends_find(stage, hop_direction(stage->step), step_is_vertex_hop(stage->step));
    hop->has_looked = true;
    return hop->far_ends;
}

static int64
give_far_ends(void *stage, int64 most, const TermId **terms)
{
    const Hop *hop = ((Stage *) stage)->state;

    return hop_far_ends(stage) == NULL ? -1
                                       : far_ends_terms(hop->far_ends, hop->parent, most, terms);
}

static void
hop_create(Stage *stage)
{
    STAGE_STATE(Hop, hop, stage);
    Run *run = stage->run;
    Token direction = hop_direction(stage->step);

    hop->access = step_access(run, stage->step);
    hop->next = stage->next;
    access_aim(hop->access, give_far_ends, stage);
    if (!stage->step->unordered)
        access_keep_order(hop->access);
    stage->no_alloc = view_is_plain(run) && !run->writes;
    if (stage_only_counts(stage->next))
        stage->push = degree_push;
    else if (setting_optimize && stage->no_alloc && !run->without_bulk &&
             stage->push == neighbours_push && where_target_label(stage->next) != NULL)
    {
        if (direction != TOKEN_DIRECTION_BOTH)
            direction = direction == TOKEN_DIRECTION_OUT ? TOKEN_DIRECTION_IN : TOKEN_DIRECTION_OUT;
        hop->reverse = hop_access(run, stage->step, direction);
        hop->sources.memory = run->memory;
        stage->push = target_push;
    }
}

static const char *
hop_explain(Stage *stage)
{
    return stage->guarded == degree_push   ? "counted"
           : stage->guarded == target_push ? "probes for the one vertex that can pass"
           : hop_far_ends(stage) != NULL   ? "seeks the vertices that can pass"
                                           : NULL;
}

bool
step_is_hop(const Step *step)
{
    return step->def->create == hop_create;
}

bool
step_is_vertex_hop(const Step *step)
{
    return step->def->push == neighbours_push;
}

static const ValueEdge *
require_edge(const Stage *stage, Value value)
{
    if (value.type != VALUE_EDGE)
        fail(ERRCODE_DATA_EXCEPTION, "%s() needs an edge, and the traverser is of type %s",
             stage->step->def->name, value_type_name(value.type));
    return value.edge;
}

static bool
ends_push(Stage *stage, Traverser *traverser)
{
    const ValueEdge *edge = require_edge(stage, traverser->value);
    Token direction = hop_direction(stage->step);

    return (direction == TOKEN_DIRECTION_IN ||
            stage_emit(stage, traverser, value_vertex(edge->from))) &&
           (direction == TOKEN_DIRECTION_OUT ||
            stage_emit(stage, traverser, value_vertex(edge->to)));
}

static bool
other_end_push(Stage *stage, Traverser *traverser)
{
    const ValueEdge *edge = require_edge(stage, traverser->value);

    for (const Traverser *past = traverser->previous; past != NULL; past = past->previous)
        if (past->value.type == VALUE_VERTEX)
            return stage_emit(
                stage, traverser,
                value_vertex(past->value.vertex == edge->from ? edge->to : edge->from));
    fail(ERRCODE_DATA_EXCEPTION, "There exists no previous vertex in the path of otherV()");
}

#define HOP(name, signatures, function)                                                            \
    {                                                                                              \
        name, signatures, 0, "with", hop_create, function, .explain = hop_explain                  \
    }

const StepDef hop_steps[] = {
    HOP("both", "n*", neighbours_push),
    HOP("bothE", "n*", edges_push),
    HOP("in", "n*", neighbours_push),
    HOP("inE", "n*", edges_push),
    HOP("out", "n*", neighbours_push),
    HOP("outE", "n*", edges_push),
    HOP("to", "Dn*|x", neighbours_push),
    HOP("toE", "Dn*", edges_push),
    {"bothV", "", STEP_NO_ALLOC, "with", .push = ends_push},
    {"inV", "", STEP_NO_ALLOC, "with", .push = ends_push},
    {"otherV", "", STEP_NO_ALLOC, .push = other_end_push},
    {"outV", "", STEP_NO_ALLOC, "with", .push = ends_push},
    {"toV", "D", STEP_NO_ALLOC, "with", .push = ends_push},
    {0},
};
