/* view.c: finds and lists a graph's elements, and reads their ids and labels. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "gremlin/access/view.h"
#include "gremlin/access/view_rdf.h"
#include "store/model/labels.h"
#include "store/model/value_terms.h"
#include "value/rdf/rdf_term.h"

static Value
read_term(void *source, TermId term)
{
    return term_value(((Run *) source)->graph, term);
}

void
view_open(Run *run)
{
    View *view = run->view = palloc0(sizeof(View));

    view->is_rdf = graph_model(run->graph) == MODEL_RDF;
    view->label_predicate =
        view->is_rdf ? rdf_view_term(run, value_cstring(RDF_NAMESPACE "type")) : TERM_LABEL;
    run->terms = (TermReader){view->is_rdf ? rdf_view_read : read_term, run};
}

bool
view_is_stored(const Run *run)
{
    return run->view->overlays == NIL;
}

bool
view_is_plain(const Run *run)
{
    return !run->view->is_rdf && run->view->overlays == NIL;
}

bool
view_is_mapped(const Run *run)
{
    return graph_mapped(run->graph) != NULL;
}

TermId
view_name_term(Run *run, TermTag tag, Value name)
{
    if (run->view->is_rdf)
        return rdf_view_term(run, name);
    return name.type != VALUE_STRING ? TERM_NONE
                                     : name_find(run->graph, tag, name.string, name.length);
}

Value
view_full_name(void *run, Value name)
{
    if (!((Run *) run)->view->is_rdf || name.type != VALUE_STRING ||
        memchr(name.string, ':', name.length) == NULL ||
        memchr(name.string, ' ', name.length) != NULL)
        return name;

    TermId term = rdf_view_term(run, name);
    return term_tag(term) == TAG_IRI ? value_copy(rdf_view_read(run, term)) : name;
}

TermId
view_id_term(Run *run, ValueType type, Value id)
{
    if (id.type == type)
        return value_element_term(id);
    if (run->view->is_rdf)
        return rdf_view_term(run, id);
    return element_term_of_id(run->graph,
                              type == VALUE_VERTEX ? TAG_VERTEX
                              : type == VALUE_EDGE ? TAG_EDGE
                                                   : TAG_PROPERTY,
                              id);
}

bool
view_find(Run *run, ValueType type, Value id, Value *element)
{
    TermId term = view_id_term(run, type, id);
    Fact fact;

    if (term == TERM_NONE)
        return false;
    if (type == VALUE_VERTEX)
    {
        *element = value_vertex(term);
        return run->view->is_rdf ? rdf_view_has_vertex(run, term) : vertex_exists(run->graph, term);
    }
    if (run->view->is_rdf)
        return rdf_view_find_edge(run, term, element);
    if (!element_fact(run->graph, term, &fact))
        return false;
    *element = value_edge(fact.subject, fact.predicate, fact.object, fact.extra);
    return true;
}

static bool
visit_selection(FactCursor *cursor, ValueType type, ValueVisitor visit, void *context)
{
    TermId previous = TERM_NONE;
    FactBatch batch;

    while (cursor_next(cursor, &batch))
        for (int i = 0; i < batch.count; i++)
        {
            const TermId *const *column = batch.column;
            ValueEdge edge;

            query_tick();
            if (type == VALUE_EDGE)
                edge = (ValueEdge){column[FACT_SUBJECT][i], column[FACT_PREDICATE][i],
                                   column[FACT_OBJECT][i], column[FACT_EXTRA][i]};
            else if (column[FACT_SUBJECT][i] == previous)
                continue; /* another of its labels */
            previous = column[FACT_SUBJECT][i];
            if (!visit(context, type == VALUE_EDGE ? value_edge_at(&edge)
                                                   : value_vertex(column[FACT_SUBJECT][i])))
                return false;
        }
    return true;
}

static bool
each_stored(Run *run, ValueType type, ValueVisitor visit, void *context)
{
    FactCursor *cursor = type == VALUE_VERTEX
                             ? cursor_open(run->graph, ORDER_PSOX, WANT_SUBJECT | WANT_ANY_ORDER)
                             : cursor_open(run->graph, ORDER_XSPO, WANT_ALL | WANT_ANY_ORDER);
    Fact key = {.predicate = TERM_LABEL};

    if (type == VALUE_VERTEX)
        cursor_seek(cursor, &key, 1);
    else
        cursor_seek_range(cursor, &key, 0, term_tag_range(TAG_EDGE));

    bool more = visit_selection(cursor, type, visit, context);
    if (more && type == VALUE_EDGE)
    {
        cursor_seek_range(cursor, &key, 0, term_tag_range(TAG_NAMED_EDGE));
        more = visit_selection(cursor, type, visit, context);
    }
    cursor_close(cursor);
    return more;
}

static bool
add_to_list(void *context, Value element)
{
    value_list_add(context, value_copy(element));
    return true;
}

