/*
 * builder.c: checks and loads the elements that readers find.
 *
 * The store shows a load's facts only once they are written, so sets remember the ids seen since.
 * If the sets outgrow their share of memory, the facts so far are written and the sets start anew.
 */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "formats/property/builder.h"
#include "formats/property/claims.h"
#include "formats/property/semicolons.h"
#include "formats/property/update.h"
#include "store/cursor.h"
#include "store/load/loader.h"
#include "store/model/constraints.h"
#include "store/model/labels.h"
#include "store/model/value_terms.h"
#include "value/id_set.h"
#include "value/property/number.h"

typedef struct Builder
{
    GraphBuilder public;
    MemoryContext memory;
    MemoryContext scratch;
    FactLoader *loader;
    int64 added;
    uint64 records;

    MemoryContext set_memory;
    IdSet *unwritten;              /* elements that the loader holds */
    IdSet *ends;                   /* vertices that are known to be stored, or are claimed */
    IdSet *listed[LISTED_IN + 1];  /* edges, by how they were listed */
    IdSet *described;              /* edges of which a listing has had properties */
    bool stored[TAG_PROPERTY + 1]; /* whether the store has any element of a kind */

    /* Vertices and edges that the input says exist, to be looked for when it is all written. */
    Claims *claims;
    bool has_constraints; /* and so each new element is claimed to keep them */

    Value vertex_label, edge_label; /* for those that come without */
    TermId existing;                /* the last element, if its id was taken already */
    IdSet *new_edges;               /* those that are listed twice, under CONFLICT_SKIP */
    ElementUpdate update;           /* of the existing element, under CONFLICT_UPDATE */

    TermId last_label;
    StringInfoData last_label_text;
} Builder;

void
builder_raise(GraphBuilder *builder, const char *cause)
{
    if (builder->input != NULL)
        input_raise(builder->input, builder->position, cause);
    fail(ERRCODE_INVALID_TEXT_REPRESENTATION, "invalid query result at row %lld, column %lld: %s",
         (long long) builder->position.line, (long long) builder->position.column, cause);
}

/* Whether a fact has this tag in the order's first column, or in its second after a subject. */
static bool
any_stored(Graph *graph, FactOrder order, TermId subject, TermTag tag)
{
    FactCursor *cursor = cursor_open(graph, order, subject == TERM_NONE ? WANT_ESTIMATES : 0);
    Fact fact = {.subject = subject};

    cursor_seek_range(cursor, &fact, subject != TERM_NONE, term_tag_range(tag));

    bool found = cursor_next_fact(cursor, &fact);
    cursor_close(cursor);
    return found;
}

/* Beside other writers it has to look for each element, so that the look is on record. */
static bool
may_be_stored(const Builder *builder, TermTag kind)
{
    return builder->stored[kind] || graph_tracks_reads(builder->public.graph);
}

static void
begin_batch(Builder *builder)
{
    MemoryContext outer = MemoryContextSwitchTo(builder->memory);
    Graph *graph = builder->public.graph;

    MemoryContextReset(builder->set_memory);
    builder->unwritten = id_set_create(builder->set_memory);
    builder->described = id_set_create(builder->set_memory);
    builder->ends = id_set_create(builder->set_memory);
    for (size_t i = 0; i < lengthof(builder->listed); i++)
        builder->listed[i] = id_set_create(builder->set_memory);
    for (int kind = TAG_VERTEX; kind <= TAG_PROPERTY; kind++)
    {
        FactOrder order = kind == TAG_VERTEX ? ORDER_SPOX : ORDER_XSPO;

        builder->stored[kind] =
            any_stored(graph, order, TERM_NONE, kind) ||
            any_stored(graph, order, TERM_NONE, kind - TAG_VERTEX + TAG_NAMED_VERTEX);
    }
    builder->loader = loader_begin(graph);
    MemoryContextSwitchTo(outer);
}

static void
write_batch(Builder *builder)
{
    loader_finish(builder->loader);
    begin_batch(builder);
}

MemoryContext
builder_scratch(GraphBuilder *builder)
{
    Builder *self = (Builder *) builder;

    CHECK_FOR_INTERRUPTS();
    MemoryContextReset(self->scratch);
    if (++self->records % 1024 == 0 &&
        MemoryContextMemAllocated(self->set_memory, false) / 1024 > maintenance_work_mem / 4)
        write_batch(self);
    return self->scratch;
}

static char *
id_text(Builder *builder, TermId element)
{
    Value text = value_to_string(term_value(builder->public.graph, element), NULL);

    return text_excerpt(text.string, text.length);
}

static void
add_claim(Builder *builder, Fact fact)
{
    claims_add(builder->claims, fact, builder->public.position);
}

