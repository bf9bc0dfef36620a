/* program.c: turns a program round, and reads the edges of its hops. */
#include "graticule.h"

#include "cypher/paths/program.h"

static ProgramHop *
reverse_hops(const ProgramLeg *leg)
{
    ProgramHop *hops = palloc(leg->hop_count * sizeof(ProgramHop));

    for (int i = 0; i < leg->hop_count; i++)
    {
        const ProgramHop *hop = &leg->hops[leg->hop_count - 1 - i];

        hops[i] =
            (ProgramHop){hop->to,         hop->edge,  hop->from, hop->relation, other_end(hop->key),
                         hop->conditions, hop->number};
    }
    return hops;
}

PathProgram *
program_reverse(const PathProgram *program)
{
    PathProgram *reversed = palloc(sizeof(PathProgram));
    int count = program->leg_count;

    *reversed = *program;
    reversed->is_reversed = !program->is_reversed;
    reversed->legs = palloc(count * sizeof(ProgramLeg));
    reversed->stops = palloc((count + 1) * sizeof(ProgramStop));
    for (int i = 0; i <= count; i++)
        reversed->stops[i] = program->stops[count - i];
    for (int i = 0; i < count; i++)
    {
        reversed->legs[i] = program->legs[count - 1 - i];
        reversed->legs[i].hops = reverse_hops(&reversed->legs[i]);
    }
    return reversed;
}

int64
program_longest(const PathProgram *program)
{
    int64 longest = 0;

    for (int i = 0; i < program->leg_count; i++)
        longest =
            count_plus(longest, count_times(program->legs[i].most, program->legs[i].hop_count));
    return longest;
}

static void
append_steps(PathSteps *steps, const TermId *vertices, const TermId *edges, int64 count)
{
    steps->items =
        array_grow(steps->items, &steps->capacity, steps->count + count, sizeof(PathStep));
    for (int64 i = 0; i < count; i++)
        steps->items[steps->count++] = (PathStep){vertices[i], edges[i]};
}

void
hop_add_steps(const PathProgram *program, ProgramHop *hop, TermId vertex, PathSteps *steps)
{
    Engine *engine = program->execution->engine;
    FactColumn far = other_end(hop->key);
    Fact pattern = {.predicate = hop->relation};
    FactBatch batch;

    if (hop->scan == NULL)
    {
        hop->scan = engine->source->open(
            engine->source, (ScanOptions){EXTRA_EDGE, 1 << far | WANT_EXTRA, hop->key});
        hop->lazy = lazy_copy_make((CopyName){pattern, EXTRA_EDGE, hop->key, COPY_EDGES}, 0);
    }

    const FactCopy *copy = lazy_copy_get(&hop->lazy, engine);

    if (copy != NULL)
    {
        AdjacencyRange range = adjacency_find(copy->adjacency, vertex);

        append_steps(steps, copy->adjacency->columns[0] + range.start,
                     copy->adjacency->columns[1] + range.start, range.end - range.start);
        return;
    }
    pattern.term[hop->key] = vertex;
    hop->scan->seek(hop->scan, &pattern, NULL);
    while (hop->scan->next(hop->scan, &batch))
    {
        query_tick();
        append_steps(steps, batch.column[far], batch.column[FACT_EXTRA], batch.count);
    }
}

bool
stop_admits(const PathProgram *program, int number, TermId vertex, TermId *row)
{
    const ProgramStop *stop = &program->stops[number];

    if (stop->is_given && row[stop->variable] != vertex)
        return false;
    row[stop->variable] = vertex;
    return cypher_all_hold(program->execution, stop->conditions, row);
}
