/* mapping.c: describes the sources of a graph, as far as the caller may read them. */
#include "graticule.h"

#include "access/htup_details.h"
#include "access/relation.h"
#include "catalog/pg_am.h"
#include "catalog/pg_index.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_type.h"
#include "optimizer/plancat.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/rls.h"
#include "utils/syscache.h"

#include "base/memory_limit.h"
#include "store/dictionary/dictionary.h"
#include "store/model/elements.h"
#include "tables/key_types.h"
#include "tables/mapping.h"

/* For a source whose size is not known or not the caller's business. */
#define USUAL_SIZE 100000

#define NUMBER_COLUMN "\"~number\""

MappedGraph *
mapped_graph_open(Graph *handle, Oid schema, Snapshot snapshot)
{
    MappedGraph *graph = palloc(sizeof(MappedGraph));

    *graph = (MappedGraph){handle, snapshot, CurrentMemoryContext,
                           .terms.context = CurrentMemoryContext};

    const MappingDefinition *definitions = catalog_read(schema, &graph->count);

    initStringInfo(&graph->spelling);
    graph->mappings = palloc(graph->count * sizeof(Mapping));
    for (int i = 0; i < graph->count; i++)
    {
        const char *label = definitions[i].label;
        TermProbe probe = term_probe(TAG_STRING, label, strlen(label));
        int64 number = term_table_find(&graph->terms, &probe);

        graph->mappings[i] =
            (Mapping){graph, &definitions[i], i,
                      term_make(definitions[i].is_edge ? TAG_EDGE_LABEL : TAG_VERTEX_LABEL,
                                number >= 0 ? number : term_table_add(&graph->terms, &probe))};
    }
    return graph;
}

void *
mapped_grow(MappedGraph *graph, void *array, int64 *capacity, int64 needed, Size size)
{
    MemoryContext caller = MemoryContextSwitchTo(graph->memory);
    int64 before = *capacity;
    char *grown = array_grow(array, capacity, needed, size);

    if (*capacity > before)
        memset(grown + before * size, 0, (*capacity - before) * size);
    MemoryContextSwitchTo(caller);
    return grown;
}

static bool
may_read_table(Oid relation)
{
    return pg_class_aclcheck(relation, GetUserId(), ACL_SELECT) == ACLCHECK_OK;
}

static bool
may_read_column(Oid relation, AttrNumber column)
{
    return pg_attribute_aclcheck(relation, column, GetUserId(), ACL_SELECT) == ACLCHECK_OK;
}

static bool
may_read_columns(Oid relation, const ColumnNumbers *columns)
{
    if (columns->count == 0 || may_read_table(relation))
        return true;
    for (int i = 0; i < columns->count; i++)
        if (!may_read_column(relation, columns->numbers[i]))
            return false;
    return true;
}

/* The first relation of a mapping whose keys the caller may not read, if any. */
static Oid
find_forbidden(const Mapping *mapping)
{
    const MappingDefinition *definition = mapping->definition;
    Oid forbidden = InvalidOid;

    if (!schema_is_usable(get_rel_namespace(definition->source)) ||
        !may_read_columns(definition->source, &definition->key))
        return definition->source;
    for (EndSide side = END_FROM; definition->is_edge && side <= END_TO && !forbidden; side++)
    {
        const EndDefinition *end = &definition->ends[side];

        forbidden = !may_read_columns(definition->source, &end->columns) ? definition->source
                    : !may_read_columns(end->target, &end->target_columns)
                        ? end->target
                        : find_forbidden(mapping_end(mapping, side));
    }
    return forbidden;
}

bool
mapping_is_readable(Mapping *mapping)
{
    if (unlikely(mapping->is_readable == VERDICT_UNKNOWN))
        mapping->is_readable = mapping_is_dormant(mapping) || OidIsValid(find_forbidden(mapping))
                                   ? VERDICT_NO
                                   : VERDICT_YES;
    return mapping->is_readable == VERDICT_YES;
}

void
mapping_refuse(Mapping *mapping, const SourceColumn *column)
{
    Oid forbidden = find_forbidden(mapping);

    if (column != NULL && !OidIsValid(forbidden))
        fail(ERRCODE_INSUFFICIENT_PRIVILEGE, "permission denied for column %s of %s", column->name,
             relation_sql_name(mapping->definition->source));
    fail(ERRCODE_INSUFFICIENT_PRIVILEGE, "permission denied for %s, which label \"%s\" reads",
         relation_sql_name(OidIsValid(forbidden) ? forbidden : mapping->definition->source),
         mapping->definition->label);
}

/* As last analyzed, or 0. */
static double
recorded_size(Oid relation)
{
    HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(relation));

    if (!HeapTupleIsValid(tuple))
        return 0;

    double size = ((Form_pg_class) GETSTRUCT(tuple))->reltuples;

    ReleaseSysCache(tuple);
    return Max(size, 0);
}

