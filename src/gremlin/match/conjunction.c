/* conjunction.c: reads the steps of a pattern as hops between variables, and tests on them. */
#include "graticule.h"

#include "gremlin/exec/bind.h"
#include "gremlin/match/conjunction.h"

#define COPY_OF(Type, ...) memcpy(palloc(sizeof(Type)), &(Type){__VA_ARGS__}, sizeof(Type))

/* Where a pattern has got to. */
typedef struct Position
{
    Variable at;
    Variable far_end; /* of the edge that it is at, if it has just come to that from a vertex */
} Position;

Variable
conjunction_resolve(const Conjunction *conjunction, Variable variable)
{
    while (variable != NO_VARIABLE)
    {
        Variable same = ((const MatchElement *) list_nth(conjunction->elements, variable))->same_as;

        if (same == variable)
            break;
        variable = same;
    }
    return variable;
}

static Variable
add_element(Conjunction *conjunction, MatchElement element)
{
    element.same_as = list_length(conjunction->elements);
    conjunction->elements =
        lappend(conjunction->elements, memcpy(palloc(sizeof element), &element, sizeof element));
    return element.same_as;
}

static Variable
find_label(const Conjunction *conjunction, Value name)
{
    ListCell *cell;

    foreach (cell, conjunction->labels)
        if (value_same(((const MatchLabel *) lfirst(cell))->name->text, name))
            return ((const MatchLabel *) lfirst(cell))->variable;
    return NO_VARIABLE;
}

static void
add_label(Conjunction *conjunction, const Symbol *name, Variable variable, bool is_given)
{
    conjunction->labels =
        lappend(conjunction->labels, COPY_OF(MatchLabel, name, variable, is_given));
}

Variable
conjunction_add_start(Conjunction *conjunction, const Symbol *name, bool is_given)
{
    Variable variable = add_element(conjunction, (MatchElement){.is_given = is_given});

    add_label(conjunction, name, variable, is_given);
    return variable;
}

void
conjunction_add_test(Conjunction *conjunction, Variable variable, const Step *step)
{
    conjunction->tests =
        lappend(conjunction->tests,
                COPY_OF(MatchTest, run_bind_step(conjunction->run, step), variable, NO_VARIABLE));
}

static bool
has_distinct_strings(const Step *step)
{
    ValueSet *seen = set_create(step->count);

    for (int i = 0; i < step->count; i++)
        if (step->arguments[i].type != VALUE_STRING)
            return false;
        else
            set_add(seen, step->arguments[i]);
    return seen->members.count == step->count;
}

static bool
read_hop(Conjunction *conjunction, const Step *step, Position *position)
{
    const char *name = step->def->name;
    bool gives_edges = name[strlen(name) - 1] == 'E';
    bool is_inward = name[0] == 'i';
    MatchHop hop = {run_bind_step(conjunction->run, step), .edge = NO_VARIABLE,
                    .is_undirected = name[0] == 'b'};

    if (conjunction_element(conjunction, position->at)->is_edge || !has_distinct_strings(hop.step))
        return false;

    Variable far_end = add_element(conjunction, (MatchElement){0});

    hop.tail = is_inward ? far_end : position->at;
    hop.head = is_inward ? position->at : far_end;
    if (gives_edges)
        hop.edge = add_element(
            conjunction, (MatchElement){.is_edge = true,
                                        .ends = {hop.is_undirected ? NO_VARIABLE : hop.tail,
                                                 hop.is_undirected ? NO_VARIABLE : hop.head}});
    conjunction->hops = lappend(conjunction->hops, memcpy(palloc(sizeof hop), &hop, sizeof hop));
    *position = gives_edges ? (Position){hop.edge, far_end} : (Position){far_end, NO_VARIABLE};
    return true;
}

static bool
read_end(Conjunction *conjunction, const Step *step, Position *position)
{
    const MatchElement *edge = conjunction_element(conjunction, position->at);

    if (!edge->is_edge)
        return false;
    position->at = step_is(step, "otherV") ? position->far_end : edge->ends[step_is(step, "inV")];
    position->far_end = NO_VARIABLE;
    return position->at != NO_VARIABLE;
}

static bool
read_condition(Conjunction *conjunction, const Step *step, Position *position)
{
    conjunction_add_test(conjunction, position->at, step);
    return true;
}

