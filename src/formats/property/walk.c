/* walk.c: scans the vertices or edges of a graph, and surveys their keys and types. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/text.h"
#include "formats/element_view.h"
#include "formats/property/walk.h"
#include "store/cursor.h"
#include "store/model/labels.h"
#include "store/model/value_terms.h"

static WalkedElement
vertex_of_fact(Graph *graph, const Fact *fact)
{
    WalkedElement walked = {value_vertex(fact->subject), term_value(graph, fact->subject),
                            term_value(graph, fact->object)};

    if (fact->object == TERM_NO_LABEL || graph_count(graph, ORDER_PSOX, fact, 2) > 1)
        walked.labels = vertex_labels(graph, fact->subject);
    if (walked.labels != NULL && walked.labels->count > 0)
        walked.label = walked.labels->items[0];
    return walked;
}

static WalkedElement
element_of_fact(Graph *graph, const Fact *fact)
{
    if (fact->predicate == TERM_LABEL)
        return vertex_of_fact(graph, fact);
    return (WalkedElement){value_edge(fact->subject, fact->predicate, fact->object, fact->extra),
                           term_value(graph, fact->extra), term_value(graph, fact->predicate),
                           term_value(graph, fact->subject), term_value(graph, fact->object)};
}

static void
visit_selection(Graph *graph, FactCursor *cursor, ElementVisitor visit, void *state)
{
    ElementView view = element_view_of_graph(graph);
    MemoryContext scratch =
        AllocSetContextCreate(CurrentMemoryContext, "exported element", ALLOCSET_DEFAULT_SIZES);
    TermId previous = TERM_NONE;
    Fact fact;

    while (cursor_next_fact(cursor, &fact))
    {
        if (fact.predicate == TERM_LABEL && fact.subject == previous)
            continue;
        previous = fact.subject;

        MemoryContext outer = MemoryContextSwitchTo(scratch);
        WalkedElement walked = element_of_fact(graph, &fact);

        CHECK_FOR_INTERRUPTS();
        walked.properties = view.properties(view.terms.source, walked.element);
        visit(state, &walked);
        MemoryContextSwitchTo(outer);
        MemoryContextReset(scratch);
    }
    MemoryContextDelete(scratch);
}

void
walk_graph(Graph *graph, TermTag kind, ElementVisitor visit, void *state)
{
    FactCursor *cursor = cursor_open(graph, kind == TAG_VERTEX ? ORDER_PSOX : ORDER_XSPO, WANT_ALL);
    TermTag tags[] = {kind, kind == TAG_VERTEX ? TAG_NAMED_VERTEX : TAG_NAMED_EDGE};
    Fact key = {.predicate = TERM_LABEL};

    for (size_t i = 0; i < lengthof(tags); i++)
    {
        cursor_seek_range(cursor, &key, kind == TAG_VERTEX ? 1 : 0, term_tag_range(tags[i]));
        visit_selection(graph, cursor, visit, state);
    }
    cursor_close(cursor);
}

void
labels_append_json(StringInfo out, const ValueList *labels)
{
    appendStringInfoChar(out, '[');
    for (int i = 0; i < labels->count; i++)
    {
        appendStringInfoString(out, i == 0 ? "" : ",");
        text_append_json(out, labels->items[i].string, labels->items[i].length);
    }
    appendStringInfoChar(out, ']');
}

typedef struct Survey
{
    Graph *graph;
    MemoryContext memory;
    Attributes attributes;
} Survey;

/* A key's tag is always the same, so the type can take its place. */
static Value
attribute_identity(TermId key, Value value)
{
    return value_long((int64) (term_payload(key) << 8 | cell_type_of(value)->type));
}

int
attribute_number(const Attributes *attributes, TermId key, Value value)
{
    const Value *number = map_find(attributes->numbers, attribute_identity(key, value));

    return number != NULL ? (int) number->integer : -1;
}

static void
add_attribute(Survey *survey, TermId key, Value value)
{
    MemoryContext outer = MemoryContextSwitchTo(survey->memory);
    Attributes *attributes = &survey->attributes;
    Attribute *attribute = palloc(sizeof(Attribute));

    *attribute = (Attribute){term_value(survey->graph, key), cell_type_of(value)};
    map_put(attributes->numbers, attribute_identity(key, value),
            value_int(list_length(attributes->all)));
    attributes->all = lappend(attributes->all, attribute);
    MemoryContextSwitchTo(outer);
}

static void
survey_element(void *state, const WalkedElement *element)
{
    Survey *survey = state;
    ValueSet *seen = set_create(element->properties->count);

    for (int i = 0; i < element->properties->count; i++)
    {
        const ValueProperty *property = element->properties->items[i].property;
        Value value = term_value(survey->graph, property->value);

        if (attribute_number(&survey->attributes, property->key, value) < 0)
            add_attribute(survey, property->key, value);

        int number = attribute_number(&survey->attributes, property->key, value);
        if (!set_add(seen, value_int(number)))
            ((Attribute *) list_nth(survey->attributes.all, number))->many = true;
    }
}

Attributes
attributes_survey(Graph *graph, TermTag kind)
{
    Survey survey = {graph, CurrentMemoryContext, {map_create(0)}};

    walk_graph(graph, kind, survey_element, &survey);
    return survey.attributes;
}
