/* manage.c: the SQL functions that make, drop, share and describe graphs. */
#include "graticule.h"

#include "access/htup_details.h"
#include "catalog/dependency.h"
#include "catalog/namespace.h"
#include "catalog/pg_class.h"
#include "catalog/pg_extension.h"
#include "catalog/pg_namespace.h"
#include "commands/extension.h"
#include "funcapi.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "base/sql_function.h"
#include "store/cursor.h"
#include "store/graph.h"
#include "store/mapped.h"
#include "store/model/labels.h"
#include "store/heap/model_mark.h"

typedef struct AccessLevel
{
    const char *name;
    const char *privileges; /* NULL for none */
} AccessLevel;

static const AccessLevel access_levels[] = {
    {"none", NULL},
    {"read", "SELECT"},
    {"write", "SELECT, INSERT, DELETE"},
};

static const char *const model_names[] = {
    [MODEL_PROPERTY] = "property", [MODEL_RDF] = "rdf", [MODEL_TABLES] = "tables"};

static GraphModel
model_named(const char *name)
{
    for (GraphModel model = MODEL_PROPERTY; model <= MODEL_TABLES; model++)
        if (pg_strcasecmp(name, model_names[model]) == 0)
            return model;
    ereport(ERROR,
            (errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("unknown graph model \"%s\"", name),
             errhint("The models are \"property\", \"rdf\" and \"tables\".")));
}

/* Rows are packed already, and one that fits a page is read without going to TOAST. */
static void
create_table(const char *graph, TableKind kind, GraphModel model)
{
    const char *table = quote_qualified_identifier(graph, graph_table_names[kind]);
    const char *key =
        kind == TABLE_RECENT ? model_mark(model) : psprintf("%s_pkey", graph_table_names[kind]);

    run_sql(psprintf("CREATE TABLE %s OF graticule.graph_row "
                     "(CONSTRAINT %s PRIMARY KEY (id), data NOT NULL) "
                     "USING heap WITH (toast_tuple_target = 8160);"
                     "ALTER TABLE %s ALTER data SET STORAGE EXTERNAL",
                     table, key, table));
}

/* Without this, DROP EXTENSION ... CASCADE would take the tables and leave their schema. */
static void
depend_on_extension(const char *graph)
{
    ObjectAddress schema = {NamespaceRelationId, get_namespace_oid(graph, false), 0};
    ObjectAddress extension = {ExtensionRelationId, get_extension_oid("graticule", false), 0};

    recordDependencyOn(&schema, &extension, DEPENDENCY_NORMAL);
}

SQL_FUNCTION(graph_create)
{
    char *graph = text_argument(fcinfo, 0, "name");
    GraphModel model = model_named(text_argument(fcinfo, 1, "model"));

    if (graph[0] == '\0' || strlen(graph) >= NAMEDATALEN)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "a graph's name must be from 1 to %d bytes long",
             NAMEDATALEN - 1);
    run_sql(psprintf("CREATE SCHEMA %s", quote_identifier(graph)));
    for (int kind = TABLE_KINDS - 1; kind >= 0; kind--)
        create_table(graph, kind, model);
    depend_on_extension(graph);
    PG_RETURN_VOID();
}

/* The quoted names of what is left of a graph's tables, which the caller must own, or NULL. */
static char *
owned_tables(const char *graph, bool missing_ok)
{
    Oid schema = strlen(graph) < NAMEDATALEN ? get_namespace_oid(graph, true) : InvalidOid;
    char *list = NULL;

    if (!OidIsValid(schema) && missing_ok)
        return NULL;
    for (TableKind kind = 0; kind < TABLE_KINDS; kind++)
    {
        Oid table = get_relname_relid(graph_table_names[kind], schema);
        char *name = quote_qualified_identifier(graph, graph_table_names[kind]);

        if (!is_graph_table(table))
            continue;
        if (!relation_is_owned(table))
            fail(ERRCODE_INSUFFICIENT_PRIVILEGE, "must be owner of graph \"%s\"", graph);
        list = list == NULL ? name : psprintf("%s, %s", list, name);
    }
    if (list == NULL)
        ereport(ERROR,
                (errcode(ERRCODE_UNDEFINED_OBJECT), errmsg("graph \"%s\" does not exist", graph),
                 OidIsValid(schema) ? errdetail("The schema of that name is not a graph.") : 0));
    return list;
}

/* Runs a statement on each view that keeps a mapping of a graph over tables. */
static void
alter_mappings(const char *graph, const char *verb, const char *rest)
{
    List *views = mapped_methods->list_views(get_namespace_oid(graph, false));

    for (int i = 0; i < list_length(views); i++)
        run_sql(psprintf("%s VIEW %s %s", verb,
                         quote_qualified_identifier(graph, get_rel_name(list_nth_oid(views, i))),
                         rest));
}

