/* constraints.c: stores a graph's constraints, and checks elements against them. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "store/change.h"
#include "store/cursor.h"
#include "store/model/constraints.h"
#include "store/model/labels.h"
#include "store/model/value_terms.h"

/* The items of a description, after which come the keys. */
enum
{
    ITEM_RULES,
    ITEM_IS_ON_EDGES,
    ITEM_LABEL,
    ITEM_KEYS
};

/* A constraint in a call's terms. */
typedef struct Rule
{
    const GraphConstraint *constraint;
    TermId label;
    TermId keys[CONSTRAINT_MAX_KEYS];
} Rule;

struct ConstraintChecker
{
    Graph *graph;
    List *rules;
    MemoryContext scratch;
    FactCursor *by_owner;
    FactCursor *by_value;
};

static bool
is_description(Value value)
{
    if (value.type != VALUE_LIST || value.list->count <= ITEM_KEYS ||
        value.list->count > ITEM_KEYS + CONSTRAINT_MAX_KEYS)
        return false;

    const Value *items = value.list->items;

    for (int i = ITEM_LABEL; i < value.list->count; i++)
        if (items[i].type != VALUE_STRING)
            return false;
    return items[ITEM_RULES].type == VALUE_INT && items[ITEM_RULES].integer >= CONSTRAINT_UNIQUE &&
           items[ITEM_RULES].integer <= (CONSTRAINT_UNIQUE | CONSTRAINT_REQUIRED) &&
           items[ITEM_IS_ON_EDGES].type == VALUE_BOOLEAN;
}

static GraphConstraint *
constraint_of_fact(Graph *graph, const Fact *fact)
{
    Value description = term_value(graph, fact->object);

    if (term_tag(fact->subject) != TAG_STRING || !is_description(description))
        fail(ERRCODE_DATA_CORRUPTED, "a constraint of graph \"%s\" is damaged", graph_name(graph));

    Value *items = description.list->items;
    ValueList *keys = value_list_create(1);
    GraphConstraint *constraint = palloc(sizeof(GraphConstraint));

    for (int i = ITEM_KEYS; i < description.list->count; i++)
        value_list_add(keys, items[i]);
    *constraint =
        (GraphConstraint){term_value(graph, fact->subject), (int) items[ITEM_RULES].integer,
                          items[ITEM_IS_ON_EDGES].boolean, items[ITEM_LABEL], keys};
    return constraint;
}

static int
compare_names(const ListCell *left, const ListCell *right)
{
    return value_order(((GraphConstraint *) lfirst(left))->name,
                       ((GraphConstraint *) lfirst(right))->name, NULL);
}

List *
constraints_read(Graph *graph)
{
    Fact fact = {.predicate = TERM_CONSTRAINT};
    List *constraints = NIL;

    if (!graph_first(graph, ORDER_PSOX, &fact, 1, &fact))
        return NIL;

    FactCursor *cursor = cursor_open(graph, ORDER_PSOX, WANT_ALL);

    cursor_seek(cursor, &fact, 1);
    while (cursor_next_fact(cursor, &fact))
        constraints = lappend(constraints, constraint_of_fact(graph, &fact));
    cursor_close(cursor);
    list_sort(constraints, compare_names);
    return constraints;
}

static Rule *
rule_of(Graph *graph, const GraphConstraint *constraint)
{
    Rule *rule = palloc(sizeof(Rule));
    const ValueList *keys = constraint->keys;

    rule->constraint = constraint;
    rule->label = name_find(graph, constraint->is_on_edges ? TAG_EDGE_LABEL : TAG_VERTEX_LABEL,
                            constraint->label.string, constraint->label.length);
    for (int i = 0; i < keys->count; i++)
        rule->keys[i] = name_find(graph, TAG_KEY, keys->items[i].string, keys->items[i].length);
    return rule;
}

static ConstraintChecker *
checker_of(Graph *graph, const List *constraints)
{
    ConstraintChecker *checker = palloc(sizeof(ConstraintChecker));
    ListCell *cell;

    *checker = (ConstraintChecker){
        graph, NIL,
        AllocSetContextCreate(CurrentMemoryContext, "constraint", ALLOCSET_DEFAULT_SIZES),
        cursor_open(graph, ORDER_PSOX, WANT_ALL), cursor_open(graph, ORDER_POSX, WANT_ALL)};
    foreach (cell, constraints)
        checker->rules = lappend(checker->rules, rule_of(graph, lfirst(cell)));
    return checker;
}

