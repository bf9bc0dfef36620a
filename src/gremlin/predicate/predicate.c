/* predicate.c: builds predicates, joins them, and finds the terms that they can pass. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "gremlin/predicate/node.h"
#include "gremlin/predicate/predicate.h"
#include "store/dictionary/dictionary.h"

/* Predicates that are two others joined. */
static const struct
{
    const char *name;
    const char *first;
    const char *second;
    Predicate *(*join)(Predicate *left, Predicate *right);
} intervals[] = {
    {"between", "gte", "lt", predicate_and},
    {"inside", "gt", "lt", predicate_and},
    {"outside", "lt", "gt", predicate_or},
};

static const PredicateDef *
definition_at(int position)
{
    static const PredicateDef *const tables[] = {value_predicates, geo_predicates};

    for (int i = 0; i < lengthof(tables); i++)
    {
        for (const PredicateDef *def = tables[i]; def->name != NULL; def++)
        {
            if (position-- == 0)
                return def;
        }
    }
    return NULL;
}

const char *
predicate_name(int position)
{
    if (position < lengthof(intervals))
        return intervals[position].name;

    const PredicateDef *def = definition_at(position - (int) lengthof(intervals));

    return def ? def->name : NULL;
}

static void
require_count(const char *name, int count, int expected)
{
    if (count != expected)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s() takes %d argument%s, not %d", name, expected,
             expected == 1 ? "" : "s", count);
}

static Value
members_of(const Value *arguments, int count)
{
    if (count == 1 && value_is_collection(arguments[0]))
        return arguments[0];

    ValueList *members = value_list_create(count);

    value_list_add_all(members, &(ValueList){count, count, (Value *) arguments});
    return value_list(members);
}

Predicate *
predicate_create(const char *name, const Value *arguments, int count)
{
    for (int i = 0; i < lengthof(intervals); i++)
    {
        if (strcmp(name, intervals[i].name) != 0)
            continue;
        require_count(name, count, 2);
        return intervals[i].join(predicate_create(intervals[i].first, &arguments[0], 1),
                                 predicate_create(intervals[i].second, &arguments[1], 1));
    }

    Predicate *predicate = palloc0(sizeof(Predicate));
    const PredicateDef *def;

    for (int i = 0; (def = definition_at(i)) != NULL && strcmp(name, def->name) != 0;)
        i++;
    if (def == NULL)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "unknown predicate \"%s\"", name);
    predicate->def = def;
    predicate->memory = CurrentMemoryContext;
    if (def->operands < 0)
        predicate->operands[0] = members_of(arguments, count);
    else
    {
        require_count(name, count, def->operands);
        memcpy(predicate->operands, arguments, count * sizeof(Value));
    }
    if (def->prepare != NULL)
        def->prepare(predicate);
    return predicate;
}

Predicate *
predicate_equal(Value operand)
{
    return predicate_create("eq", &operand, 1);
}

static Predicate *
connect_predicates(Connective connective, Predicate *left, Predicate *right)
{
    Predicate *predicate = palloc(sizeof(Predicate));

    *predicate = (Predicate){connective, left, right};
    return predicate;
}

Predicate *
predicate_and(Predicate *left, Predicate *right)
{
    return connect_predicates(CONNECTIVE_AND, left, right);
}

Predicate *
predicate_or(Predicate *left, Predicate *right)
{
    return connect_predicates(CONNECTIVE_OR, left, right);
}

Predicate *
predicate_not(Predicate *predicate)
{
    return connect_predicates(CONNECTIVE_NOT, predicate, NULL);
}

typedef struct Trial
{
    Value value;
    const TermReader *terms;
    const Value *operands; /* for the leaves to come; NULL if they have their own */
} Trial;

/* Only caches change in a predicate that is tested. */
static inline bool
test_leaf(const Predicate *leaf, Value value, const TermReader *terms)
{
    return leaf->def->test((Predicate *) leaf, value, terms) != leaf->def->negated;
}

bool
predicate_takes_members(const Predicate *leaf)
{
    return leaf->def->operands < 0;
}