SQL_FUNCTION(graph_drop)
{
    char *graph = text_argument(fcinfo, 0, "name");
    char *tables = owned_tables(graph, !PG_ARGISNULL(1) && PG_GETARG_BOOL(1));

    if (tables == NULL)
        PG_RETURN_VOID();

    /* Without CASCADE, so that anything else put in the schema is not lost with it. */
    run_sql(psprintf("DROP TABLE %s", tables));
    alter_mappings(graph, "DROP", "");
    run_sql(psprintf("DROP SCHEMA %s", quote_identifier(graph)));
    PG_RETURN_VOID();
}

static const AccessLevel *
access_level_named(const char *name)
{
    for (size_t i = 0; i < lengthof(access_levels); i++)
        if (pg_strcasecmp(name, access_levels[i].name) == 0)
            return &access_levels[i];
    ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("unknown access \"%s\"", name),
                    errhint("The choices are \"read\", \"write\" and \"none\".")));
}

SQL_FUNCTION(graph_grant)
{
    char *graph = text_argument(fcinfo, 0, "graph");
    const AccessLevel *level = access_level_named(text_argument(fcinfo, 2, "access"));

    require_argument(fcinfo, 1, "role");

    const char *role = quote_identifier(NameStr(*PG_GETARG_NAME(1)));
    const char *schema = quote_identifier(graph);
    const char *tables = owned_tables(graph, false);

    (void) get_role_oid_or_public(NameStr(*PG_GETARG_NAME(1)));
    run_sql(psprintf("REVOKE ALL ON TABLE %s FROM %s", tables, role));
    if (level->privileges == NULL)
        run_sql(psprintf("REVOKE USAGE ON SCHEMA %s FROM %s", schema, role));
    else
        run_sql(psprintf("GRANT USAGE ON SCHEMA %s TO %s; GRANT %s ON TABLE %s TO %s", schema, role,
                         level->privileges, tables, role));
    PG_RETURN_VOID();
}

SQL_FUNCTION(graph_set_owner)
{
    char *graph = text_argument(fcinfo, 0, "graph");

    require_argument(fcinfo, 1, "role");

    const char *role = quote_identifier(NameStr(*PG_GETARG_NAME(1)));

    /* The new owner of a table must be able to create one in its schema. */
    (void) owned_tables(graph, false);
    run_sql(psprintf("GRANT CREATE ON SCHEMA %s TO %s", quote_identifier(graph), role));
    for (TableKind kind = 0; kind < TABLE_KINDS; kind++)
        run_sql(psprintf("ALTER TABLE %s OWNER TO %s",
                         quote_qualified_identifier(graph, graph_table_names[kind]), role));
    alter_mappings(graph, "ALTER", psprintf("OWNER TO %s", role));
    run_sql(psprintf("ALTER SCHEMA %s OWNER TO %s", quote_identifier(graph), role));
    PG_RETURN_VOID();
}

static int64
count_predicates(Graph *graph, TermRange predicates)
{
    FactCursor *cursor = cursor_open(graph, ORDER_PSOX, 0);

    cursor_seek_range(cursor, &(Fact){0}, 0, predicates);
    return cursor_count(cursor);
}

SQL_FUNCTION(graph_summary)
{
    Graph *graph = graph_open(text_argument(fcinfo, 0, "graph"), GRAPH_READ);
    GraphModel model = graph_mapped(graph) != NULL ? MODEL_TABLES : graph_model(graph);
    bool lacks_elements = model != MODEL_PROPERTY;
    Datum values[5] = {CStringGetTextDatum(model_names[model])};
    bool nulls[] = {false, lacks_elements, lacks_elements, lacks_elements, model != MODEL_RDF};
    TupleDesc columns;

    /* To list the graphs must not scan their tables, nor run the code of another role's views. */
    if (model != MODEL_TABLES)
    {
        values[1] = Int64GetDatum(graph_count_vertices(graph));
        values[2] = Int64GetDatum(count_predicates(graph, term_tag_range(TAG_EDGE_LABEL)));
        values[3] = Int64GetDatum(count_predicates(graph, term_tag_range(TAG_KEY)));
        values[4] = Int64GetDatum(count_predicates(graph, (TermRange){TERM_NONE, TERM_MAX}));
    }
    graph_close(graph);
    (void) get_call_result_type(fcinfo, NULL, &columns);
    return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), values, nulls));
}
