/* elements.c: names, finds and removes the elements of a property graph. */
#include "graticule.h"

#include "store/change.h"
#include "store/cursor.h"
#include "store/dictionary/dictionary.h"
#include "store/model/elements.h"
#include "store/state.h"
#include "store/write/serials.h"
#include "value/generated_id.h"

/* A larger id does not push new ids up, or one such id could use up all that remain. */
#define LARGEST_RESERVED_ID (UINT64CONST(1) << 48)

#define LONGEST_INTEGER_ID 16

TermId
name_find(Graph *graph, TermTag tag, const char *text, Size length)
{
    return term_retag(dictionary_find(graph, TAG_STRING, text, length), tag);
}

TermId
name_add(Graph *graph, TermTag tag, const char *text, Size length)
{
    return term_retag(dictionary_add(graph, TAG_STRING, text, length), tag);
}

/* The number that text is the only spelling of, or -1. */
static int64
integer_id(const char *text, Size length)
{
    int64 number = 0;

    if (length == 0 || length > LONGEST_INTEGER_ID || (text[0] == '0' && length > 1))
        return -1;
    for (Size i = 0; i < length; i++)
    {
        if (text[i] < '0' || text[i] > '9')
            return -1;
        number = number * 10 + (text[i] - '0');
    }
    return number <= TERM_INTEGER_MAX ? number : -1;
}

static TermTag
named_tag(TermTag kind)
{
    return kind - TAG_VERTEX + TAG_NAMED_VERTEX;
}

TermId
element_term_find(Graph *graph, TermTag kind, const char *text, Size length)
{
    int64 number = integer_id(text, length);

    return number >= 0 ? term_make(kind, number) : name_find(graph, named_tag(kind), text, length);
}

TermId
element_term_add(Graph *graph, TermTag kind, const char *text, Size length)
{
    int64 number = integer_id(text, length);

    if (number < 0)
        return name_add(graph, named_tag(kind), text, length);
    if ((uint64) number >= FIRST_GENERATED_ID && (uint64) number < LARGEST_RESERVED_ID)
        graph_reserve_serial(graph, number - FIRST_GENERATED_ID);
    return term_make(kind, number);
}

bool
element_exists(Graph *graph, TermId element)
{
    Fact fact;

    return term_is_vertex(element) ? vertex_exists(graph, element)
                                   : element_fact(graph, element, &fact);
}

TermId
element_term_new(Graph *graph, TermTag kind)
{
    for (;;)
    {
        TermId element = term_make(kind, FIRST_GENERATED_ID + graph_next_serial(graph));

        Fact key = {.subject = element, .extra = element};

        /* Another writer may be giving an element this very id by hand. */
        graph_assume_none(graph, kind == TAG_VERTEX ? ORDER_SPOX : ORDER_XSPO, &key, 1);
        if (term_payload(element) < LARGEST_RESERVED_ID || !element_exists(graph, element))
            return element;
        CHECK_FOR_INTERRUPTS();
    }
}

static TermId
usual_id(TermId element)
{
    uint64 number = term_payload(element);

    if (term_in_dictionary(element))
        return term_retag(element, TAG_STRING);
    return term_from_integer(number, number <= PG_INT32_MAX && term_tag(element) != TAG_PROPERTY
                                         ? WIDTH_INT
                                         : WIDTH_LONG);
}

bool
graph_has_supplied_ids(Graph *graph)
{
    if (graph->supplied_ids_version != graph->version + 1)
    {
        Fact found;

        graph->has_supplied_ids =
            graph_first(graph, ORDER_PSOX, &(Fact){.predicate = TERM_SUPPLIED_ID}, 1, &found);
        graph->supplied_ids_version = graph->version + 1;
    }
    return graph->has_supplied_ids;
}

TermId
element_id(Graph *graph, TermId element)
{
    Fact fact = {.subject = element, .predicate = TERM_SUPPLIED_ID};

    if ((graph_tracks_reads(graph) || graph_has_supplied_ids(graph)) &&
        graph_first(graph, ORDER_PSOX, &fact, 2, &fact))
        return fact.object;
    return usual_id(element);
}

bool
element_id_fact(TermId element, TermId supplied, Fact *fact)
{
    *fact = (Fact){.subject = element, .predicate = TERM_SUPPLIED_ID, .object = supplied};
    return supplied != usual_id(element);
}

bool
vertex_exists(Graph *graph, TermId vertex)
{
    Fact fact = {.subject = vertex, .predicate = TERM_LABEL};

    return graph_first(graph, ORDER_PSOX, &fact, 2, &fact);
}

TermId
vertex_label(Graph *graph, TermId vertex)
{
    Fact fact = {.subject = vertex, .predicate = TERM_LABEL};

    if (!graph_first(graph, ORDER_PSOX, &fact, 2, &fact))
        return TERM_NONE;
    if (!graph_contains(graph, &(Fact){{vertex, TERM_LATER_LABEL, fact.object}}))
        return fact.object;

    FactCursor *cursor = cursor_open(graph, ORDER_PSOX, WANT_ALL);

    cursor_seek(cursor, &fact, 2);
    while (cursor_next_fact(cursor, &fact) &&
           graph_contains(graph, &(Fact){{vertex, TERM_LATER_LABEL, fact.object}}))
        CHECK_FOR_INTERRUPTS();
    cursor_close(cursor);
    return fact.object;
}

bool
element_fact(Graph *graph, TermId element, Fact *fact)
{
    return graph_first(graph, ORDER_XSPO, &(Fact){.extra = element}, 1, fact);
}

static void
remove_matches(Graph *graph, FactOrder order, const Fact *key, int bound)
{
    Fact fact;

    check_stack_depth();
    if (!graph_first(graph, order, key, bound, &fact))
        return;

    /* Seeking from the start each time would pass again over all that was removed so far. */
    FactCursor *cursor = cursor_open(graph, order, 0);

    cursor_seek(cursor, key, bound);
    while (cursor_next_fact(cursor, &fact))
    {
        CHECK_FOR_INTERRUPTS();
        graph_remove_found(graph, &fact);
        if (fact.extra != TERM_NONE)
            remove_matches(graph, ORDER_SPOX, &(Fact){.subject = fact.extra}, 1);
    }
    cursor_close(cursor);
}

void
element_remove(Graph *graph, const Fact *fact)
{
    if (graph_remove(graph, fact) && fact->extra != TERM_NONE)
        remove_matches(graph, ORDER_SPOX, &(Fact){.subject = fact->extra}, 1);
}

void
vertex_remove(Graph *graph, TermId vertex)
{
    remove_matches(graph, ORDER_SPOX, &(Fact){.subject = vertex}, 1);
    remove_matches(graph, ORDER_OPSX, &(Fact){.object = vertex}, 1);
}

void
properties_remove(Graph *graph, TermId owner, TermId key)
{
    /* A key's values lie closer together than its owners do, and were most likely just read. */
    remove_matches(graph, ORDER_PSOX, &(Fact){.subject = owner, .predicate = key}, 2);
}