ConstraintChecker *
constraint_checker_open(Graph *graph)
{
    const List *constraints = constraints_read(graph);

    return constraints == NIL ? NULL : checker_of(graph, constraints);
}

static bool
applies(Graph *graph, const Rule *rule, TermId element)
{
    Fact fact;

    if (!rule->constraint->is_on_edges)
        return term_is_vertex(element) && vertex_has_label(graph, element, rule->label);
    return term_is_edge(element) && element_fact(graph, element, &fact) &&
           fact.predicate == rule->label;
}

static ValueList *
values_of(ConstraintChecker *checker, TermId element, TermId key)
{
    ValueList *values = value_list_create(1);
    Fact fact = {{element, key}};

    cursor_seek(checker->by_owner, &fact, 2);
    while (cursor_next_fact(checker->by_owner, &fact))
        value_list_add(values, term_value(checker->graph, fact.object));
    return values;
}

/* As in Cypher, 1 is 1.0, but one instant in two zones is two values. */
static bool
shares_value(const ValueList *left, const ValueList *right)
{
    for (int i = 0; i < left->count; i++)
        for (int j = 0; j < right->count; j++)
        {
            query_tick();
            if (value_is_temporal(left->items[i])
                    ? value_same(left->items[i], right->items[j])
                    : value_equal(left->items[i], right->items[j], NULL))
                return true;
        }
    return false;
}

static TermRanges
ranges_of(Graph *graph, Value value)
{
    if (!value_is_temporal(value))
        return value_ranges_equal(graph, value);

    TermId term = value_term_find(graph, value);

    return (TermRanges){1, {{term, term}}};
}

static int64
count_candidates(ConstraintChecker *checker, TermId key, const ValueList *values)
{
    int64 count = 0;

    for (int i = 0; i < values->count; i++)
    {
        TermRanges ranges = ranges_of(checker->graph, values->items[i]);

        for (int range = 0; range < ranges.count; range++)
        {
            cursor_seek_range(checker->by_value, &(Fact){.predicate = key}, 1,
                              ranges.ranges[range]);
            count += cursor_count(checker->by_value);
        }
    }
    return count;
}

static int
rarest_key(ConstraintChecker *checker, const Rule *rule, ValueList *const *values)
{
    int count = rule->constraint->keys->count;
    int64 fewest = PG_INT64_MAX;
    int rarest = 0;

    for (int i = 0; i < count && count > 1; i++)
    {
        int64 candidates = count_candidates(checker, rule->keys[i], values[i]);

        rarest = candidates < fewest ? i : rarest;
        fewest = Min(fewest, candidates);
    }
    return rarest;
}

static bool
is_duplicate(ConstraintChecker *checker, const Rule *rule, TermId other, ValueList *const *values)
{
    query_tick();
    if (!applies(checker->graph, rule, other))
        return false;
    for (int i = 0; i < rule->constraint->keys->count; i++)
        if (!shares_value(values[i], values_of(checker, other, rule->keys[i])))
            return false;
    return true;
}

/* Another element with these values, which has a list for each key; or TERM_NONE. */
static TermId
find_duplicate(ConstraintChecker *checker, const Rule *rule, TermId element,
               ValueList *const *values)
{
    int rarest = rarest_key(checker, rule, values);

    for (int i = 0; i < values[rarest]->count; i++)
    {
        TermRanges ranges = ranges_of(checker->graph, values[rarest]->items[i]);

        for (int range = 0; range < ranges.count; range++)
        {
            Fact fact = {.predicate = rule->keys[rarest]};

            cursor_seek_range(checker->by_value, &fact, 1, ranges.ranges[range]);
            while (cursor_next_fact(checker->by_value, &fact))
                if (fact.subject != element && is_duplicate(checker, rule, fact.subject, values))
                    return fact.subject;
        }
    }
    return TERM_NONE;
}

static char *
id_text(Graph *graph, TermId element)
{
    return value_excerpt(term_value(graph, element), NULL);
}

static void
fail_duplicate(Graph *graph, const GraphConstraint *constraint, TermId element, TermId other,
               ValueList *const *values)
{
    StringInfo text = makeStringInfo();

    for (int i = 0; i < constraint->keys->count; i++)
        appendStringInfo(
            text, "%s%s = %s", i == 0 ? "" : ", ", value_excerpt(constraint->keys->items[i], NULL),
            value_excerpt(values[i]->count == 1 ? values[i]->items[0] : value_list(values[i]),
                          NULL));
    ereport(ERROR, errcode(ERRCODE_UNIQUE_VIOLATION),
            errmsg("%s %s and %s with label \"%s\" both have %s, against constraint \"%s\"",
                   constraint->is_on_edges ? "edges" : "vertices", id_text(graph, other),
                   id_text(graph, element), value_excerpt(constraint->label, NULL), text->data,
                   value_excerpt(constraint->name, NULL)),
            errdetail("ConstraintValidationFailed: DuplicateValue."));
}

