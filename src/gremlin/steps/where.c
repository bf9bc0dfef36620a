/* where.c: compares a traverser with labelled objects and side effects. */
#include "graticule.h"

#include "gremlin/exec/pipeline.h"
#include "gremlin/steps/lookahead.h"
#include "gremlin/steps/steps.h"

/* What one leaf of the predicate compares with. */
typedef struct Operand
{
    const Symbol *name;
    Child *by;
    bool takes_members; /* of the collection as it is, so that repeats do not count */
} Operand;

/* The commonest tests, which have one operand and no by(). */
typedef enum PlainTest
{
    PLAIN_NONE,
    PLAIN_EQUAL,
    PLAIN_WITHIN
} PlainTest;

typedef struct Where
{
    const Symbol *start; /* NULL for the traverser's own value */
    Child *start_by;
    const Predicate *predicate;
    PlainTest plain;
    bool negated; /* the opposite of plain */
    int count;
    Operand *operands;
    Value *values; /* of the operands, for the current traverser */
} Where;

static void
choose_plain_test(Where *where, const char *name)
{
    where->negated = strcmp(name, "neq") == 0 || strcmp(name, "without") == 0;
    if (strcmp(name, where->negated ? "neq" : "eq") == 0)
        where->plain = PLAIN_EQUAL;
    else if (strcmp(name, where->negated ? "without" : "within") == 0)
        where->plain = PLAIN_WITHIN;
}

static void
where_create(Stage *stage)
{
    STAGE_STATE(Where, where, stage);
    const Step *step = stage->step;
    ByRing ring = by_ring_create(stage);

    if (step->count == 2)
        where->start = run_name(stage->run, step->arguments[0]);
    where->start_by = by_ring_at(ring, 0);
    where->predicate = step->arguments[step->count - 1].opaque;
    if (step->modulators == NIL)
        choose_plain_test(where,
                          ((const Call *) step->written->arguments[step->count - 1].opaque)->name);

    const List *leaves = predicate_leaves(where->predicate);
    where->count = list_length(leaves);
    where->operands = palloc(where->count * sizeof(Operand));
    where->values = palloc(where->count * sizeof(Value));
    for (int i = 0; i < where->count; i++)
    {
        const Predicate *leaf = list_nth(leaves, i);
        Value label = predicate_operand(leaf);
        Child *by = by_ring_at(ring, i + 1);

        if (label.type != VALUE_STRING)
            fail(ERRCODE_INVALID_PARAMETER_VALUE,
                 "where(P) requires a String scope key but encountered %s; use is(P) to compare "
                 "values",
                 value_type_name(label.type));
        where->operands[i] = (Operand){run_name(stage->run, label), by,
                                       predicate_takes_members(leaf) && child_is_identity(by)};
    }
}

/* The distinct items of an aggregate(), if those will do for the operand; else NULL. */
static inline ValueSet *
aggregated_members(const Operand *operand, const Traverser *traverser)
{
    const SideEffect *side_effect = operand->name->side_effect;

    if (!operand->takes_members || side_effect == NULL ||
        traverser_map_entry(traverser, operand->name) != NULL)
        return NULL;
    return side_effect->members;
}

/* Answers a plain test of a vertex without calling the predicate. False if it cannot. */
static inline bool
test_vertex(const Where *where, const Traverser *traverser, Value vertex, bool *passes)
{
    if (where->plain == PLAIN_EQUAL)
    {
        Value other = traverser_require(traverser, where->operands->name);

        *passes = (other.type == VALUE_VERTEX && other.vertex == vertex.vertex) != where->negated;
        return true;
    }

    const ValueSet *members = aggregated_members(where->operands, traverser);
    if (members != NULL)
        *passes = (set_find(members, vertex) >= 0) != where->negated;
    return members != NULL;
}

static bool
where_filter(Stage *stage, Traverser *traverser)
{
    Where *where = stage->state;
    Value value =
        where->start == NULL ? traverser->value : traverser_require(traverser, where->start);
    bool passes;

    if (where->plain != PLAIN_NONE && value.type == VALUE_VERTEX &&
        test_vertex(where, traverser, value, &passes))
        return passes;
    if (where->start == NULL ? !child_first(where->start_by, traverser, &value)
                             : !child_first_of(where->start_by, value, &value))
        return false;
    for (int i = 0; i < where->count; i++)
    {
        const Operand *operand = &where->operands[i];
        ValueSet *members = aggregated_members(operand, traverser);

        if (members != NULL)
            where->values[i] = value_set(members);
        else if (!child_first_of(operand->by, traverser_require(traverser, operand->name),
                                 &where->values[i]))
            return false;
    }
    return predicate_test_with(where->predicate, where->values, value, &stage->run->terms);
}

static void
label_create(Stage *stage)
{
    stage->state = run_name(stage->run, stage_argument(stage, 0));
}

static bool
start_at_push(Stage *stage, Traverser *traverser)
{
    return stage_emit(stage, traverser, traverser_require(traverser, stage->state));
}

/* The label means what it did to the traverser that where() was given. */
static bool
end_at_filter(Stage *stage, Traverser *traverser)
{
    return value_same(traverser->value, traverser_require(stage->pipeline->start, stage->state));
}

const Symbol *
where_target_label(const Stage *stage)
{
    const Where *where = stage->state;

    if (stage_is(stage, "endAt"))
        return stage->state;
    if (stage_is(stage, "where") && where->start == NULL && where->plain == PLAIN_EQUAL &&
        !where->negated)
        return where->operands->name;
    return NULL;
}

/* A where() traversal that has yet to start will start from what comes of the traverser. */
bool
where_target(const Stage *stage, const Traverser *traverser, Value *target)
{
    bool at_end = stage->step->def->filter == end_at_filter;
    const Symbol *name = at_end ? stage->state : ((const Where *) stage->state)->operands->name;

    if (at_end && stage->pipeline->start != NULL)
        traverser = stage->pipeline->start;
    return name->side_effect == NULL && traverser_select(traverser, name, TOKEN_POP_LAST, target);
}

/* The planner turns where() of a traversal into filter(), with these in place of its labels. */
const StepDef where_steps[] = {
    {"endAt", "s", STEP_INTERNAL | STEP_READS_LABELS, .create = label_create,
     .filter = end_at_filter},
    {"startAt", "s", STEP_INTERNAL | STEP_READS_LABELS, .create = label_create,
     .push = start_at_push},
    {"where", "s?p|t", STEP_FILTER | STEP_READS_LABELS, "by", where_create, .filter = where_filter},
    {0},
};
