/*
 * summary.c: groups a parallel worker's rows, and gives a few rows that stand in for each group.
 *
 * A thousand values whose sum is 70 have the same sum, mean and count as one 70 and 999 zeros. So
 * the leader groups such rows as it does its own, and no aggregate needs a second phase.
 */
#include "graticule.h"

#include "engine/operators/operators.h"

/* The rest of a group's rows have no argument. */
#define MOST_RUNS (MOST_STAND_INS + 1)

typedef struct Part
{
    const Aggregation *aggregation;
    InputRef values; /* each is an AggregateValue */
    OutputRef output;
    StandIn runs[MOST_RUNS]; /* of the current group */
    int run;
} Part;

typedef struct Summary
{
    Operator base;
    int part_count;
    Part *parts;
    InputRef sizes; /* of the groups, in rows */
    int64 left;     /* of the current group's */
} Summary;

static TermId
finish_raw(const Aggregation *self, AggregateValue value)
{
    return value.term;
}

static void
start_part(Part *part, int row)
{
    const Aggregation *aggregation = part->aggregation;
    AggregateValue value = {.term = (*part->values)[row]};

    memset(part->runs, 0, sizeof part->runs);
    if (aggregation->add == NULL)
        part->runs[0] = (StandIn){term_from_boolean(true), value.count};
    else
        aggregation->summarize(aggregation, value, part->runs);
    part->runs[MOST_RUNS - 1] = (StandIn){TERM_NONE, COUNTLESS};
    part->run = 0;
}

/* A row lasts until some aggregate's run ends. */
static void
add_stand_in(Summary *summary)
{
    Part *end = summary->parts + summary->part_count;
    int64 count = summary->left;

    for (Part *part = summary->parts; part < end; part++)
    {
        while (part->runs[part->run].count == 0)
            part->run++;
        count = Min(count, part->runs[part->run].count);
    }

    int number = operator_add_row(&summary->base, count);

    for (Part *part = summary->parts; part < end; part++)
    {
        output_set(part->output, number, part->runs[part->run].argument);
        part->runs[part->run].count -= count;
    }
    summary->left -= count;
}

static void
summary_expand(Operator *self)
{
    Summary *summary = (Summary *) self;

    if (!self->resumes)
    {
        summary->left = (int64) (*summary->sizes)[self->row];
        for (int i = 0; i < summary->part_count; i++)
            start_part(&summary->parts[i], self->row);
    }
    while (summary->left > 0 && operator_room(self) > 0)
        add_stand_in(summary);
    self->resumes = true;
    if (summary->left == 0)
        operator_finish_row(self);
}

static void
summary_prepare(Operator *self, const VariableSet *needed)
{
    Summary *summary = (Summary *) self;
    VariableSet *arguments = NULL;

    for (int i = 0; i < summary->part_count; i++)
        arguments = bms_add_member(arguments, summary->parts[i].aggregation->argument->variable);
    operator_prepare_join(self, needed, variables_with(arguments, self->engine->origin), arguments);
    summary->sizes = operator_column(self->input, self->engine->origin);
    for (int i = 0; i < summary->part_count; i++)
    {
        Variable argument = summary->parts[i].aggregation->argument->variable;

        summary->parts[i].values = operator_column(self->input, argument);
        summary->parts[i].output = operator_output(self, argument);
    }
}

static const OperatorClass summary_class = {NULL, summary_prepare, operator_join_next,
                                            .expand = summary_expand};

static Aggregation *
raw_aggregation(Aggregation aggregation, Variable result)
{
    Aggregation *raw = palloc(sizeof(Aggregation));

    *raw = aggregation;
    raw->result = result;
    raw->finish = finish_raw;
    return raw;
}

/* Its grouping gives each value in place of the argument, and the group's size as the origin. */
Operator *
summary_create(Operator *input, const VariableSet *keys, const List *aggregations)
{
    Summary *summary = operator_create(&summary_class, sizeof(Summary));
    List *raw = list_make1(raw_aggregation((Aggregation){0}, input->engine->origin));

    summary->part_count = list_length(aggregations);
    summary->parts = palloc(summary->part_count * sizeof(Part));
    for (int i = 0; i < summary->part_count; i++)
    {
        const Aggregation *aggregation = list_nth(aggregations, i);

        summary->parts[i] = (Part){aggregation};
        raw = lappend(raw, raw_aggregation(*aggregation, aggregation->argument->variable));
    }
    return operator_after(operator_after(input, group_create(keys, raw, false)), &summary->base);
}
