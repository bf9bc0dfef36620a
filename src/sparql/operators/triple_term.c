/* triple_term.c: matches a triple term against its parts. */
#include "graticule.h"

#include "sparql/operators/operators.h"

/* The three parts, and then the term. */
#define PLACES 4
#define TERM 3

typedef struct TripleTerm
{
    Operator base;
    Graph *graph;
    Place places[PLACES];
    InputRef inputs[PLACES]; /* NULL for a constant */
    OutputRef outputs[PLACES];
} TripleTerm;

static bool
match_parts(const TripleTerm *pattern, TermId ids[PLACES])
{
    TermId parts[3];

    if (term_tag(ids[TERM]) != TAG_TRIPLE)
        return false;
    rdf_triple_parts(pattern->graph, ids[TERM], parts);
    for (int i = 0; i < 3; i++)
    {
        Variable variable = pattern->places[i].variable;

        if (ids[i] != TERM_NONE && ids[i] != parts[i])
            return false;
        for (int same = i; same < 3; same++)
            if (same == i ||
                (variable != NO_VARIABLE && pattern->places[same].variable == variable))
                ids[same] = parts[i];
    }
    return true;
}

static void
triple_term_expand(Operator *self)
{
    const TripleTerm *pattern = (TripleTerm *) self;
    TermId ids[PLACES];

    for (int i = 0; i < PLACES; i++)
        ids[i] = pattern->inputs[i] ? (*pattern->inputs[i])[self->row] : pattern->places[i].id;
    if (ids[TERM] != TERM_NONE
            ? match_parts(pattern, ids)
            : (ids[TERM] = rdf_triple_id(pattern->graph, ids, MISSING_IS_LOCAL)) != TERM_NONE)
    {
        int number = operator_add_row(self, 1);

        for (int i = 0; i < PLACES; i++)
            output_set(pattern->outputs[i], number, ids[i]);
    }
    operator_finish_row(self);
}

static void
triple_term_prepare(Operator *self, const VariableSet *needed)
{
    TripleTerm *pattern = (TripleTerm *) self;
    VariableSet *variables = NULL;

    for (int i = 0; i < PLACES; i++)
        variables = variables_with(variables, pattern->places[i].variable);
    operator_prepare_join(self, needed, variables, bms_intersect(variables, needed));
    for (int i = 0; i < PLACES; i++)
    {
        if (pattern->places[i].variable != NO_VARIABLE)
            pattern->inputs[i] = operator_column(self->input, pattern->places[i].variable);
        pattern->outputs[i] = operator_output(self, pattern->places[i].variable);
    }
}

static const OperatorClass triple_term_class = {"Triple term", triple_term_prepare,
                                                operator_join_next, .expand = triple_term_expand};

Operator *
triple_term_create(Graph *graph, Variable term, const Place parts[3])
{
    TripleTerm *pattern = operator_create(&triple_term_class, sizeof(TripleTerm));

    pattern->graph = graph;
    memcpy(pattern->places, parts, 3 * sizeof(Place));
    pattern->places[TERM] = (Place){term};
    return &pattern->base;
}