static void
require_vertex(Builder *builder, TermId vertex)
{
    if (!vertex_exists(builder->public.graph, vertex))
        builder_fail(&builder->public, "an edge names vertex \"%s\", which does not exist%s",
                     id_text(builder, vertex),
                     builder->public.ends_may_follow ? "" : "; load the vertices first");
}

static void
refuse_duplicate(Builder *builder, TermId element)
{
    builder_fail(&builder->public, "duplicate %s id \"%s\"%s",
                 term_is_vertex(element) ? "vertex" : "edge", id_text(builder, element),
                 builder->public.options->on_conflict == CONFLICT_ERROR
                     ? "; see the option \"on_conflict\""
                     : "");
}

/* Errors that come from below the reader know nothing of its input. */
static void
add_position_to_error(void *argument)
{
    const Builder *builder = argument;
    long long line = builder->public.position.line;

    if (line > 0 && geterrcode() != ERRCODE_INVALID_TEXT_REPRESENTATION)
        errcontext("loading %s %lld", builder->public.input != NULL ? "line" : "row", line);
}

static void
check_claims(Builder *builder)
{
    ConstraintChecker *checker = constraint_checker_open(builder->public.graph);
    ErrorContextCallback callback = {error_context_stack, add_position_to_error, builder};
    Fact fact;

    error_context_stack = &callback;
    while (claims_next(builder->claims, &fact, &builder->public.position))
    {
        if (fact.predicate == TERM_CONSTRAINT)
            constraint_checker_check(checker, fact.subject);
        else if (fact.predicate == TERM_LABEL)
            require_vertex(builder, fact.subject);
        else if (!graph_contains(builder->public.graph, &fact))
            refuse_duplicate(builder, fact.extra);
    }
    error_context_stack = callback.previous;
}

/* The limit is on what the reader holds. The loader and the sets keep to maintenance_work_mem. */
static void
run_reader(Builder *builder, GraphReader read, void *state)
{
    MemoryContext reading = memory_limit_create_context("load");
    ErrorContextCallback callback = {error_context_stack, add_position_to_error, builder};

    builder->scratch = AllocSetContextCreate(reading, "graph record", ALLOCSET_DEFAULT_SIZES);
    MemoryContextSwitchTo(reading);
    error_context_stack = &callback;
    read(&builder->public, state);
    error_context_stack = callback.previous;
    MemoryContextSwitchTo(builder->memory);
    MemoryContextDelete(reading);
}

static Value
default_vertex_label(Value option)
{
    if (value_is_null(option))
        return value_cstring(DEFAULT_VERTEX_LABEL);
    return option.type == VALUE_STRING ? labels_from_text(option) : option;
}

/* A list of several is refused if an edge comes to need it. */
static Value
default_edge_label(Value option)
{
    if (value_is_null(option))
        return value_cstring("edge");
    return option.type == VALUE_LIST && option.list->count == 1 ? option.list->items[0] : option;
}

int64
build_graph(const LoadRequest *request, GraphReader read, void *state)
{
    Graph *graph = request->graph;
    MemoryContext memory =
        AllocSetContextCreate(CurrentMemoryContext, "graph builder", ALLOCSET_DEFAULT_SIZES);
    MemoryContext outer = MemoryContextSwitchTo(memory);
    Builder builder = {
        .public = {graph, &request->options, request->input},
        .vertex_label = default_vertex_label(request->options.label),
        .edge_label = default_edge_label(request->options.label),
        .new_edges = id_set_create(memory),
        .update = update_make(graph, memory),
        .has_constraints = constraints_read(graph) != NIL,
        .memory = memory,
        .set_memory = AllocSetContextCreate(memory, "element ids", ALLOCSET_DEFAULT_SIZES),
        .claims = claims_create(),
    };
    initStringInfo(&builder.last_label_text);
    begin_batch(&builder);
    run_reader(&builder, read, state);
    loader_finish(builder.loader);
    check_claims(&builder);
    claims_free(builder.claims);
    MemoryContextSwitchTo(outer);
    MemoryContextDelete(memory);
    return builder.added;
}

static TermId
checked_name(Builder *builder, TermTag tag, Value name)
{
    const char *what = tag == TAG_KEY ? "property key" : "label";

    if (name.type != VALUE_STRING)
        builder_fail(&builder->public, "a %s must be a string, not %s", what,
                     value_type_name(name.type));
    if (name.length == 0)
        builder_fail(&builder->public, "a %s cannot be empty", what);
    if (name.string[0] == '~')
        builder_fail(&builder->public, "%s \"%s\" begins with \"~\", which is reserved", what,
                     text_excerpt(name.string, name.length));
    return name_add(builder->public.graph, tag, name.string, name.length);
}

TermId
builder_key(GraphBuilder *builder, Value name)
{
    return checked_name((Builder *) builder, TAG_KEY, name);
}

