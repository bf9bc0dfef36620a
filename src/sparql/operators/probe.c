/* probe.c: EXISTS and MINUS, which stop at the first match and remember their answers. */
#include "graticule.h"

#include "base/settings.h"
#include "sparql/operators/operators.h"
#include "sparql/operators/row_set.h"

/* Remembering is given up when so many answers have hardly been asked for again. */
#define TRIAL_ANSWERS 4096
#define ANSWERS_PER_REUSE 16

struct Probe
{
    Operator *first;
    bool found;

    bool remembers;
    Columns correlated;
    TermId *key;
    RowSet keys;
    bool *answers;
    int64 answer_capacity;
    int64 reuses;
};

typedef struct SemiJoin
{
    Operator base;
    Probe *probe;
    bool keeps_matches;
} SemiJoin;

static bool
note_match(void *probe, TermId *row, int64 count)
{
    ((Probe *) probe)->found = true;
    return false;
}

Probe *
probe_create(Operator **last)
{
    Probe *probe = palloc0(sizeof(Probe));

    *last = sink_create(NULL, note_match, probe);
    return probe;
}

void
probe_set_pipeline(Probe *probe, Operator *first, VariableSet *correlated, bool is_volatile)
{
    /* A single operator answers as quickly as a memory of its answers would. */
    bool is_cheap = first->branches == NIL && (first->next == NULL || first->next->next == NULL);

    probe->first = first;
    probe->remembers = first->execution->optimize && !is_volatile && !is_cheap;
    probe->correlated = columns_of(correlated);
    probe->key = palloc(probe->correlated.count * sizeof(TermId));
    probe->keys = row_set_make(probe->correlated.count);
    pipeline_prepare(first);
}

static bool
run_probe(Probe *probe, TermId *row)
{
    probe->found = false;
    operator_push(probe->first, row, 1);
    return probe->found;
}

/* Memory is only a short cut, so it keeps to a small share of what a query may use. */
static bool
has_room(const Probe *probe)
{
    return probe->keys.count * (probe->keys.width + 2) * (int64) sizeof(TermId) <
           (int64) Min(setting_memory_limit, 1024 * 1024) * 1024 / 64;
}

bool
probe_matches(Probe *probe, TermId *row)
{
    if (!probe->remembers)
        return run_probe(probe, row);
    columns_read(probe->correlated, row, probe->key);

    int64 known = probe->keys.count;
    int64 number = has_room(probe) ? row_set_number(&probe->keys, probe->key)
                                   : row_set_find(&probe->keys, probe->key);

    if (number < 0)
        return run_probe(probe, row);
    if (number < known)
    {
        probe->reuses++;
        return probe->answers[number];
    }
    probe->remembers = known < TRIAL_ANSWERS || known < probe->reuses * ANSWERS_PER_REUSE;
    probe->answers = array_grow(probe->answers, &probe->answer_capacity, known + 1, sizeof(bool));
    probe->answers[number] = run_probe(probe, row);
    return probe->answers[number];
}

static bool
semi_join_push(Operator *self, TermId *row, int64 count)
{
    SemiJoin *join = (SemiJoin *) self;

    return probe_matches(join->probe, row) != join->keeps_matches ||
           operator_emit(self, row, count);
}

static const OperatorClass semi_join_class = {"Semi join", semi_join_push};
static const OperatorClass anti_join_class = {"Anti join", semi_join_push};

Operator *
semi_join_create(Probe *probe, bool keeps_matches)
{
    SemiJoin *join =
        operator_create(keeps_matches ? &semi_join_class : &anti_join_class, sizeof(SemiJoin));

    join->probe = probe;
    join->keeps_matches = keeps_matches;
    return &join->base;
}
