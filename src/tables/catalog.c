/* catalog.c: writes the view of a mapping, and reads it back. */
#include "graticule.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/relation.h"
#include "access/table.h"
#include "catalog/pg_depend.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_type.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteHandler.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"

#include "tables/catalog.h"

/* The names of a view's columns start with these. The first marks it as a mapping. */
#define LABEL_COLUMN "~label"
#define PREFIX_COLUMN "~prefix"
#define KEY_COLUMN "~key"

static const char *const end_label_columns[] = {"~from label", "~to label"};
static const char *const end_key_columns[] = {"~from key", "~to key"};
static const char *const end_target_columns[] = {"~from target", "~to target"};

#define KEPT_SCHEMAS 16

typedef struct KnownSchema
{
    Oid schema;
    uint64 edition; /* of the catalog, when it was read */
    MappingDefinition *definitions;
    int count;
} KnownSchema;

static KnownSchema known_schemas[KEPT_SCHEMAS];
static uint64 catalog_edition;

char *
relation_sql_name(Oid relation)
{
    const char *name = get_rel_name(relation);

    if (name == NULL)
        fail(ERRCODE_UNDEFINED_TABLE, "relation with OID %u does not exist", relation);
    return quote_qualified_identifier(get_namespace_name(get_rel_namespace(relation)), name);
}

static void
append_text(StringInfo out, const char *text, const char *name)
{
    appendStringInfo(out, ", %s::pg_catalog.text AS \"%s\"", quote_literal_cstr(text), name);
}

static void
append_columns(StringInfo out, const char *alias, Oid relation, const ColumnNumbers *columns,
               const char *name)
{
    for (int i = 0; i < columns->count; i++)
        appendStringInfo(out, ", %s.%s AS \"%s %d\"", alias,
                         quote_identifier(get_attname(relation, columns->numbers[i], false)), name,
                         i + 1);
}

char *
catalog_view_query(const MappingDefinition *definition)
{
    StringInfo columns = makeStringInfo();
    char *from = psprintf("%s s", relation_sql_name(definition->source));

    append_text(columns, definition->label, LABEL_COLUMN);
    append_text(columns, definition->prefix, PREFIX_COLUMN);
    append_columns(columns, "s", definition->source, &definition->key, KEY_COLUMN);
    for (EndSide side = END_FROM; definition->is_edge && side <= END_TO; side++)
    {
        const EndDefinition *end = &definition->ends[side];
        const char *alias = side == END_FROM ? "f" : "t";

        append_text(columns, end->label, end_label_columns[side]);
        append_columns(columns, "s", definition->source, &end->columns, end_key_columns[side]);
        append_columns(columns, alias, end->target, &end->target_columns, end_target_columns[side]);
        if (end->target_columns.count > 0)
            from = psprintf("%s, %s %s", from, relation_sql_name(end->target), alias);
    }
    return psprintf("SELECT %s FROM %s LIMIT 0", columns->data + strlen(", "), from);
}

static bool
read_text(const TargetEntry *entry, char *out, Size room)
{
    const Const *constant = (const Const *) entry->expr;

    if (!IsA(constant, Const) || constant->consttype != TEXTOID || constant->constisnull)
        return false;
    return strlcpy(out, TextDatumGetCString(constant->constvalue), room) < room;
}

static bool
read_column(const Query *query, const TargetEntry *entry, Oid *relation, ColumnNumbers *columns)
{
    const Var *column = (const Var *) entry->expr;

    if (!IsA(column, Var) || column->varattno <= 0 || columns->count == MAX_KEY_COLUMNS)
        return false;

    const RangeTblEntry *range = rt_fetch(column->varno, query->rtable);

    if (range->rtekind != RTE_RELATION || (OidIsValid(*relation) && *relation != range->relid))
        return false;
    *relation = range->relid;
    columns->numbers[columns->count++] = column->varattno;
    return true;
}

static bool
starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool
read_entry(const Query *query, const TargetEntry *entry, const char *name, MappingDefinition *out)
{
    if (starts_with(name, LABEL_COLUMN))
        return read_text(entry, out->label, sizeof out->label);
    if (starts_with(name, PREFIX_COLUMN))
        return read_text(entry, out->prefix, sizeof out->prefix);
    if (starts_with(name, KEY_COLUMN))
        return read_column(query, entry, &out->source, &out->key);
    out->is_edge = true;
    for (EndSide side = END_FROM; side <= END_TO; side++)
    {
        EndDefinition *end = &out->ends[side];

        if (starts_with(name, end_label_columns[side]))
            return read_text(entry, end->label, sizeof end->label);
        if (starts_with(name, end_key_columns[side]))
            return read_column(query, entry, &out->source, &end->columns);
        if (starts_with(name, end_target_columns[side]))
            return read_column(query, entry, &end->target, &end->target_columns);
    }
    return false;
}

static bool
is_complete(const MappingDefinition *definition)
{
    return definition->prefix[0] != '\0' && strchr(definition->prefix, ':') == NULL &&
           (definition->is_edge ? definition->ends[END_FROM].columns.count > 0 &&
                                      definition->ends[END_TO].columns.count > 0
                                : definition->key.count > 0);
}

