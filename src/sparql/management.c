/*
 * management.c: the operations on whole graphs: LOAD, CREATE, CLEAR, DROP, ADD, COPY and MOVE.
 *
 * A named graph exists while it has a quad. So an absent graph is taken for an empty one.
 */
#include "graticule.h"

#include "access/xact.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/resowner.h"

#include "base/memory_limit.h"
#include "formats/format.h"
#include "sparql/call.h"
#include "sparql/update.h"
#include "store/load/loader.h"

static TermId
graph_id(Graph *graph, const RdfTerm *name, MissingTerm missing)
{
    return name == NULL ? TERM_NONE : rdf_term_id(graph, name, missing);
}

/* The default graph has no range of its own, so its cursor also meets other graphs' quads. */
static FactCursor *
open_quads(Graph *graph, TermId name)
{
    FactCursor *cursor = cursor_open(graph, name == TERM_NONE ? ORDER_SPOX : ORDER_XSPO, WANT_ALL);

    cursor_seek(cursor, &(Fact){.extra = name}, name != TERM_NONE);
    return cursor;
}

static bool
next_quad(FactCursor *cursor, TermId name, Fact *fact)
{
    while (cursor_next_fact(cursor, fact))
    {
        query_tick();
        if (fact->extra == name)
            return true;
    }
    return false;
}

/* Removes the quads of a graph, except those whose triples *spared has too. */
static int64
clear_graph(Graph *graph, TermId name, const TermId *spared)
{
    FactCursor *cursor = open_quads(graph, name);
    FactLoader *loader = loader_begin_removing(graph);
    Fact fact;

    while (next_quad(cursor, name, &fact))
    {
        Fact twin = fact;

        twin.extra = spared != NULL ? *spared : TERM_NONE;
        if (spared == NULL || !graph_contains(graph, &twin))
            loader_add(loader, &fact);
    }
    cursor_close(cursor);
    return loader_finish(loader);
}

static int64
clear_named_graphs(Graph *graph)
{
    FactCursor *cursor = cursor_open(graph, ORDER_XSPO, WANT_ALL);
    FactLoader *loader = loader_begin_removing(graph);
    Fact fact;

    cursor_seek(cursor, &(Fact){0}, 0);
    while (cursor_next_fact(cursor, &fact))
    {
        query_tick();
        loader_add(loader, &fact);
    }
    cursor_close(cursor);
    return loader_finish(loader);
}

static int64
clear_graphs(Graph *graph, const Update *update)
{
    int64 removed = update->all_named ? clear_named_graphs(graph) : 0;

    if (update->default_graph || update->target != NULL)
        removed += clear_graph(graph, graph_id(graph, update->target, MISSING_IS_LOCAL), NULL);
    return removed;
}

static int64
add_graph(Graph *graph, TermId source, TermId target)
{
    FactCursor *cursor = open_quads(graph, source);
    FactLoader *loader = loader_begin(graph);
    Fact fact;

    while (next_quad(cursor, source, &fact))
    {
        fact.extra = target;
        loader_add(loader, &fact);
    }
    cursor_close(cursor);
    return loader_finish(loader);
}

static bool
has_quads(Graph *graph, const RdfTerm *name)
{
    Fact key = {.extra = graph_id(graph, name, MISSING_IS_LOCAL)};

    return graph_count(graph, ORDER_XSPO, &key, 1) > 0;
}

static int64
transfer(Graph *graph, const Update *update)
{
    TermId target = graph_id(graph, update->target, MISSING_IS_ADDED);
    TermId source = graph_id(graph, update->source, MISSING_IS_LOCAL);
    int64 changed = 0;

    if (source == target)
        return 0;

    /* Taking a misspelt source for an empty graph would wipe out the target. */
    if (update->kind != UPDATE_ADD && source != TERM_NONE && !has_quads(graph, update->source))
    {
        if (!update->silent)
            fail(ERRCODE_DATA_EXCEPTION, "named graph <%s> does not exist",
                 rdf_text_excerpt(update->source->text));
        return 0;
    }
    if (update->kind != UPDATE_ADD)
        changed += clear_graph(graph, target, &source);
    changed += add_graph(graph, source, target);
    if (update->kind == UPDATE_MOVE)
        changed += clear_graph(graph, source, NULL);
    return changed;
}

