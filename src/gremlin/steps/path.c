/* path.c: steps that read a traverser's whole path. */
#include "graticule.h"

#include "base/settings.h"
#include "gremlin/steps/steps.h"
#include "value/id_set.h"

/* Up to this length, comparing every pair of objects beats hashing them. */
#define SHORT_PATH 12

/* The elements of the long path that was tested last, up to its newest kept copy. */
typedef struct Trail
{
    const Traverser *end;
    uint64 owner; /* of end, which tells it from a later copy at the same address */
    IdSet terms;
    bool cyclic;
} Trail;

typedef struct PathReader
{
    ByRing ring;
    const Value *from; /* labels; may be NULL */
    const Value *to;
    Trail trail;
} PathReader;

static const Value *
label_of(const Step *modulator)
{
    if (modulator != NULL && modulator->arguments[0].type != VALUE_STRING)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s() of a path takes a step label",
             modulator->def->name);
    return modulator == NULL ? NULL : &modulator->arguments[0];
}

static void
path_create(Stage *stage)
{
    STAGE_STATE(PathReader, reader, stage);

    reader->ring = by_ring_create(stage);
    reader->trail.terms = id_set_make(stage->run->memory);
    reader->from = label_of(step_modulator(stage->step, "from"));
    reader->to = label_of(step_modulator(stage->step, "to"));
}

static int
last_with_label(const ValuePath *path, Value label, const char *end)
{
    for (int i = path->objects.count - 1; i >= 0; i--)
        if (!value_is_null(path->labels[i]) && set_find(path->labels[i].set, label) >= 0)
            return i;
    fail(ERRCODE_DATA_EXCEPTION, "Could not locate path %s-label: %s", end,
         value_to_cstring(label, NULL));
}

/* False if a by() has no result. */
static bool
read_path(const PathReader *reader, const Traverser *traverser, Value *result)
{
    ValuePath *path = (*result = traverser_path(traverser)).path;
    int first = reader->from == NULL ? 0 : last_with_label(path, *reader->from, "from");
    int last =
        reader->to == NULL ? path->objects.count - 1 : last_with_label(path, *reader->to, "to");

    if (first > last && path->objects.count > 0)
        fail(ERRCODE_DATA_EXCEPTION, "Could not isolate path because from comes after to");
    path->objects.count = last - first + 1;
    for (int i = 0; i < path->objects.count; i++)
    {
        path->labels[i] = path->labels[first + i];
        if (!child_first_of(by_ring_at(reader->ring, i), path->objects.items[first + i],
                            &path->objects.items[i]))
            return false;
    }
    return true;
}

static bool
path_push(Stage *stage, Traverser *traverser)
{
    Value path;

    return !read_path(stage->state, traverser, &path) || stage_emit(stage, traverser, path);
}

typedef enum Shape
{
    SHAPE_SIMPLE,
    SHAPE_CYCLIC,
    SHAPE_UNKNOWN
} Shape;

static inline bool
is_at_vertex_or_edge(const Traverser *traverser)
{
    return VALUE_TYPE_IN(traverser->value, VALUE_VERTEX, VALUE_EDGE);
}

/* Decides for a few vertices and edges: those of the path that come after start. */
static inline Shape
short_shape(const Traverser *traverser, const Traverser *start)
{
    TermId terms[SHORT_PATH];
    int count = 0;

    for (; traverser != start; traverser = traverser_before(traverser))
    {
        if (count == SHORT_PATH || !is_at_vertex_or_edge(traverser))
            return SHAPE_UNKNOWN;
        terms[count] = value_element_term(traverser->value);
        for (int i = 0; i < count; i++)
            if (terms[i] == terms[count])
                return SHAPE_CYCLIC;
        count++;
    }
    return SHAPE_SIMPLE;
}

/* Makes the trail that of the path up to a kept copy. False if that has more than elements. */
static bool
follow_trail(Trail *trail, const Traverser *end)
{
    const Traverser *known = end;

    for (; known != NULL && (known != trail->end || known->owner != trail->owner);
         known = traverser_before(known))
        if (!is_at_vertex_or_edge(known))
            return false;
    if (known == NULL)
    {
        id_set_clear(&trail->terms);
        trail->cyclic = false;
    }
    for (const Traverser *at = end; at != known; at = traverser_before(at))
        trail->cyclic |= !id_set_add(&trail->terms, value_element_term(at->value));
    trail->end = end;
    trail->owner = end->owner;
    return true;
}

/* A loop makes a path longer a little at a time, so only what is new need be looked at. */
static Shape
long_shape(Trail *trail, const Traverser *traverser)
{
    const Traverser *kept = traverser;

    while (kept != NULL && kept->owner == 0)
        kept = traverser_before(kept);

    Shape shape = kept == NULL ? SHAPE_UNKNOWN : short_shape(traverser, kept);
    if (shape != SHAPE_SIMPLE)
        return shape;
    if (!follow_trail(trail, kept))
        return SHAPE_UNKNOWN;
    for (; traverser != kept; traverser = traverser->previous)
        if (id_set_contains(&trail->terms, value_element_term(traverser->value)))
            return SHAPE_CYCLIC;
    return trail->cyclic ? SHAPE_CYCLIC : SHAPE_SIMPLE;
}

static inline Shape
shape_of(Stage *stage, const Traverser *traverser)
{
    PathReader *reader = stage->state;
    bool plain = stage->step->modulators == NIL;
    Shape shape = plain ? short_shape(traverser, NULL) : SHAPE_UNKNOWN;
    Value path;

    if (shape == SHAPE_UNKNOWN && plain && setting_optimize)
        shape = long_shape(&reader->trail, traverser);
    if (shape != SHAPE_UNKNOWN || !read_path(reader, traverser, &path))
        return shape;
    return set_from_list(path.list)->members.count == path.list->count ? SHAPE_SIMPLE
                                                                       : SHAPE_CYCLIC;
}

static bool
simple_push(Stage *stage, Traverser *traverser)
{
    return shape_of(stage, traverser) != SHAPE_SIMPLE || stage_pass(stage, traverser);
}

static bool
cyclic_push(Stage *stage, Traverser *traverser)
{
    return shape_of(stage, traverser) != SHAPE_CYCLIC || stage_pass(stage, traverser);
}

const StepDef path_steps[] = {
    {"cyclicPath", "", STEP_FILTER | STEP_READS_PATH, "by from to", path_create, cyclic_push},
    {"path", "", STEP_READS_PATH, "by from to", path_create, path_push},
    {"simplePath", "", STEP_FILTER | STEP_READS_PATH, "by from to", path_create, simple_push},
    {0},
};