static void
read_view(Relation view, MappingDefinition *definition)
{
    TupleDesc columns = RelationGetDescr(view);
    const Query *query = get_view_query(view);
    bool is_sound = list_length(query->targetList) == columns->natts;

    *definition = (MappingDefinition){RelationGetRelid(view)};
    for (int i = 0; is_sound && i < columns->natts; i++)
        is_sound = read_entry(query, list_nth(query->targetList, i),
                              NameStr(TupleDescAttr(columns, i)->attname), definition);
    if (!is_sound || !is_complete(definition))
        ereport(ERROR, (errcode(ERRCODE_DATA_CORRUPTED),
                        errmsg("view %s, which keeps a mapping, has been altered",
                               relation_sql_name(definition->view)),
                        errhint("Drop the view, and map its source again.")));
}

static int
compare_names(const ListCell *left, const ListCell *right)
{
    const char *one = get_rel_name(lfirst_oid(left));
    const char *other = get_rel_name(lfirst_oid(right));

    return strcmp(one != NULL ? one : "", other != NULL ? other : "");
}

/* pg_class has no index by schema, but each relation depends on its own. */
List *
catalog_views(Oid schema)
{
    Relation catalog = table_open(DependRelationId, AccessShareLock);
    ScanKeyData keys[2];
    List *views = NIL;

    ScanKeyInit(&keys[0], Anum_pg_depend_refclassid, BTEqualStrategyNumber, F_OIDEQ,
                ObjectIdGetDatum(NamespaceRelationId));
    ScanKeyInit(&keys[1], Anum_pg_depend_refobjid, BTEqualStrategyNumber, F_OIDEQ,
                ObjectIdGetDatum(schema));

    SysScanDesc scan = systable_beginscan(catalog, DependReferenceIndexId, true, NULL, 2, keys);

    for (HeapTuple tuple; (tuple = systable_getnext(scan)) != NULL;)
    {
        Form_pg_depend row = (Form_pg_depend) GETSTRUCT(tuple);

        if (row->classid == RelationRelationId && get_rel_relkind(row->objid) == RELKIND_VIEW &&
            get_attnum(row->objid, LABEL_COLUMN) == 1)
            views = lappend_oid(views, row->objid);
    }
    systable_endscan(scan);
    table_close(catalog, AccessShareLock);
    list_sort(views, compare_names);
    return views;
}

static bool
end_fits(const EndDefinition *end, const MappingDefinition *vertices)
{
    if (vertices->is_edge || strcmp(vertices->label, end->label) != 0)
        return false;
    return end->target_columns.count == 0
               ? end->columns.count == vertices->key.count
               : end->columns.count == end->target_columns.count && end->target == vertices->source;
}

static void
link_definition(MappingDefinition *all, int count, int number)
{
    MappingDefinition *own = &all[number];

    own->prefix_number = number;
    own->namesake = own->ends[END_FROM].vertices = own->ends[END_TO].vertices = -1;
    for (int other = 0; other < count; other++)
    {
        for (EndSide side = END_FROM; own->is_edge && side <= END_TO; side++)
            if (end_fits(&own->ends[side], &all[other]))
                own->ends[side].vertices = other;
        if (other == number || strcmp(all[other].prefix, own->prefix) != 0)
            continue;
        if (all[other].is_edge == own->is_edge)
            ereport(ERROR,
                    (errcode(ERRCODE_DATA_CORRUPTED),
                     errmsg("views %s and %s keep mappings with the same ids",
                            relation_sql_name(own->view), relation_sql_name(all[other].view)),
                     errhint("Drop one of them.")));
        own->namesake = other;
        own->prefix_number = Min(number, other);
    }
}

static MappingDefinition *
read_views(Oid schema, int *count)
{
    List *views = catalog_views(schema);
    MappingDefinition *definitions = palloc(list_length(views) * sizeof(MappingDefinition));

    *count = 0;
    for (int i = 0; i < list_length(views); i++)
    {
        Relation view = try_relation_open(list_nth_oid(views, i), AccessShareLock);

        if (view == NULL)
            continue;
        read_view(view, &definitions[(*count)++]);
        relation_close(view, AccessShareLock);
    }
    if (*count > MAX_MAPPINGS)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "a graph can have at most %d mappings", MAX_MAPPINGS);
    for (int i = 0; i < *count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        link_definition(definitions, *count, i);
    }
    return definitions;
}

/* A new view cannot be told from any other relation without reading the catalog. */
static void
note_change(Datum argument, Oid relation)
{
    catalog_edition++;
}

MappingDefinition *
catalog_read(Oid schema, int *count)
{
    KnownSchema *known = &known_schemas[schema % KEPT_SCHEMAS];

    if (catalog_edition == 0)
    {
        CacheRegisterRelcacheCallback(note_change, 0);
        catalog_edition = 1;
    }
    AcceptInvalidationMessages();
    if (known->schema != schema || known->edition != catalog_edition)
    {
        KnownSchema fresh = {schema, catalog_edition};
        const MappingDefinition *read = read_views(schema, &fresh.count);
        Size size = fresh.count * sizeof(MappingDefinition);

        fresh.definitions = memcpy(MemoryContextAlloc(TopMemoryContext, size), read, size);
        if (known->definitions != NULL)
            pfree(known->definitions);
        *known = fresh;
    }
    *count = known->count;
    return memcpy(palloc(*count * sizeof(MappingDefinition)), known->definitions,
                  *count * sizeof(MappingDefinition));
}
