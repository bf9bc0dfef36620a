/* far_ends.c: looks through the stages after a hop for one that passes only certain vertices. */
#include "graticule.h"

#include "gremlin/access/condition.h"
#include "gremlin/exec/child.h"
#include "gremlin/exec/pipeline.h"
#include "gremlin/steps/far_ends.h"
#include "gremlin/steps/lookahead.h"

/* Each hop looks for itself, so a long traversal must not be walked to its end. */
#define MOST_STAGES 32

struct FarEnds
{
    Run *run;
    const ValueList *ids; /* or else */
    const Stage *where;

    TermId *terms;
    int64 count;
    bool lacks_some; /* of the ids, which a write may yet add */
    uint64 version;  /* one more than the graph's when the terms were looked up */
};

/* What the traversers are at, some stages after the hop. */
typedef enum Place
{
    AT_EDGE,
    AT_FAR_END,
    AT_ITS_ID
} Place;

typedef struct Lookahead
{
    Token direction;
    int stages_left;
    List *labels; /* given since the hop's input, which therefore cannot tell what they will mean */
    FarEnds found;
} Lookahead;

static bool
goes_to_far_end(const Stage *stage, Token direction)
{
    return stage_is(stage, "otherV") ||
           (direction == TOKEN_DIRECTION_OUT && stage_is(stage, "inV")) ||
           (direction == TOKEN_DIRECTION_IN && stage_is(stage, "outV"));
}

/* Whether it makes no difference that the stage never sees what a later one would drop. */
static bool
may_be_spared(const Stage *stage, Place place)
{
    const Step *step = stage->step;

    if (step_is(step, "gather") || step_is(step, "dedup"))
        return place != AT_ITS_ID && !step->local && step->count == 0 && step->modulators == NIL;
    return (step_flags(step) & STEP_FILTER) != 0 &&
           (step_flags_within(step) & (STEP_SIDE_EFFECT | STEP_WRITES)) == 0;
}

static bool
is_relabelled(const Lookahead *look, const Symbol *name)
{
    ListCell *cell;

    foreach (cell, look->labels)
        if (value_same(*(const Value *) lfirst(cell), name->text))
            return true;
    return false;
}

static bool
names_vertices(Lookahead *look, const Stage *stage, Place place)
{
    const Condition *condition = stage_condition(stage);
    const Symbol *label = where_target_label(stage);

    if (stage_is(stage, "is"))
        look->found.ids = predicate_alternatives(stage->state);
    else if (place == AT_FAR_END && condition != NULL && condition->kind == CONDITION_ID)
        look->found.ids = condition->alternatives;
    else if (place == AT_FAR_END && label != NULL && !is_relabelled(look, label))
        look->found.where = stage;
    return look->found.ids != NULL || look->found.where != NULL;
}

static bool look_from(Lookahead *look, const Stage *stage, Place place);

/* filter() and and() need a result from each of their children. */
static bool
look_inside(Lookahead *look, const Stage *stage, Place place)
{
    Child *const *children = stage->state;

    if (!stage_is(stage, "filter") && !stage_is(stage, "and"))
        return false;
    for (int i = 0; i < stage->step->count; i++)
        if (look_from(look, child_first_stage(children[i]), place))
            return true;
    return false;
}

static bool
look_from(Lookahead *look, const Stage *stage, Place place)
{
    for (; stage != NULL && look->stages_left-- > 0; stage = stage->next)
    {
        if (stage->step == NULL)
            continue;
        if (place == AT_EDGE && goes_to_far_end(stage, look->direction))
            place = AT_FAR_END;
        else if (place == AT_FAR_END && stage_is(stage, "id"))
            place = AT_ITS_ID;
        else if (!may_be_spared(stage, place) && !stage_is(stage, "endAt"))
            return false;
        else if ((place != AT_EDGE && names_vertices(look, stage, place)) ||
                 look_inside(look, stage, place))
            return true;
        look->labels = list_concat(look->labels, stage->step->labels);
    }
    return false;
}

FarEnds *
far_ends_find(const Stage *hop, Token direction, bool gives_vertices)
{
    MemoryContext caller = MemoryContextSwitchTo(hop->run->memory);
    Lookahead look = {direction, MOST_STAGES, list_copy(hop->step->labels), {hop->run}};
    FarEnds *ends = NULL;

    if (look_from(&look, hop->next, gives_vertices ? AT_FAR_END : AT_EDGE))
    {
        ends = palloc(sizeof(FarEnds));
        *ends = look.found;
        ends->terms = palloc((ends->ids != NULL ? ends->ids->count : 1) * sizeof(TermId));
    }
    MemoryContextSwitchTo(caller);
    return ends;
}

static void
look_up_ids(FarEnds *ends)
{
    uint64 version = graph_version(ends->run->graph) + 1;

    if (ends->version != 0 && (!ends->lacks_some || ends->version == version))
        return;
    ends->count = 0;
    for (int i = 0; i < ends->ids->count; i++)
    {
        query_tick();
        ends->terms[ends->count] = view_id_term(ends->run, VALUE_VERTEX, ends->ids->items[i]);
        ends->count += ends->terms[ends->count] != TERM_NONE;
    }
    ends->lacks_some = ends->count < ends->ids->count;
    ends->count = ids_sort_distinct(ends->terms, ends->count);
    ends->version = version;
}

int64
far_ends_terms(FarEnds *ends, const Traverser *traverser, int64 most, const TermId **terms)
{
    Value target;

    *terms = ends->terms;
    if (ends->ids != NULL)
    {
        if (ends->ids->count > most)
            return -1;
        look_up_ids(ends);
        return ends->count;
    }
    if (!where_target(ends->where, traverser, &target) || target.type != VALUE_VERTEX)
        return -1;
    ends->terms[0] = target.vertex;
    return 1;
}