Value
predicate_operand(const Predicate *leaf)
{
    Value operand = leaf->operands[0];

    if (!predicate_takes_members(leaf))
        return operand;
    return operand.list->count > 0 ? operand.list->items[0] : value_null();
}

static bool
test_leaf_with(const Predicate *leaf, Value operand, const Trial *trial)
{
    Predicate resolved = {
        .def = leaf->def, .operands = {operand, leaf->operands[1]}, .memory = CurrentMemoryContext};

    /* The leaf's index of members serves from test to test. */
    if (predicate_takes_members(leaf))
    {
        resolved.operands[0] = members_of(&operand, 1);
        resolved.prepared = leaf->prepared;
    }
    else if (leaf->def->prepare != NULL)
        leaf->def->prepare(&resolved);
    return test_leaf(&resolved, trial->value, trial->terms);
}

static bool
test_tree(const Predicate *predicate, Trial *trial)
{
    if (predicate->connective == CONNECTIVE_NONE)
        return trial->operands ? test_leaf_with(predicate, *trial->operands++, trial)
                               : test_leaf(predicate, trial->value, trial->terms);
    check_stack_depth();

    bool left = test_tree(predicate->left, trial);

    if (predicate->connective == CONNECTIVE_NOT)
        return !left;

    /* Given operands are taken in turn, so then there is no short cut. */
    if (trial->operands == NULL && left == (predicate->connective == CONNECTIVE_OR))
        return left;

    bool right = test_tree(predicate->right, trial);

    return predicate->connective == CONNECTIVE_OR ? left || right : left && right;
}

bool
predicate_test(const Predicate *predicate, Value value, const TermReader *terms)
{
    if (predicate->connective == CONNECTIVE_NONE)
        return test_leaf(predicate, value, terms);
    return test_tree(predicate, &(Trial){value, terms});
}

bool
predicate_test_with(const Predicate *predicate, const Value *operands, Value value,
                    const TermReader *terms)
{
    return test_tree(predicate, &(Trial){value, terms, operands});
}

/* The table starts with eq and neq. */
static bool
is_equality(const Predicate *predicate)
{
    return predicate->def == &value_predicates[0] || predicate->def == &value_predicates[1];
}

static TermId
operand_term(Predicate *leaf, Graph *graph)
{
    /* A string that was missing may have been added since. */
    if (!leaf->has_term || (leaf->term == TERM_NONE && leaf->version != graph_version(graph)))
    {
        leaf->term = value_term_find(graph, leaf->operands[0]);
        leaf->version = graph_version(graph);
        leaf->has_term = true;
    }
    return leaf->term;
}

bool
predicate_test_term(const Predicate *predicate, Graph *graph, TermId term)
{
    if (predicate->operands[0].type == VALUE_STRING && is_equality(predicate) &&
        term_tag(term) == TAG_STRING && !term_is_local(term))
        return (term == operand_term((Predicate *) predicate, graph)) != predicate->def->negated;

    /* A stored value holds no element, so testing it makes no further call into the store. */
    return predicate_test(predicate, term_value_peek(graph, term), NULL);
}

static List *
append_leaves(List *leaves, const Predicate *predicate)
{
    check_stack_depth();
    if (predicate == NULL)
        return leaves;
    if (predicate->connective == CONNECTIVE_NONE)
        return lappend(leaves, unconstify(Predicate *, predicate));
    return append_leaves(append_leaves(leaves, predicate->left), predicate->right);
}

List *
predicate_leaves(const Predicate *predicate)
{
    return append_leaves(NIL, predicate);
}

Predicate *
predicate_map(const Predicate *predicate, OperandResolver resolve, void *argument)
{
    check_stack_depth();
    if (predicate->connective != CONNECTIVE_NONE)
        return connect_predicates(
            predicate->connective, predicate_map(predicate->left, resolve, argument),
            predicate->right ? predicate_map(predicate->right, resolve, argument) : NULL);

    Value operands[] = {resolve(argument, predicate->operands[0]), predicate->operands[1]};

    if (predicate_takes_members(predicate))
    {
        const ValueList *members = predicate->operands[0].list;

        operands[0] = value_list(value_list_create(members->count));
        for (int i = 0; i < members->count; i++)
        {
            query_tick();
            value_list_add(operands[0].list, resolve(argument, members->items[i]));
        }
    }
    return predicate_create(predicate->def->name, operands, Max(predicate->def->operands, 1));
}

