/* named_graphs.c: joins rows with the names of the dataset's named graphs. */
#include "graticule.h"

#include "sparql/operators/operators.h"

typedef struct NamedGraphs
{
    Operator base;
    Variable active;
    Place name;
    InputRef names;
    OutputRef output;
    TermId last; /* that the current row has been joined with */
} NamedGraphs;

static void
named_graphs_expand(Operator *self)
{
    NamedGraphs *graphs = (NamedGraphs *) self;
    Source *source = self->engine->source;
    TermId given = (*graphs->names)[self->row];
    TermId least = given != TERM_NONE ? given : self->resumes ? graphs->last + 1 : 1;

    graphs->last = source->graph_from(source, least);
    if (graphs->last != TERM_NONE && (given == TERM_NONE || graphs->last == given))
        output_set(graphs->output, operator_add_row(self, 1), graphs->last);
    self->resumes = true;
    if (given != TERM_NONE || graphs->last == TERM_NONE || graphs->last >= TERM_MAX)
        operator_finish_row(self);
}

static void
named_graphs_prepare(Operator *self, const VariableSet *needed)
{
    NamedGraphs *graphs = (NamedGraphs *) self;

    operator_prepare_join(self, needed, variables_with(NULL, graphs->name.variable),
                          bms_make_singleton(graphs->active));
    graphs->names = operator_place(self->input, graphs->name);
    graphs->output = operator_output(self, graphs->active);
}

static const OperatorClass named_graphs_class = {"Named graphs", named_graphs_prepare,
                                                 operator_join_next, .expand = named_graphs_expand};

Operator *
named_graphs_create(Variable active, Variable name)
{
    NamedGraphs *graphs = operator_create(&named_graphs_class, sizeof(NamedGraphs));

    graphs->active = active;
    graphs->name = (Place){name};
    return &graphs->base;
}
