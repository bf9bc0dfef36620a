/* path.c: steps that read a traverser's whole path. */
#include "graticule.h"

#include "gremlin/steps/steps.h"

/* Up to this length, comparing every pair of objects beats hashing them. */
#define SHORT_PATH 12

typedef struct PathReader
{
    ByRing ring;
    const Value *from; /* labels; may be NULL */
    const Value *to;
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

/* Decides for a short path of vertices and edges. */
static inline Shape
quick_shape(const Traverser *traverser)
{
    TermId terms[SHORT_PATH];
    int count = 0;

    for (; traverser != NULL; traverser = traverser_before(traverser))
    {
        if (count == SHORT_PATH || !VALUE_TYPE_IN(traverser->value, VALUE_VERTEX, VALUE_EDGE))
            return SHAPE_UNKNOWN;
        terms[count] = value_element_term(traverser->value);
        for (int i = 0; i < count; i++)
            if (terms[i] == terms[count])
                return SHAPE_CYCLIC;
        count++;
    }
    return SHAPE_SIMPLE;
}

static inline Shape
shape_of(Stage *stage, const Traverser *traverser)
{
    Shape shape = stage->step->modulators == NIL ? quick_shape(traverser) : SHAPE_UNKNOWN;
    Value path;

    if (shape != SHAPE_UNKNOWN || !read_path(stage->state, traverser, &path))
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