/* Labels come in runs, so remembering one saves most visits to the dictionary. */
static TermId
label_term(Builder *builder, TermTag tag, Value label)
{
    StringInfo last = &builder->last_label_text;

    if (builder->last_label == TERM_NONE || label.type != VALUE_STRING ||
        utf8_compare(label.string, label.length, last->data, last->len) != 0)
    {
        builder->last_label = checked_name(builder, tag, label);
        resetStringInfo(last);
        appendBinaryStringInfo(last, label.string, (int) label.length);
    }
    return term_retag(builder->last_label, tag);
}

static TermId
element_term(Builder *builder, TermTag kind, Value id)
{
    if (value_is_null(id))
        return element_term_new(builder->public.graph, kind);
    if (!value_is_integer(id) && id.type != VALUE_STRING && id.type != VALUE_UUID)
        builder_fail(&builder->public, "an id must be an integer, a string or a UUID, not %s",
                     value_type_name(id.type));
    return element_term_add_id(builder->public.graph, kind, id);
}

static void
add_element(Builder *builder, Fact fact, TermId element, Value id)
{
    loader_add(builder->loader, &fact);
    if (builder->has_constraints && !term_is_vertex_property(element))
        add_claim(builder, (Fact){{element, TERM_CONSTRAINT}});
    if (!value_is_null(id) &&
        element_id_fact(element, value_term_add(builder->public.graph, id), &fact))
        loader_add(builder->loader, &fact);
}

/* Returns the first label. */
static TermId
add_later_labels(Builder *builder, TermId vertex, const ValueList *labels)
{
    TermId first = TERM_NO_LABEL;

    for (int i = 0; i < labels->count; i++)
    {
        TermId label = checked_name(builder, TAG_VERTEX_LABEL, labels->items[i]);

        query_tick();
        if (i == 0)
            first = label;
        if (label == first)
            continue;
        loader_add(builder->loader, &(Fact){{vertex, TERM_LABEL, label}});
        loader_add(builder->loader, &(Fact){{vertex, TERM_LATER_LABEL, label}});
    }
    return first;
}

/* Applies on_conflict to an element whose id is taken. True if it is to be updated. */
static bool
meet_existing(Builder *builder, TermId element, bool is_unwritten)
{
    OnConflict action = builder->public.options->on_conflict;

    if (action == CONFLICT_ERROR)
        refuse_duplicate(builder, element);
    builder->existing = element;
    if (action == CONFLICT_SKIP)
        return false;

    /* Only what is written can be replaced. */
    if (is_unwritten)
    {
        write_batch(builder);
        id_set_add(builder->unwritten, element);
    }
    update_begin(&builder->update);
    if (builder->has_constraints)
        add_claim(builder, (Fact){{element, TERM_CONSTRAINT}});
    return true;
}

static void
add_missing_labels(Builder *builder, TermId vertex, Value label)
{
    const ValueList *labels = value_items(label);

    for (int i = 0; i < labels->count; i++)
        vertex_add_label(builder->public.graph, vertex,
                         checked_name(builder, TAG_VERTEX_LABEL, labels->items[i]));
}

static void
add_vertex(Builder *builder, TermId vertex, Value id, Value label)
{
    TermId first = label.type == VALUE_LIST ? add_later_labels(builder, vertex, label.list)
                                            : label_term(builder, TAG_VERTEX_LABEL, label);

    add_element(builder, (Fact){{vertex, TERM_LABEL, first}}, vertex, id);
    builder->added++;
}

/* Whether an element's label comes from its row or from the options, and is no mere default. */
static bool
has_given_label(const Builder *builder, Value label)
{
    return !value_is_null(label) || (builder->public.options->given & OPTION_LABEL);
}

TermId
builder_add_vertex(GraphBuilder *builder, Value id, Value label)
{
    Builder *self = (Builder *) builder;
    TermId vertex = element_term(self, TAG_VERTEX, id);
    bool is_unwritten = !id_set_add(self->unwritten, vertex);
    Value labels = value_is_null(label) ? self->vertex_label : label;

    self->existing = TERM_NONE;
    if (!is_unwritten &&
        !(may_be_stored(self, TAG_VERTEX) && vertex_exists(builder->graph, vertex)))
        add_vertex(self, vertex, id, labels);
    else if (meet_existing(self, vertex, is_unwritten) && has_given_label(self, label))
        add_missing_labels(self, vertex, labels);
    return vertex;
}

