/* element_search.c: the indexed look-up behind an upsert. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "store/cursor.h"
#include "store/model/element_search.h"
#include "store/model/elements.h"
#include "store/model/value_terms.h"

typedef struct PropertyTest
{
    TermId key;
    Value value;
    TermRanges ranges;
} PropertyTest;

typedef struct ElementSearch
{
    Editor *editor;
    bool for_edges;
    TermId id;
    Fact shape; /* the element's own fact, with TERM_NONE where anything will do */
    PropertyTest *conditions;
    int count;
    ValueSet *candidates;
} ElementSearch;

/* Each of these two is false if nothing can match. */
static bool
add_condition(ElementSearch *search, Value key, Value value)
{
    Graph *graph = search->editor->graph;

    PropertyTest *condition = &search->conditions[search->count++];
    condition->key = name_find(graph, TAG_KEY, key.string, key.length);
    condition->value = value;
    condition->ranges = value_ranges_equal(graph, value);
    return condition->key != TERM_NONE && condition->ranges.count > 0;
}

static bool
add_token(ElementSearch *search, Token token, Value value)
{
    Graph *graph = search->editor->graph;
    Fact *shape = &search->shape;

    if (token == TOKEN_T_LABEL)
    {
        TermId *label = search->for_edges ? &shape->predicate : &shape->object;

        *label = name_find(graph, search->for_edges ? TAG_EDGE_LABEL : TAG_VERTEX_LABEL,
                           value.string, value.length);
        return *label != TERM_NONE;
    }

    TermId *term = token == TOKEN_T_ID            ? &search->id
                   : token == TOKEN_DIRECTION_OUT ? &shape->subject
                                                  : &shape->object;
    *term = element_term_of_id(
        graph, token == TOKEN_T_ID && search->for_edges ? TAG_EDGE : TAG_VERTEX, value);
    return *term != TERM_NONE;
}

static void
consider_fact(ElementSearch *search, const Fact *fact)
{
    query_tick();
    for (int column = FACT_SUBJECT; column <= FACT_OBJECT; column++)
        if (search->shape.term[column] != TERM_NONE &&
            search->shape.term[column] != fact->term[column])
            return;
    if (!search->for_edges)
        set_add(search->candidates, value_vertex(fact->subject));
    else if (term_is_edge(fact->extra))
        set_add(search->candidates,
                value_edge(fact->subject, fact->predicate, fact->object, fact->extra));
}

static void
consider_element(ElementSearch *search, TermId element)
{
    Graph *graph = search->editor->graph;
    Fact fact = {{element, TERM_LABEL, search->shape.object}};

    query_tick();
    if (search->for_edges
            ? term_is_edge(element) && element_fact(graph, element, &fact)
            : graph_first(graph, ORDER_SPOX, &fact, 2 + (fact.object != TERM_NONE), &fact))
        consider_fact(search, &fact);
}

/* Selects the narrowest range that holds every fact of the shape. */
static FactCursor *
seek_shape(ElementSearch *search)
{
    static const FactOrder orders[] = {ORDER_SPOX, ORDER_OPSX, ORDER_PSOX};
    FactOrder best = ORDER_XSPO;
    int longest = 0;

    for (size_t i = 0; i < lengthof(orders); i++)
    {
        int bound = 0;

        while (search->shape.term[fact_order_columns[orders[i]][bound]] != TERM_NONE)
            bound++;
        if (bound > longest)
        {
            best = orders[i];
            longest = bound;
        }
    }

    FactCursor *cursor = editor_cursor(search->editor, best);
    cursor_seek(cursor, &search->shape, longest);
    return cursor;
}

static FactCursor *
seek_values(ElementSearch *search, const PropertyTest *condition, int range)
{
    FactCursor *cursor = editor_cursor(search->editor, ORDER_POSX);

    cursor_seek_range(cursor, &(Fact){.predicate = condition->key}, 1,
                      condition->ranges.ranges[range]);
    return cursor;
}

/* NULL if the shape itself leaves the fewest candidates. */
static const PropertyTest *
rarest_condition(ElementSearch *search)
{
    const Fact *shape = &search->shape;
    const PropertyTest *rarest = NULL;
    int64 fewest = PG_INT64_MAX;

    if (search->for_edges && (shape->subject != TERM_NONE || shape->object != TERM_NONE))
        fewest = search->count > 0 ? cursor_estimate(seek_shape(search)) : 0;
    else if (search->count == 1 && !search->for_edges && shape->object == TERM_NONE)
        return search->conditions;
    for (int i = 0; i < search->count && fewest > 1; i++)
    {
        int64 count = 0;

        for (int range = 0; range < search->conditions[i].ranges.count; range++)
            count += cursor_estimate(seek_values(search, &search->conditions[i], range));
        if (count < fewest)
        {
            rarest = &search->conditions[i];
            fewest = count;
        }
    }
    return fewest > 1 && cursor_estimate(seek_shape(search)) < fewest ? NULL : rarest;
}

static void
gather_candidates(ElementSearch *search)
{
    const PropertyTest *rarest = rarest_condition(search);
    Fact fact;

    for (int range = 0; rarest != NULL && range < rarest->ranges.count; range++)
        for (FactCursor *cursor = seek_values(search, rarest, range);
             cursor_next_fact(cursor, &fact);)
            consider_element(search, fact.subject);
    if (rarest == NULL)
        for (FactCursor *cursor = seek_shape(search); cursor_next_fact(cursor, &fact);)
            consider_fact(search, &fact);
}

/* A string has only one term, which is its one range. */
static bool
has_value(Graph *graph, TermId term, const PropertyTest *condition)
{
    if (condition->value.type == VALUE_STRING)
        return term == condition->ranges.ranges[0].first;
    return value_equal(term_value_peek(graph, term), condition->value, NULL);
}

static bool
meets(ElementSearch *search, Value element, const PropertyTest *condition)
{
    FactCursor *cursor = editor_cursor(search->editor, ORDER_SPOX);
    Fact fact = {{value_element_term(element), condition->key}};

    query_tick();
    cursor_seek(cursor, &fact, 2);
    while (cursor_next_fact(cursor, &fact))
        if (has_value(search->editor->graph, fact.object, condition))
            return true;
    return false;
}

ValueList *
search_elements(Editor *editor, ValueType type, const ValueMap *description)
{
    ValueList *matches = value_list_create(1);
    ElementSearch search = {
        .editor = editor,
        .for_edges = type == VALUE_EDGE,
        .shape.predicate = type == VALUE_EDGE ? TERM_NONE : TERM_LABEL,
        .candidates = set_create(1),
    };

    memory_limit_reserve(map_count(description) * sizeof(PropertyTest));
    search.conditions = palloc(map_count(description) * sizeof(PropertyTest));
    for (int i = 0; i < map_count(description); i++)
    {
        Value key = map_key(description, i);

        if (!(key.type == VALUE_TOKEN ? add_token(&search, key.token, description->values[i])
                                      : add_condition(&search, key, description->values[i])))
            return matches;
    }
    if (search.id != TERM_NONE)
        consider_element(&search, search.id);
    else
        gather_candidates(&search);

    for (int i = 0; i < search.candidates->members.count; i++)
    {
        Value element = search.candidates->members.items[i];
        int met = 0;

        while (met < search.count && meets(&search, element, &search.conditions[met]))
            met++;
        if (met == search.count)
            value_list_add(matches, element);
    }
    return matches;
}
