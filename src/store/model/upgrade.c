/* upgrade.c: looks through the values that format 1 kept in the dictionary. */
#include "graticule.h"

#include "store/cursor.h"
#include "store/model/upgrade.h"
#include "store/model/value_terms.h"
#include "store/state.h"

void
upgrade_facts(Graph *graph)
{
    FactCursor *cursor = cursor_open(graph, ORDER_OPSX, 0);
    TermId old = TERM_NONE;
    TermId new = TERM_NONE;

    cursor_seek_range(cursor, &(Fact){0}, 0, term_tag_range(TAG_VALUE));
    for (Fact fact; cursor_next_fact(cursor, &fact);)
    {
        CHECK_FOR_INTERRUPTS();
        if (fact.object != old)
            new = value_term_upgrade(graph, old = fact.object);
        if (new == old)
        {
            cursor_skip_to(cursor, old + 1);
            continue;
        }
        recent_append(graph->cache, &(Change){key_from_fact(ORDER_SPOX, fact.term), -1});
        fact.object = new;
        recent_append(graph->cache, &(Change){key_from_fact(ORDER_SPOX, fact.term), 1});
        graph->version++;
    }
    cursor_close(cursor);
}