double
mapping_estimate(Mapping *mapping)
{
    Oid source = mapping->definition->source;

    if (unlikely(mapping->shows_size == VERDICT_UNKNOWN))
    {
        mapping->shows_size =
            check_enable_rls(source, InvalidOid, true) == RLS_ENABLED ? VERDICT_NO : VERDICT_YES;
        if (mapping->source == NULL)
            mapping->size = recorded_size(source);
    }
    return mapping->shows_size == VERDICT_YES && mapping->size > 0 ? mapping->size : USUAL_SIZE;
}

/* Returns whether its rows lie in several relations. */
static bool
measure(Mapping *mapping, Relation relation)
{
    OpenSource *source = mapping->source;
    char kind = relation->rd_rel->relkind;
    BlockNumber pages;
    double visible;

    source->is_foreign = kind == RELKIND_FOREIGN_TABLE;
    mapping->size = Max(relation->rd_rel->reltuples, 0);
    if (RELKIND_HAS_STORAGE(kind) && mapping->size == 0)
        estimate_rel_size(relation, NULL, &pages, &mapping->size, &visible);

    List *family = relation->rd_rel->relhassubclass
                       ? find_all_inheritors(RelationGetRelid(relation), NoLock, NULL)
                       : NIL;
    double total = 0;

    for (int i = 0; i < list_length(family); i++)
    {
        char own_kind = get_rel_relkind(list_nth_oid(family, i));

        source->is_foreign |= own_kind == RELKIND_FOREIGN_TABLE;
        total += own_kind == RELKIND_PARTITIONED_TABLE ? 0 : recorded_size(list_nth_oid(family, i));
    }
    mapping->size = family != NIL ? total : mapping->size;
    source->is_table = !source->is_foreign && kind != RELKIND_VIEW;
    return family != NIL;
}

static void
describe_columns(Mapping *mapping, Relation relation)
{
    OpenSource *source = mapping->source;
    bool reads_all = may_read_table(RelationGetRelid(relation));

    source->column_count = RelationGetNumberOfAttributes(relation);
    source->columns = palloc0(source->column_count * sizeof(SourceColumn));
    for (int i = 0; i < source->column_count; i++)
    {
        Form_pg_attribute attribute = TupleDescAttr(RelationGetDescr(relation), i);
        const char *name = NameStr(attribute->attname);
        SourceColumn *column = &source->columns[i];

        if (attribute->attisdropped)
            continue;
        column->name = quote_identifier(pstrdup(name));
        column->key = name_find(mapping->graph->graph, TAG_KEY, name, strlen(name));
        column->modifier = attribute->atttypmod;
        column->type = getBaseTypeAndTypmod(attribute->atttypid, &column->modifier);
        column->collation = attribute->attcollation;
        column->is_readable =
            reads_all || may_read_column(RelationGetRelid(relation), attribute->attnum);
        column->is_never_null = attribute->attnotnull && source->is_table;
        column->last_places.memory = CurrentMemoryContext;
    }
}

static void
describe_indexes(OpenSource *source, Relation relation)
{
    List *indexes = RelationGetIndexList(relation);

    for (int i = 0; i < list_length(indexes); i++)
    {
        HeapTuple tuple = SearchSysCache1(INDEXRELID, ObjectIdGetDatum(list_nth_oid(indexes, i)));

        if (!HeapTupleIsValid(tuple))
            continue;

        Form_pg_index index = (Form_pg_index) GETSTRUCT(tuple);
        AttrNumber leader = index->indkey.values[0];

        if (index->indisvalid && leader > 0 && heap_attisnull(tuple, Anum_pg_index_indpred, NULL))
        {
            source->columns[leader - 1].is_indexed = true;
            source->columns[leader - 1].is_unique |= index->indisunique && index->indnkeyatts == 1;
        }
        ReleaseSysCache(tuple);
    }
}

static void
add_columns(KeyColumns *key, const Mapping *mapping, const ColumnNumbers *numbers)
{
    for (int i = 0; i < numbers->count; i++)
    {
        int index = numbers->numbers[i] - 1;

        if (index >= mapping->source->column_count || mapping->source->columns[index].name == NULL)
            fail(ERRCODE_UNDEFINED_COLUMN, "a column of label \"%s\" has just been dropped",
                 mapping->definition->label);
        key->columns[key->count++] = &mapping->source->columns[index];
    }
}

static void
describe_end(Mapping *mapping, EndSide side)
{
    const EndDefinition *definition = &mapping->definition->ends[side];
    EdgeEnd *end = &mapping->source->ends[side];

    add_columns(&end->columns, mapping, &definition->columns);
    end->vertices = mapping_end(mapping, side);
    if (end->vertices == NULL)
        return;
    mapping_open(end->vertices);
    end->is_direct = definition->target_columns.count == 0;
    add_columns(&end->targets, end->vertices,
                end->is_direct ? &end->vertices->definition->key : &definition->target_columns);
    for (int i = 0; i < end->columns.count; i++)
    {
        KeyType own = key_type(end->columns.columns[i]);

        end->is_direct &= own != KEY_OTHER && own == key_type(end->targets.columns[i]);
    }
}