/* A side effect's key would hide a label of the same name. */
static Variable
find_compared(Conjunction *conjunction, Value name)
{
    if (name.type != VALUE_STRING || run_name(conjunction->run, name)->side_effect != NULL)
        return NO_VARIABLE;
    return find_label(conjunction, name);
}

static bool
read_where(Conjunction *conjunction, const Step *step, Position *position)
{
    Value last = step->arguments[step->count - 1];
    const Call *call = value_is_syntax(last, SYNTAX_CALL) ? last.opaque : NULL;

    if (call == NULL || call->count != 1 ||
        (strcmp(call->name, "eq") != 0 && strcmp(call->name, "neq") != 0))
        return false;

    MatchTest test = {
        step, step->count == 2 ? find_compared(conjunction, step->arguments[0]) : position->at,
        find_compared(conjunction, call->arguments[0]), call->name[0] == 'e'};

    conjunction->tests =
        lappend(conjunction->tests, memcpy(palloc(sizeof test), &test, sizeof test));
    return test.variable != NO_VARIABLE && test.other != NO_VARIABLE;
}

/* It is a pattern's last step, so nothing that it does has to be undone. */
static bool
read_bind(Conjunction *conjunction, const Step *step, Position *position)
{
    Variable known = find_label(conjunction, step->arguments[0]);

    if (known == NO_VARIABLE)
    {
        add_label(conjunction, run_name(conjunction->run, step->arguments[0]), position->at, false);
        return true;
    }

    MatchElement *labelled = conjunction_element(conjunction, known);
    MatchElement *reached = conjunction_element(conjunction, position->at);

    if (labelled->is_edge != reached->is_edge || (labelled->is_given && reached->is_given))
        return labelled == reached;
    if (reached->is_given)
        labelled->same_as = reached->same_as;
    else
        reached->same_as = labelled->same_as;
    return true;
}

/* A label inside a pattern only names an element, and binds no variable of the match(). */
static bool
read_labels(Conjunction *conjunction, const Step *step, Variable variable)
{
    ListCell *cell;

    foreach (cell, step->labels)
    {
        Value name = *(const Value *) lfirst(cell);

        for (int i = 0; i < conjunction->names->count; i++)
            if (value_same(conjunction->names->items[i], name))
                return false;
        if (find_label(conjunction, name) != NO_VARIABLE)
            return false;
        add_label(conjunction, run_name(conjunction->run, name), variable, false);
    }
    return true;
}

static bool
read_step(Conjunction *conjunction, const Step *step, Position *position)
{
    static const struct
    {
        const char *name;
        bool (*read)(Conjunction *conjunction, const Step *step, Position *position);
    } readers[] = {
        {"out", read_hop},       {"in", read_hop},          {"both", read_hop},
        {"outE", read_hop},      {"inE", read_hop},         {"bothE", read_hop},
        {"outV", read_end},      {"inV", read_end},         {"otherV", read_end},
        {"has", read_condition}, {"hasId", read_condition}, {"hasLabel", read_condition},
        {"where", read_where},   {"bind", read_bind},
    };

    query_tick();
    for (size_t i = 0; i < lengthof(readers) && step->modulators == NIL; i++)
        if (step_is(step, readers[i].name))
            return readers[i].read(conjunction, step, position) &&
                   read_labels(conjunction, step, position->at);
    return false;
}

bool
conjunction_add_pattern(Conjunction *conjunction, const Traversal *pattern)
{
    const Step *needs = linitial(pattern->steps);
    List **lists[] = {&conjunction->elements, &conjunction->labels, &conjunction->hops,
                      &conjunction->tests};
    int lengths[lengthof(lists)];
    bool is_read = needs->count > 1;

    for (int i = 1; i < needs->count; i++)
        is_read &= find_label(conjunction, needs->arguments[i]) != NO_VARIABLE;
    if (!is_read)
        return false;

    Position position = {find_label(conjunction, needs->arguments[1]), NO_VARIABLE};

    for (size_t i = 0; i < lengthof(lists); i++)
        lengths[i] = list_length(*lists[i]);
    for (int i = 1; is_read && i < list_length(pattern->steps); i++)
        is_read = read_step(conjunction, list_nth(pattern->steps, i), &position);
    for (size_t i = 0; !is_read && i < lengthof(lists); i++)
        *lists[i] = list_truncate(*lists[i], lengths[i]);
    return is_read;
}