TermId
builder_end(GraphBuilder *builder, Value id)
{
    Builder *self = (Builder *) builder;

    if (value_is_null(id))
        builder_fail(builder, "an edge needs a vertex at each end");

    TermId vertex = element_term(self, TAG_VERTEX, id);
    if (!id_set_add(self->ends, vertex) || id_set_contains(self->unwritten, vertex))
        return vertex;
    if (builder->ends_may_follow)
        add_claim(self, (Fact){{vertex, TERM_LABEL}});
    else if (!builder->adds_ends)
        require_vertex(self, vertex);
    else if (!vertex_exists(builder->graph, vertex))
    {
        id_set_add(self->unwritten, vertex);
        add_vertex(self, vertex, id, value_cstring(DEFAULT_VERTEX_LABEL));
    }
    return vertex;
}

/* Whether an edge whose id is taken is but the other listing of one that this load has met. */
static bool
is_second_listing(const Builder *builder, TermId edge, EdgeListing listing, bool is_unwritten)
{
    OnConflict action = builder->public.options->on_conflict;

    if (listing == LISTED_ONCE)
        return false;
    if (action == CONFLICT_SKIP)
        return id_set_contains(builder->new_edges, edge);
    return action == CONFLICT_ERROR || is_unwritten;
}

TermId
builder_add_edge(GraphBuilder *builder, Value id, Value label, TermId from, TermId to,
                 EdgeListing listing)
{
    Builder *self = (Builder *) builder;
    TermId edge = element_term(self, TAG_EDGE, id);
    Value name = value_is_null(label) ? self->edge_label : label;
    Fact fact = {{from, label_term(self, TAG_EDGE_LABEL, name), to, edge}};
    bool is_unwritten = !id_set_add(self->unwritten, edge);
    Fact stored;

    self->existing = TERM_NONE;
    if (listing != LISTED_ONCE && !id_set_add(self->listed[listing], edge))
        listing = LISTED_ONCE;
    if (!is_unwritten &&
        !(may_be_stored(self, TAG_EDGE) && element_fact(builder->graph, edge, &stored)))
    {
        if (listing != LISTED_ONCE && builder->options->on_conflict == CONFLICT_SKIP)
            id_set_add(self->new_edges, edge);
        add_element(self, fact, edge, id);
        self->added++;
    }
    else if (is_second_listing(self, edge, listing, is_unwritten))
    {
        add_claim(self, fact);
        if (builder->options->on_conflict == CONFLICT_UPDATE &&
            !id_set_contains(self->described, edge))
            meet_existing(self, edge, false);
    }
    else if (meet_existing(self, edge, is_unwritten))
        update_edge(&self->update, fact, has_given_label(self, label));
    return edge;
}

bool
builder_edge_lies_elsewhere(GraphBuilder *builder, Value id, TermId from, TermId to)
{
    Builder *self = (Builder *) builder;
    TermId edge = element_term(self, TAG_EDGE, id);
    Fact stored;

    if (id_set_contains(self->unwritten, edge))
        write_batch(self);
    return may_be_stored(self, TAG_EDGE) && element_fact(builder->graph, edge, &stored) &&
           (stored.subject != from || stored.object != to);
}

bool
builder_describes_edge(GraphBuilder *builder, TermId edge)
{
    Builder *self = (Builder *) builder;

    bool is_first = id_set_add(self->described, edge);

    return edge == self->existing ||
           (is_first && !(may_be_stored(self, TAG_EDGE) &&
                          any_stored(builder->graph, ORDER_SPOX, edge, TAG_KEY)));
}

TermId
builder_add_property(GraphBuilder *builder, TermId owner, TermId key, Value value, Value id)
{
    Builder *self = (Builder *) builder;

    if (value_is_null(value) ||
        (owner == self->existing && builder->options->on_conflict == CONFLICT_SKIP))
        return TERM_NONE;

    Fact fact = {{owner, key, value_term_add(builder->graph, value)}};
    Fact stored;

    if (owner == self->existing && update_keeps_property(&self->update, &fact))
        return fact.extra;
    if (!term_is_vertex(owner))
    {
        loader_add(self->loader, &fact);
        return TERM_NONE;
    }

    /* Every file numbers its properties from zero, so a clash is no fault of the input. */
    fact.extra = element_term(self, TAG_PROPERTY, id);
    if (!id_set_add(self->unwritten, fact.extra) ||
        (!value_is_null(id) && may_be_stored(self, TAG_PROPERTY) &&
         element_fact(builder->graph, fact.extra, &stored)))
        return builder_add_property(builder, owner, key, value, value_null());
    add_element(self, fact, fact.extra, id);
    return fact.extra;
}

Value
id_from_text(const char *text, size_t length)
{
    size_t first = length > 1 && text[0] == '-';
    Value number;

    /* "+1", "01" and "-0" are not how a number prints, so as numbers they would change. */
    if (length == 0 || text[0] == '+' || (text[first] == '0' && length > 1) ||
        !number_parse(text, length, VALUE_LONG, &number))
        return value_string(text, length);
    return value_whole(number.integer);
}