Predicate *
predicate_with_operand(const Predicate *predicate, Value operand, bool conversely)
{
    const PredicateDef *def = predicate->def;

    if (def == NULL || def->converse == NULL ||
        (strncmp(def->name, "geo", strlen("geo")) == 0 && operand.type != VALUE_GEOMETRY))
        return NULL;
    return predicate_create(conversely ? def->converse : def->name,
                            (Value[]){operand, predicate->operands[1]}, def->operands);
}

const ValueList *
predicate_alternatives(const Predicate *predicate)
{
    if (predicate->connective != CONNECTIVE_NONE || predicate->def->negated)
        return NULL;
    if (predicate_takes_members(predicate))
        return predicate->operands[0].list;
    if (!is_equality(predicate))
        return NULL;

    ValueList *only = value_list_create(1);

    value_list_add(only, predicate->operands[0]);
    return only;
}

void
range_list_add(RangeList *ranges, TermRange range)
{
    ranges->items =
        array_grow(ranges->items, &ranges->capacity, ranges->count + 1, sizeof(TermRange));
    ranges->items[ranges->count++] = range;
}

#define ST_SORT sort_ranges
#define ST_ELEMENT_TYPE TermRange
#define ST_COMPARE(a, b) (((a)->first > (b)->first) - ((a)->first < (b)->first))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

/* Sorts the ranges, and joins those that overlap or touch. */
static void
normalize_ranges(RangeList *ranges)
{
    int64 kept = 0;

    if (ranges->count < 2)
        return;
    sort_ranges(ranges->items, ranges->count);
    for (int64 i = 1; i < ranges->count; i++)
    {
        TermRange *last = &ranges->items[kept];

        if (ranges->items[i].first <= last->last + 1)
            last->last = Max(last->last, ranges->items[i].last);
        else
            ranges->items[++kept] = ranges->items[i];
    }
    ranges->count = kept + 1;
}

static void
add_intersection(RangeList *ranges, RangeList *left, RangeList *right)
{
    normalize_ranges(left);
    normalize_ranges(right);
    for (int64 i = 0, j = 0; i < left->count && j < right->count;)
    {
        TermRange a = left->items[i];
        TermRange b = right->items[j];
        TermRange both = {Max(a.first, b.first), Min(a.last, b.last)};

        if (both.first <= both.last)
            range_list_add(ranges, both);
        i += a.last <= b.last;
        j += b.last <= a.last;
    }
}

static void
add_ranges(const Predicate *predicate, Graph *graph, RangeList *ranges)
{
    check_stack_depth();
    if (predicate->connective == CONNECTIVE_AND)
    {
        RangeList left = {0};
        RangeList right = {0};

        add_ranges(predicate->left, graph, &left);
        add_ranges(predicate->right, graph, &right);
        add_intersection(ranges, &left, &right);
    }
    else if (predicate->connective == CONNECTIVE_OR)
    {
        add_ranges(predicate->left, graph, ranges);
        add_ranges(predicate->right, graph, ranges);
    }
    else if (predicate->connective == CONNECTIVE_NONE && predicate->def->narrow != NULL)
        predicate->def->narrow((Predicate *) predicate, graph, ranges);
    else
        range_list_add(ranges, (TermRange){TERM_NONE, TERM_MAX});
}

int
predicate_term_ranges(const Predicate *predicate, Graph *graph, TermId key, TermRange **ranges)
{
    RangeList found = {.key = key};

    add_ranges(predicate, graph, &found);
    normalize_ranges(&found);
    *ranges = found.items;
    return found.count == 1 && found.items[0].first == TERM_NONE ? -1 : (int) found.count;
}