static char *
percent_decode(const char *text)
{
    char *decoded = palloc(strlen(text) + 1);
    char *end = decoded;

    for (; *text != '\0'; end++)
    {
        bool escaped = text[0] == '%' && strspn(text + 1, "0123456789abcdefABCDEF") >= 2;

        if (escaped)
            hex_decode(text + 1, 2, end);
        else
            *end = *text;
        text += escaped ? 3 : 1;
    }
    *end = '\0';
    if (!pg_verify_mbstr(PG_UTF8, decoded, end - decoded, true))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the file name in LOAD is not valid UTF-8 text");
    return decoded;
}

/* NULL unless the IRI names a file on this host. */
static const char *
local_path(const char *iri)
{
    static const char *const starts[] = {"file://localhost/", "file:///", "file:/"};

    for (size_t i = 0; i < lengthof(starts); i++)
    {
        size_t length = strlen(starts[i]);

        if (pg_strncasecmp(iri, starts[i], length) == 0 && iri[length] != '/')
            return iri + length - 1;
    }
    return NULL;
}

static int64
load_document(Graph *graph, const Update *update)
{
    const char *iri = rdf_text_copy(update->source->text).data;

    if (local_path(iri) == NULL)
        ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                        errmsg("LOAD of a remote document is not supported"),
                        errdetail("The server opens no network connection."),
                        errhint("Use a file: IRI with an absolute path, or graph_load.")));

    const char *path = percent_decode(local_path(iri));
    LoadRequest request = {graph, input_open_file(path), iri,
                           update->target ? rdf_text_copy(update->target->text).data : NULL};

    return format_load(format_of_path(path), &request);
}

/* SILENT covers what is wrong with a document, not a cancel or a conflict. */
static bool
is_documents_fault(int sqlstate)
{
    int category = ERRCODE_TO_CATEGORY(sqlstate);

    return category != ERRCODE_OPERATOR_INTERVENTION && category != ERRCODE_TRANSACTION_ROLLBACK &&
           category != ERRCODE_INSUFFICIENT_RESOURCES && category != ERRCODE_INTERNAL_ERROR;
}

/* A handle cannot outlive a rollback, so the attempt has one of its own. */
static int64
load_silently(SparqlCall *call, const Update *update)
{
    MemoryContext context = CurrentMemoryContext;
    MemoryContext attempt = AllocSetContextCreate(context, "LOAD SILENT", ALLOCSET_DEFAULT_SIZES);
    ResourceOwner owner = CurrentResourceOwner;
    char *name = pstrdup(graph_name(call->graph));
    volatile int64 added = 0;

    graph_close(call->graph);
    BeginInternalSubTransaction(NULL);
    MemoryContextSwitchTo(attempt);
    PG_TRY();
    {
        Graph *graph = graph_open(name, GRAPH_WRITE);
        int64 loaded = load_document(graph, update);

        graph_close(graph);
        ReleaseCurrentSubTransaction();
        added = loaded;
    }
    PG_CATCH();
    {
        MemoryContextSwitchTo(context);

        ErrorData *error = CopyErrorData();

        FlushErrorState();
        RollbackAndReleaseCurrentSubTransaction();
        MemoryContextSwitchTo(context);
        CurrentResourceOwner = owner;
        if (!is_documents_fault(error->sqlerrcode))
            ReThrowError(error);
    }
    PG_END_TRY();
    MemoryContextSwitchTo(context);
    MemoryContextDelete(attempt);
    CurrentResourceOwner = owner;
    sparql_call_open(call, GRAPH_WRITE);
    return added;
}

int64
management_apply(SparqlCall *call, const Update *update)
{
    switch (update->kind)
    {
        case UPDATE_LOAD:
            return update->silent ? load_silently(call, update)
                                  : load_document(call->graph, update);
        case UPDATE_CREATE:
            if (!update->silent && has_quads(call->graph, update->target))
                fail(ERRCODE_DATA_EXCEPTION, "named graph <%s> already exists",
                     rdf_text_excerpt(update->target->text));
            return 0;
        case UPDATE_CLEAR:
        case UPDATE_DROP:
            return clear_graphs(call->graph, update);
        default:
            return transfer(call->graph, update);
    }
}
