/* stream.c: appends operators to a pipeline, and keeps track of what they bind. */
#include "graticule.h"

#include "sparql/plan/stream.h"

#define MOST_ROWS 1e30
#define EXPECTED_GRAPHS 10

Stream
stream_branch(const Stream *stream)
{
    Stream branch = *stream;

    branch.first = branch.last = NULL;
    branch.pending = NIL;
    branch.is_fresh = false;
    branch.is_unrolled = false;
    return branch;
}

void
stream_append(Stream *stream, Operator *step, const VariableSet *reads)
{
    operator_attach(step, stream->execution);
    step->reads = bms_add_members(bms_intersect(reads, stream->possible), step->reads);
    if (stream->graph.name.variable != NO_VARIABLE)
        step->reads = bms_add_member(step->reads, stream->graph.name.variable);
    step->estimate = stream->rows;
    *(stream->last == NULL ? &stream->first : &stream->last->next) = step;
    stream->last = step;
    stream->is_fresh = false;
    stream->is_unrolled = false;
}

Operator *
stream_close(Stream *stream, Operator *last)
{
    stream_append(stream, last, NULL);
    return stream->first;
}

void
stream_bind(Stream *stream, const VariableSet *possible, const VariableSet *certain, double fan_out)
{
    if (!bms_is_subset(possible, stream->possible))
        stream->newest = bms_difference(possible, stream->possible);
    stream->possible = bms_union(stream->possible, possible);
    stream->certain = bms_union(stream->certain, certain);
    stream->rows = Min(stream->rows * fan_out, MOST_ROWS);
    stream->last->estimate = stream->rows;
}

void
stream_require_graph(Stream *stream)
{
    Variable active = stream->graph.name.variable;

    if (active == NO_VARIABLE || bms_is_member(active, stream->certain))
        return;
    stream_append(stream, graphs_create(active, (Place){NO_VARIABLE, TERM_NONE}), NULL);
    stream_bind(stream, bms_make_singleton(active), bms_make_singleton(active), EXPECTED_GRAPHS);
}

Place
stream_place(const Stream *stream, const PatternTerm *term)
{
    TermId id = execution_fixed_term(stream->execution, term);

    return (Place){id == TERM_NONE ? term->variable : NO_VARIABLE, id};
}
