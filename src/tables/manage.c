/* manage.c: the SQL functions that add, remove and list the mappings of a graph. */
#include "graticule.h"

#include "access/relation.h"
#include "catalog/namespace.h"
#include "catalog/pg_class.h"
#include "catalog/pg_type.h"
#include "commands/defrem.h"
#include "funcapi.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "base/spelling.h"
#include "base/sql_function.h"
#include "store/graph.h"
#include "store/heap/tables.h"
#include "tables/review.h"

typedef struct OwnedGraph
{
    const char *name;
    Oid schema;
    MappingDefinition *definitions;
    int count;
} OwnedGraph;

static Graph *
open_mapped(const char *name)
{
    Graph *graph = graph_open(name, GRAPH_READ);

    if (graph_mapped(graph) == NULL)
        ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                        errmsg("graph \"%s\" stores its own data, and has no mappings", name),
                        errhint("Make a graph over tables with graph_create(name, 'tables').")));
    return graph;
}

/* Those who change its mappings take turns, so that no two give one label to vertices. */
static OwnedGraph
lock_owned_graph(FunctionCallInfo fcinfo)
{
    OwnedGraph graph = {text_argument(fcinfo, 0, "graph")};

    graph_close(open_mapped(graph.name));
    graph.schema = get_namespace_oid(graph.name, false);

    Oid table = get_relname_relid(graph_table_names[TABLE_RECENT], graph.schema);

    if (!relation_is_owned(table))
        fail(ERRCODE_INSUFFICIENT_PRIVILEGE, "must be owner of graph \"%s\"", graph.name);
    LockRelationOid(table, ShareUpdateExclusiveLock);
    graph.definitions = catalog_read(graph.schema, &graph.count);
    return graph;
}

static void
read_label(FunctionCallInfo fcinfo, int index, const char *argument, char *label)
{
    const char *given = text_argument(fcinfo, index, argument);

    if (given[0] == '\0' || strlcpy(label, given, NAMEDATALEN) >= NAMEDATALEN ||
        strchr(given, ':') != NULL)
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "label \"%s\" must be from 1 to %d bytes long, and have no colon", given,
             NAMEDATALEN - 1);
}

/* Returns with the source locked. */
static Oid
read_source(FunctionCallInfo fcinfo, int index, ColumnNumbers *primary_key)
{
    require_argument(fcinfo, index, "source");

    Oid source = PG_GETARG_OID(index);
    const char *name = relation_sql_name(source);
    char kind = get_rel_relkind(source);

    if (kind != RELKIND_RELATION && kind != RELKIND_PARTITIONED_TABLE && kind != RELKIND_VIEW &&
        kind != RELKIND_MATVIEW && kind != RELKIND_FOREIGN_TABLE)
        fail(ERRCODE_WRONG_OBJECT_TYPE, "%s is not a table or a view", name);
    if (get_rel_persistence(source) == RELPERSISTENCE_TEMP)
        fail(ERRCODE_WRONG_OBJECT_TYPE, "%s is temporary, and a graph is not", name);
    if (pg_class_aclcheck(source, GetUserId(), ACL_SELECT) != ACLCHECK_OK &&
        pg_attribute_aclcheck_all(source, GetUserId(), ACL_SELECT, ACLMASK_ANY) != ACLCHECK_OK)
        fail(ERRCODE_INSUFFICIENT_PRIVILEGE, "permission denied for %s", name);

    Relation relation = relation_open(source, AccessShareLock);

    *primary_key = primary_key_of(relation);
    relation_close(relation, NoLock);
    return source;
}

static AttrNumber
column_named(Oid relation, const char *name)
{
    AttrNumber number = get_attnum(relation, name);
    Spelling nearest = spelling_start(name);
    const char *other;

    if (number > 0)
        return number;
    for (number = 1; (other = get_attname(relation, number, true)) != NULL; number++)
        spelling_consider(&nearest, other);
    ereport(ERROR, (errcode(ERRCODE_UNDEFINED_COLUMN),
                    errmsg("%s has no column \"%s\"", relation_sql_name(relation), name),
                    errhint_spelling(&nearest)));
}

static ColumnNumbers
read_columns(FunctionCallInfo fcinfo, int index, const char *argument, Oid relation)
{
    ColumnNumbers columns = {0};
    Datum *names;
    bool *nulls;

    require_argument(fcinfo, index, argument);
    deconstruct_array(PG_GETARG_ARRAYTYPE_P(index), TEXTOID, -1, false, TYPALIGN_INT, &names,
                      &nulls, &columns.count);
    if (columns.count < 1 || columns.count > MAX_KEY_COLUMNS)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s must name from 1 to %d columns", argument,
             MAX_KEY_COLUMNS);
    for (int i = 0; i < columns.count; i++)
    {
        if (nulls[i])
            fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s must not hold a null", argument);
        columns.numbers[i] = column_named(relation, TextDatumGetCString(names[i]));
    }
    return columns;
}