static void
fail_missing(Graph *graph, const GraphConstraint *constraint, TermId element, Value key)
{
    ereport(ERROR, errcode(ERRCODE_NOT_NULL_VIOLATION),
            errmsg("%s %s with label \"%s\" has no property \"%s\", against constraint \"%s\"",
                   constraint->is_on_edges ? "edge" : "vertex", id_text(graph, element),
                   value_excerpt(constraint->label, NULL), value_excerpt(key, NULL),
                   value_excerpt(constraint->name, NULL)),
            errdetail("ConstraintValidationFailed: MissingProperty."));
}

static void
check_rule(ConstraintChecker *checker, const Rule *rule, TermId element)
{
    const GraphConstraint *constraint = rule->constraint;
    ValueList *values[CONSTRAINT_MAX_KEYS];
    int count = 0;

    do
    {
        values[count] = values_of(checker, element, rule->keys[count]);
        if (values[count]->count == 0 && constraint->rules & CONSTRAINT_REQUIRED)
            fail_missing(checker->graph, constraint, element, constraint->keys->items[count]);
        if (values[count]->count == 0)
            return;
    } while (++count < constraint->keys->count);

    TermId other = constraint->rules & CONSTRAINT_UNIQUE
                       ? find_duplicate(checker, rule, element, values)
                       : TERM_NONE;

    if (other != TERM_NONE)
        fail_duplicate(checker->graph, constraint, element, other, values);
}

void
constraint_checker_check(ConstraintChecker *checker, TermId element)
{
    MemoryContext caller = MemoryContextSwitchTo(checker->scratch);
    ListCell *cell;

    foreach (cell, checker->rules)
    {
        query_tick();
        if (applies(checker->graph, lfirst(cell), element))
            check_rule(checker, lfirst(cell), element);
    }
    MemoryContextReset(MemoryContextSwitchTo(caller));
}

void
constraints_check_changes(Graph *graph)
{
    const TermId *elements;
    int64 count = graph_changed_elements(graph, &elements);
    ConstraintChecker *checker = count > 0 ? constraint_checker_open(graph) : NULL;

    for (int64 i = 0; checker != NULL && i < count; i++)
        constraint_checker_check(checker, elements[i]);
}

static void
check_all(Graph *graph, const GraphConstraint *constraint)
{
    ConstraintChecker *checker = checker_of(graph, list_make1((void *) constraint));
    TermId label = ((Rule *) linitial(checker->rules))->label;
    bool is_on_edges = constraint->is_on_edges;
    FactCursor *cursor = cursor_open(graph, ORDER_POSX, WANT_ALL);
    Fact fact = {.predicate = is_on_edges ? label : TERM_LABEL, .object = label};

    cursor_seek(cursor, &fact, is_on_edges ? 1 : 2);
    while (cursor_next_fact(cursor, &fact))
        constraint_checker_check(checker, is_on_edges ? fact.extra : fact.subject);
    cursor_close(cursor);
}

void
constraint_add(Graph *graph, const GraphConstraint *constraint)
{
    ValueList *description = value_list_create(ITEM_KEYS + 1);

    graph_require_model(graph, MODEL_PROPERTY);
    if (constraint->keys->count > CONSTRAINT_MAX_KEYS)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "a constraint may have at most %d keys",
             CONSTRAINT_MAX_KEYS);
    check_all(graph, constraint);
    value_list_add(description, value_int(constraint->rules));
    value_list_add(description, value_boolean(constraint->is_on_edges));
    value_list_add(description, constraint->label);
    value_list_add_all(description, constraint->keys);
    graph_add(graph, &(Fact){{value_term_add(graph, constraint->name), TERM_CONSTRAINT,
                              value_term_add(graph, value_list(description))}});
}

bool
constraint_remove(Graph *graph, Value name)
{
    Fact fact = {{value_term_find(graph, name), TERM_CONSTRAINT}};

    return graph_first(graph, ORDER_PSOX, &fact, 2, &fact) && graph_remove(graph, &fact);
}
