/* rowwise.c: the operators that test or extend one row at a time, and keep nothing. */
#include "graticule.h"

#include "sparql/operators/operators.h"
#include "sparql/operators/quick_test.h"

typedef struct Filter
{
    Operator base;
    int count;
    QuickTest tests[FLEXIBLE_ARRAY_MEMBER];
} Filter;

typedef struct Extend
{
    Operator base;
    Variable variable;
    const Expression *expression;
    bool matters; /* something reads the variable, or may disagree with it */
} Extend;

typedef struct TripleTerm
{
    Operator base;
    Variable term;
    Place parts[3];
} TripleTerm;

typedef struct Graphs
{
    Operator base;
    Variable active;
    Place name;
} Graphs;

static bool
filter_push(Operator *self, TermId *row, int64 count)
{
    const Filter *filter = (Filter *) self;

    CHECK_FOR_INTERRUPTS();
    for (int i = 0; i < filter->count; i++)
        if (!quick_test_passes(&filter->tests[i], self->execution, row))
            return true;
    return operator_emit(self, row, count);
}

static VariableSet *
filter_prepare(Operator *self)
{
    Filter *filter = (Filter *) self;

    for (int i = 0; i < filter->count; i++)
    {
        query_tick();
        filter->tests[i] = quick_test_make(self->execution, list_nth(self->conditions, i));
    }
    return self->needed;
}

static const OperatorClass filter_class = {"Filter", filter_push, filter_prepare};

Operator *
filter_create(List *conditions)
{
    Filter *filter = operator_create(
        &filter_class, offsetof(Filter, tests) + list_length(conditions) * sizeof(QuickTest));

    filter->base.conditions = conditions;
    filter->count = list_length(conditions);
    return &filter->base;
}

static bool
extend_push(Operator *self, TermId *row, int64 count)
{
    Extend *extend = (Extend *) self;
    TermId value = extend->matters ? operator_evaluate(self, extend->expression, row) : TERM_NONE;

    if (value == TERM_NONE)
        return operator_emit(self, row, count);
    return operator_emit_binding(self, row, count, extend->variable, value);
}

static VariableSet *
extend_prepare(Operator *self)
{
    Extend *extend = (Extend *) self;

    extend->matters |= !self->execution->optimize || bms_is_member(extend->variable, self->needed);
    if (!extend->matters)
        return self->needed;
    return expression_add_variables(bms_add_member(bms_copy(self->needed), extend->variable),
                                    extend->expression);
}

static const OperatorClass extend_class = {"Bind", extend_push, extend_prepare};

Operator *
extend_create(Variable variable, const Expression *expression, bool may_be_bound)
{
    Extend *extend = operator_create(&extend_class, sizeof(Extend));

    extend->variable = variable;
    extend->expression = expression;
    extend->matters = may_be_bound;
    return &extend->base;
}

static bool
unroll_push(Operator *self, TermId *row, int64 count)
{
    Execution *execution = self->execution;

    for (int64 i = 0; i < count; i++)
    {
        query_tick();
        evaluator_set_solution_number(execution->evaluator, ++execution->call->solution_number);
        if (!operator_emit(self, row, 1))
            return false;
    }
    return true;
}

static const OperatorClass unroll_class = {NULL, unroll_push};

Operator *
unroll_create(void)
{
    return operator_create(&unroll_class, sizeof(Operator));
}

/* Matches the parts from this one on against the places, and emits the row if all agree. */
static bool
match_parts(TripleTerm *pattern, TermId *row, int64 count, const TermId parts[3], int part)
{
    if (part == 3)
        return operator_emit(&pattern->base, row, count);

    Place place = pattern->parts[part];

    if (place_value(place, row) != TERM_NONE)
        return place_value(place, row) != parts[part] ||
               match_parts(pattern, row, count, parts, part + 1);
    row[place.variable] = parts[part];

    bool more = match_parts(pattern, row, count, parts, part + 1);

    row[place.variable] = TERM_NONE;
    return more;
}

/* The planner sees to it that either the term or all its parts are bound. */
static bool
triple_term_push(Operator *self, TermId *row, int64 count)
{
    TripleTerm *pattern = (TripleTerm *) self;
    Graph *graph = self->execution->graph;
    TermId term = row[pattern->term];
    TermId parts[3];

    if (term != TERM_NONE)
    {
        if (term_tag(term) != TAG_TRIPLE)
            return true;
        rdf_triple_parts(graph, term, parts);
        return match_parts(pattern, row, count, parts, 0);
    }
    for (int i = 0; i < 3; i++)
        parts[i] = place_value(pattern->parts[i], row);
    term = rdf_triple_id(graph, parts, MISSING_IS_LOCAL);
    return term == TERM_NONE || operator_emit_binding(self, row, count, pattern->term, term);
}

static const OperatorClass triple_term_class = {"Triple term", triple_term_push};

Operator *
triple_term_create(Variable term, const Place parts[3])
{
    TripleTerm *pattern = operator_create(&triple_term_class, sizeof(TripleTerm));

    pattern->term = term;
    memcpy(pattern->parts, parts, sizeof pattern->parts);
    return &pattern->base;
}

static bool
graphs_push(Operator *self, TermId *row, int64 count)
{
    Graphs *graphs = (Graphs *) self;
    TripleSource *source = self->execution->source;
    TermId name = place_value(graphs->name, row);

    if (name != TERM_NONE)
        return !source_has_graph(source, name) ||
               operator_emit_binding(self, row, count, graphs->active, name);
    while (name < TERM_MAX && (name = source->graph_from(source, name + 1)) != TERM_NONE)
    {
        query_tick();
        if (!operator_emit_binding(self, row, count, graphs->active, name))
            return false;
    }
    return true;
}

static const OperatorClass graphs_class = {"Named graphs", graphs_push};

Operator *
graphs_create(Variable active, Place name)
{
    Graphs *graphs = operator_create(&graphs_class, sizeof(Graphs));

    graphs->active = active;
    graphs->name = name;
    return &graphs->base;
}