static const MappingDefinition *
find_prefix(const OwnedGraph *graph, bool is_edge, const char *prefix)
{
    for (const MappingDefinition *known = graph->definitions;
         known < graph->definitions + graph->count; known++)
        if (known->is_edge == is_edge && strcmp(known->prefix, prefix) == 0)
            return known;
    return NULL;
}

static _Noreturn void
fail_no_label(const OwnedGraph *graph, const char *label, bool takes_edges)
{
    Spelling nearest = spelling_start(label);

    for (int i = 0; i < graph->count; i++)
        if (takes_edges || !graph->definitions[i].is_edge)
            spelling_consider(&nearest, graph->definitions[i].label);
    ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
                    errmsg("graph \"%s\" maps no %s labelled \"%s\"", graph->name,
                           takes_edges ? "vertices or edges" : "vertices", label),
                    errhint_spelling(&nearest)));
}

static void
add_mapping(const OwnedGraph *graph, const MappingDefinition *definition, bool has_primary_key)
{
    const char *view = ChooseRelationName(
        definition->label, NULL, definition->is_edge ? "edges" : "vertices", graph->schema, false);

    run_sql(psprintf("CREATE VIEW %s WITH (security_invoker) AS %s",
                     quote_qualified_identifier(graph->name, view),
                     catalog_view_query(definition)));

    Graph *handle = open_mapped(graph->name);
    MappedGraph *mapped = graph_mapped(handle);

    for (int i = 0; i < mapped->count; i++)
        if (mapped->mappings[i].definition->view == get_relname_relid(view, graph->schema))
            review_mapping(&mapped->mappings[i], !has_primary_key);
    graph_close(handle);
}

static bool
same_columns(const ColumnNumbers *left, const ColumnNumbers *right)
{
    return left->count == right->count &&
           memcmp(left->numbers, right->numbers, left->count * sizeof(AttrNumber)) == 0;
}

SQL_FUNCTION(graph_map_vertices)
{
    OwnedGraph graph = lock_owned_graph(fcinfo);
    MappingDefinition definition = {0};
    ColumnNumbers primary_key;

    read_label(fcinfo, 1, "label", definition.label);
    strlcpy(definition.prefix, definition.label, sizeof definition.prefix);
    definition.source = read_source(fcinfo, 2, &primary_key);
    definition.key =
        PG_ARGISNULL(3) ? primary_key : read_columns(fcinfo, 3, "key", definition.source);
    if (definition.key.count == 0)
        ereport(ERROR,
                (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                 errmsg("%s has no primary key", relation_sql_name(definition.source)),
                 errhint("Name the columns that tell its rows apart, as in key => '{id}'.")));
    if (find_prefix(&graph, false, definition.prefix) != NULL)
        ereport(ERROR, (errcode(ERRCODE_DUPLICATE_OBJECT),
                        errmsg("graph \"%s\" already maps vertices labelled \"%s\"", graph.name,
                               definition.label),
                        errhint("Use graph_unmap first, or map a view of both sources.")));
    add_mapping(&graph, &definition, same_columns(&definition.key, &primary_key));
    PG_RETURN_VOID();
}

/* If the columns referred to are the key in another order, the end's own are put in that order. */
static void
refer_to_key(EndDefinition *end, const ColumnNumbers *key)
{
    ColumnNumbers ordered = {0};

    for (int i = 0; i < key->count && key->count == end->columns.count; i++)
        for (int j = 0; j < key->count && ordered.count == i; j++)
            if (end->target_columns.numbers[j] == key->numbers[i])
                ordered.numbers[ordered.count++] = end->columns.numbers[j];
    if (ordered.count != key->count)
        return;
    end->columns = ordered;
    end->target = InvalidOid;
    end->target_columns = (ColumnNumbers){0};
}

static const MappingDefinition *
read_end(FunctionCallInfo fcinfo, const OwnedGraph *graph, MappingDefinition *edges, EndSide side)
{
    static const char *const names[2][3] = {{"from_label", "from_key", "from_references"},
                                            {"to_label", "to_key", "to_references"}};
    EndDefinition *end = &edges->ends[side];
    int references = 8 + side;

    read_label(fcinfo, 3 + 2 * side, names[side][0], end->label);
    end->columns = read_columns(fcinfo, 4 + 2 * side, names[side][1], edges->source);

    const MappingDefinition *vertices = find_prefix(graph, false, end->label);

    if (vertices == NULL)
        fail_no_label(graph, end->label, false);
    if (!PG_ARGISNULL(references))
    {
        end->target = vertices->source;
        end->target_columns = read_columns(fcinfo, references, names[side][2], end->target);
    }

    int wanted = PG_ARGISNULL(references) ? vertices->key.count : end->target_columns.count;

    if (end->columns.count != wanted)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s names %d columns, and label \"%s\" takes %d",
             names[side][1], end->columns.count, end->label, wanted);
    if (!PG_ARGISNULL(references))
        refer_to_key(end, &vertices->key);
    return vertices;
}

static bool
same_end(const EndDefinition *left, const EndDefinition *right)
{
    return strcmp(left->label, right->label) == 0 && same_columns(&left->columns, &right->columns);
}