bool
view_each(Run *run, ValueType type, ValueVisitor visit, void *context)
{
    if (run->view->is_rdf)
        return rdf_view_each(run, type, visit, context);
    if (!run->writes || run->only_drops)
        return each_stored(run, type, visit, context);

    ValueList *elements = value_list_create(16);
    each_stored(run, type, add_to_list, elements);
    for (int i = 0; i < elements->count; i++)
    {
        query_tick();
        if (!visit(context, elements->items[i]))
            return false;
    }
    return true;
}

static int64
count_elements(Run *run, ValueType type, int64 (*counter)(FactCursor *cursor))
{
    FactCursor *cursor = cursor_open(run->graph, ORDER_PSOX, 0);

    cursor_seek_range(cursor, &(Fact){0}, 0,
                      type == VALUE_VERTEX ? (TermRange){TERM_LABEL, TERM_LABEL}
                                           : term_tag_range(TAG_EDGE_LABEL));

    int64 count = counter(cursor);
    cursor_close(cursor);
    return count;
}

int64
view_count(Run *run, ValueType type)
{
    return type == VALUE_VERTEX ? graph_count_vertices(run->graph)
                                : count_elements(run, type, cursor_count);
}

int64
view_size(Run *run, ValueType type)
{
    return view_is_mapped(run) ? count_elements(run, type, cursor_estimate) : view_count(run, type);
}

Value
view_id(Run *run, Value element)
{
    return value_read_term(&run->terms, value_element_term(element));
}

int
view_label_terms(Run *run, Value element, const TermId **labels)
{
    View *view = run->view;
    Fact fact = {.subject = element.vertex, .predicate = view->label_predicate};
    int count = 0;

    if (element.type != VALUE_VERTEX)
    {
        *labels = element.type == VALUE_EDGE ? &element.edge->label : &element.property->key;
        return 1;
    }

    MemoryContext caller = MemoryContextSwitchTo(run->memory);
    if (view->labels == NULL)
        view->labels = cursor_open(run->graph, ORDER_PSOX, WANT_OBJECT);
    cursor_seek(view->labels, &fact, 2);
    for (FactBatch batch; cursor_next(view->labels, &batch); count += batch.count)
    {
        view->label_buffer = array_grow(view->label_buffer, &view->label_capacity,
                                        count + batch.count, sizeof(TermId));
        memcpy(view->label_buffer + count, batch.column[FACT_OBJECT], batch.count * sizeof(TermId));
    }
    MemoryContextSwitchTo(caller);
    *labels = view->label_buffer;
    return count == 1 && view->label_buffer[0] == TERM_NO_LABEL ? 0 : count;
}

TermId
view_label_term(Run *run, Value element)
{
    const TermId *labels;
    int count = view_label_terms(run, element, &labels);

    if (count > 1 && !run->view->is_rdf)
        return vertex_label(run->graph, element.vertex);
    return count == 0 ? TERM_NONE : labels[0];
}

Value
view_label(Run *run, Value element)
{
    TermId label = view_label_term(run, element);

    return label == TERM_NONE ? value_cstring(DEFAULT_VERTEX_LABEL)
                              : value_read_term(&run->terms, label);
}

void
view_overlay(Run *run, Value key, const ValueMap *value_by_vertex)
{
    MemoryContext caller = MemoryContextSwitchTo(run->memory);
    int count = map_count(value_by_vertex);
    Overlay *overlay = palloc(sizeof(Overlay));

    memory_limit_reserve(count * sizeof(Fact));

    Fact *facts = palloc(count * sizeof(Fact));
    *overlay =
        (Overlay){value_copy(key), term_retag(value_term_find_or_local(run->graph, key), TAG_KEY),
                  map_create(count)};
    for (int i = 0; i < count; i++)
    {
        Value vertex = map_key(value_by_vertex, i);

        /* Ids count down from the top, where stored properties have none. */
        uint64 serial = TERM_INTEGER_MAX - run->view->computed++;

        query_tick();
        facts[i] = (Fact){.term = {vertex.vertex, overlay->key,
                                   value_term_find_or_local(run->graph, value_by_vertex->values[i]),
                                   term_make(TAG_PROPERTY, serial)}};
        map_put(overlay->facts, vertex, value_opaque(0, &facts[i]));
    }
    run->view->overlays = lappend(run->view->overlays, overlay);
    MemoryContextSwitchTo(caller);
}

static Value
shown_label(void *source, TermId vertex)
{
    return view_label(source, value_vertex(vertex));
}

Access *
view_shown_properties(Run *run)
{
    if (run->view->all_properties == NULL)
        run->view->all_properties = access_properties(run, NULL, 0);
    return run->view->all_properties;
}

static ValueList *
shown_properties(void *source, Value element)
{
    Run *run = source;
    ValueList *properties = value_list_create(4);

    if (run->gives_references)
        return properties;
    access_each(view_shown_properties(run), element, add_to_list, properties);
    return properties;
}

ElementView
view_of_elements(Run *run)
{
    return (ElementView){run->terms, shown_label, shown_properties, view_full_name};
}