static void
add_made_column(KeyColumns *key, const char *name, Oid type)
{
    SourceColumn *column = palloc(sizeof(SourceColumn));

    *column = (SourceColumn){name, .type = type, .is_readable = true, .is_never_null = true,
                             .is_indexed = type == TIDOID};
    key->columns[key->count++] = column;
}

/* Edges with the same ends are numbered by all their other values, so that any query agrees. */
static void
number_edges(Mapping *mapping)
{
    OpenSource *source = mapping->source;
    StringInfo all = makeStringInfo();
    StringInfo ends = makeStringInfo();

    for (int i = 0; i < source->column_count; i++)
        if (source->columns[i].is_readable)
            appendStringInfo(all, "%s%s", all->len > 0 ? ", " : "", source->columns[i].name);
    for (EndSide side = END_FROM; side <= END_TO; side++)
        add_columns(&source->key, mapping, &mapping->definition->ends[side].columns);
    for (int i = 0; i < source->key.count; i++)
        appendStringInfo(ends, "%s%s", i > 0 ? ", " : "", source->key.columns[i]->name);
    add_made_column(&source->key, NUMBER_COLUMN, INT8OID);
    source->keyed =
        psprintf("(SELECT %s, pg_catalog.row_number() OVER (PARTITION BY %s ORDER BY "
                 "ROW(%s)::pg_catalog.text COLLATE pg_catalog.\"C\") AS " NUMBER_COLUMN " FROM %s)",
                 all->data, ends->data, all->data, source->relation);
}

/* Under one snapshot, a row of a table stays where it is. */
static void
describe_key(Mapping *mapping, bool has_children)
{
    OpenSource *source = mapping->source;

    add_columns(&source->key, mapping, &mapping->definition->key);
    if (source->key.count == 1)
        source->key.columns[0]->is_unique = true;
    if (source->key.count > 0)
        return;
    if (!source->is_table || !may_read_table(mapping->definition->source))
    {
        number_edges(mapping);
        return;
    }
    if (has_children)
        add_made_column(&source->key, "tableoid", OIDOID);
    add_made_column(&source->key, "ctid", TIDOID);
}

OpenSource *
mapping_describe(Mapping *mapping)
{
    MemoryContext caller = MemoryContextSwitchTo(mapping->graph->memory);
    Relation relation = try_relation_open(mapping->definition->source, AccessShareLock);
    OpenSource *source = mapping->source = palloc0(sizeof(OpenSource));

    if (relation == NULL)
        fail(ERRCODE_UNDEFINED_TABLE, "the source of label \"%s\" has just been dropped",
             mapping->definition->label);
    source->index.hashed.memory = CurrentMemoryContext;
    source->relation = source->keyed = relation_sql_name(mapping->definition->source);

    bool has_children = measure(mapping, relation);

    describe_columns(mapping, relation);
    describe_indexes(source, relation);
    relation_close(relation, NoLock);
    describe_key(mapping, has_children);
    for (EndSide side = END_FROM; mapping_is_edge(mapping) && side <= END_TO; side++)
        describe_end(mapping, side);
    MemoryContextSwitchTo(caller);
    return source;
}

SourceColumn *
mapping_column(Mapping *mapping, TermId key)
{
    if (mapping->source == NULL)
    {
        TermBytes name = dictionary_peek(mapping->graph->graph, key);

        if (name.length >= NAMEDATALEN || get_attnum(mapping->definition->source, name.data) <= 0)
            return NULL;
    }

    OpenSource *source = mapping_open(mapping);

    for (int i = 0; i < source->column_count; i++)
        if (source->columns[i].key == key)
            return &source->columns[i];
    return NULL;
}

int
mapped_list_names(MappedGraph *graph, TermTag tag, TermId **names)
{
    int64 capacity = 0;
    int count = 0;

    *names = NULL;
    for (Mapping *mapping = graph->mappings; mapping < graph->mappings + graph->count; mapping++)
    {
        if (!mapping_is_readable(mapping))
            continue;

        int columns = tag == TAG_KEY ? mapping_open(mapping)->column_count : 0;

        *names = array_grow(*names, &capacity, count + columns + 1, sizeof(TermId));
        if (term_tag(mapping->label) == tag)
            (*names)[count++] = mapping->label;
        for (int i = 0; i < columns; i++)
            if (mapping->source->columns[i].is_readable)
                (*names)[count++] = mapping->source->columns[i].key;
    }
    return count;
}