static void
refuse_twin(const OwnedGraph *graph, const MappingDefinition *edges)
{
    for (const MappingDefinition *known = graph->definitions;
         known < graph->definitions + graph->count; known++)
        if (known->is_edge && known->source == edges->source &&
            strcmp(known->label, edges->label) == 0 &&
            same_end(&known->ends[END_FROM], &edges->ends[END_FROM]) &&
            same_end(&known->ends[END_TO], &edges->ends[END_TO]))
            fail(ERRCODE_DUPLICATE_OBJECT, "graph \"%s\" already maps these edges labelled \"%s\"",
                 graph->name, edges->label);
}

SQL_FUNCTION(graph_map_edges)
{
    OwnedGraph graph = lock_owned_graph(fcinfo);
    MappingDefinition definition = {.is_edge = true};
    ColumnNumbers primary_key;

    read_label(fcinfo, 1, "label", definition.label);
    definition.source = read_source(fcinfo, 2, &primary_key);

    ColumnNumbers known_key = primary_key;

    for (EndSide side = END_FROM; side <= END_TO; side++)
    {
        const MappingDefinition *vertices = read_end(fcinfo, &graph, &definition, side);

        if (known_key.count == 0 && vertices->source == definition.source)
            known_key = vertices->key;
    }
    definition.key =
        PG_ARGISNULL(7) ? known_key : read_columns(fcinfo, 7, "key", definition.source);
    refuse_twin(&graph, &definition);
    strlcpy(definition.prefix, definition.label, sizeof definition.prefix);
    for (int number = 2; find_prefix(&graph, true, definition.prefix) != NULL; number++)
        snprintf(definition.prefix, sizeof definition.prefix, "%s_%d", definition.label, number);
    add_mapping(&graph, &definition, same_columns(&definition.key, &known_key));
    PG_RETURN_VOID();
}

SQL_FUNCTION(graph_unmap)
{
    OwnedGraph graph = lock_owned_graph(fcinfo);
    const char *label = text_argument(fcinfo, 1, "label");
    bool is_found = false;

    for (const MappingDefinition *known = graph.definitions;
         known < graph.definitions + graph.count; known++)
    {
        bool goes = strcmp(known->label, label) == 0;

        if (goes)
            run_sql(psprintf("DROP VIEW %s", relation_sql_name(known->view)));
        else if (known->is_edge && find_prefix(&graph, false, label) != NULL &&
                 (strcmp(known->ends[END_FROM].label, label) == 0 ||
                  strcmp(known->ends[END_TO].label, label) == 0))
            ereport(NOTICE,
                    (errmsg("%s gives no edges labelled \"%s\" until \"%s\" is mapped again",
                            relation_sql_name(known->source), known->label, label)));
        is_found |= goes;
    }
    if (!is_found)
        fail_no_label(&graph, label, true);
    PG_RETURN_VOID();
}

static Datum
text_array(const List *texts)
{
    Datum *items = palloc(list_length(texts) * sizeof(Datum));

    for (int i = 0; i < list_length(texts); i++)
        items[i] = CStringGetTextDatum(list_nth(texts, i));
    return PointerGetDatum(
        construct_array(items, list_length(texts), TEXTOID, -1, false, TYPALIGN_INT));
}

static Datum
column_names(Oid relation, const ColumnNumbers *columns)
{
    List *names = NIL;

    for (int i = 0; i < columns->count; i++)
        names = lappend(names, get_attname(relation, columns->numbers[i], false));
    return text_array(names);
}

SQL_FUNCTION(graph_mapping_rows)
{
    InitMaterializedSRF(fcinfo, 0);

    const ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
    Oid schema = get_namespace_oid(text_to_cstring(PG_GETARG_TEXT_PP(0)), true);
    Oid table = get_relname_relid(graph_table_names[TABLE_RECENT], schema);
    int count = 0;

    /* What it lists is in the catalog for all to read, but belongs with the graph. */
    const MappingDefinition *all =
        is_graph_table(table) && pg_class_aclcheck(table, GetUserId(), ACL_SELECT) == ACLCHECK_OK
            ? catalog_read(schema, &count)
            : NULL;

    for (int i = 0; i < count; i++)
    {
        const MappingDefinition *own = &all[i];
        const EndDefinition *ends = own->ends;
        Datum values[] = {CStringGetTextDatum(own->label),
                          CStringGetTextDatum(own->is_edge ? "edges" : "vertices"),
                          ObjectIdGetDatum(own->source),
                          column_names(own->source, &own->key),
                          CStringGetTextDatum(ends[END_FROM].label),
                          column_names(own->source, &ends[END_FROM].columns),
                          CStringGetTextDatum(ends[END_TO].label),
                          column_names(own->source, &ends[END_TO].columns),
                          text_array(missing_indexes(own))};
        bool nulls[] = {false,         false,         false,         own->key.count == 0,
                        !own->is_edge, !own->is_edge, !own->is_edge, !own->is_edge,
                        false};

        tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
    }
    return (Datum) 0;
}
