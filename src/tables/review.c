/* review.c: tries the queries of a mapping, and looks at the indexes of its source. */
#include "graticule.h"

#include "access/genam.h"
#include "access/relation.h"
#include "catalog/pg_am.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "geometry/geometry.h"
#include "tables/join.h"
#include "tables/review.h"

typedef struct IndexFacts
{
    ColumnNumbers columns;
    bool is_primary;
    bool is_unique;
} IndexFacts;

/* Those that serve every query. */
static List *
list_indexes(Relation relation)
{
    List *oids = RelationGetIndexList(relation);
    List *indexes = NIL;

    for (int i = 0; i < list_length(oids); i++)
    {
        Relation index = index_open(list_nth_oid(oids, i), AccessShareLock);
        Form_pg_index form = index->rd_index;
        IndexFacts facts = {{Min(form->indnkeyatts, MAX_KEY_COLUMNS)}};

        memcpy(facts.columns.numbers, form->indkey.values,
               facts.columns.count * sizeof(AttrNumber));
        facts.is_unique = form->indisunique && form->indnkeyatts <= MAX_KEY_COLUMNS;
        facts.is_primary = form->indisprimary && facts.is_unique;
        if (form->indisvalid && RelationGetIndexPredicate(index) == NIL)
            indexes = lappend(indexes, memcpy(palloc(sizeof facts), &facts, sizeof facts));
        index_close(index, AccessShareLock);
    }
    return indexes;
}

ColumnNumbers
primary_key_of(Relation relation)
{
    List *indexes = list_indexes(relation);

    for (int i = 0; i < list_length(indexes); i++)
        if (((const IndexFacts *) list_nth(indexes, i))->is_primary)
            return ((const IndexFacts *) list_nth(indexes, i))->columns;
    return (ColumnNumbers){0};
}

/* Whether the first so many columns of an index are among some. */
static bool
starts_among(const IndexFacts *index, int count, const ColumnNumbers *columns)
{
    int found = 0;

    for (int i = 0; i < count; i++)
        for (int j = 0; j < columns->count && found == i; j++)
            found += index->columns.numbers[i] == columns->numbers[j];
    return found == count;
}

static bool
has_index(const List *indexes, const ColumnNumbers *columns, bool is_unique)
{
    for (int i = 0; i < list_length(indexes); i++)
    {
        const IndexFacts *index = list_nth(indexes, i);

        if (is_unique ? index->is_unique && starts_among(index, index->columns.count, columns)
                      : starts_among(index, 1, columns))
            return true;
    }
    return false;
}

static char *
column_list(Oid relation, const ColumnNumbers *columns)
{
    StringInfo list = makeStringInfo();

    for (int i = 0; i < columns->count; i++)
        appendStringInfo(list, "%s%s", i > 0 ? ", " : "",
                         quote_identifier(get_attname(relation, columns->numbers[i], false)));
    return list->data;
}

static List *
add_missing(List *missing, Oid source, const List *indexes, const ColumnNumbers *columns,
            const char *method)
{
    if (columns->count == 0 || has_index(indexes, columns, false))
        return missing;

    char *statement = psprintf("CREATE INDEX ON %s %s(%s)", relation_sql_name(source), method,
                               column_list(source, columns));

    for (int i = 0; i < list_length(missing); i++)
        if (strcmp(list_nth(missing, i), statement) == 0)
            return missing;
    return lappend(missing, statement);
}

List *
missing_indexes(const MappingDefinition *definition)
{
    Oid source = definition->source;
    char kind = get_rel_relkind(source);
    Relation relation = kind == RELKIND_VIEW || kind == RELKIND_FOREIGN_TABLE
                            ? NULL
                            : try_relation_open(source, AccessShareLock);

    if (relation == NULL)
        return NIL;

    List *indexes = list_indexes(relation);
    List *missing = add_missing(NIL, source, indexes, &definition->key, "");

    for (EndSide side = END_FROM; side <= END_TO; side++)
        missing = add_missing(missing, source, indexes, &definition->ends[side].columns, "");
    for (int i = 0; i < RelationGetNumberOfAttributes(relation); i++)
        if (TupleDescAttr(RelationGetDescr(relation), i)->atttypid == geometry_type_oid())
            missing = add_missing(missing, source, indexes,
                                  &(ColumnNumbers){1, {(AttrNumber) (i + 1)}}, "USING gist ");
    relation_close(relation, AccessShareLock);
    return missing;
}

static void
require_unique(Mapping *mapping, const ColumnNumbers *columns)
{
    Oid source = mapping->definition->source;
    Relation relation = relation_open(source, AccessShareLock);
    bool is_proven = has_index(list_indexes(relation), columns, true);
    const char *list = column_list(source, columns);

    relation_close(relation, NoLock);
    if (!is_proven &&
        sql_count(
            mapping->graph,
            psprintf("SELECT pg_catalog.count(*) FROM (SELECT FROM %s WHERE ROW(%s) IS NOT NULL "
                     "GROUP BY %s HAVING pg_catalog.count(*) " SQL_GREATER " 1 LIMIT 1) twice",
                     mapping->source->relation, list, list)) > 0)
        ereport(ERROR, (errcode(ERRCODE_UNIQUE_VIOLATION),
                        errmsg("key (%s) is not unique in %s", list, mapping->source->relation),
                        errhint("Map a view that has one row for each key.")));
}

static void
try_join(Mapping *edges)
{
    SqlJoin join = {0};

    join_edge(&join, edges, join_vertex(&join, mapping_end(edges, END_FROM)),
              join_vertex(&join, mapping_end(edges, END_TO)));
    join.condition = sql_and(join.condition, "false");
    sql_count(edges->graph, psprintf("SELECT pg_catalog.count(*) %s", join_clauses(&join)));
}

void
review_mapping(Mapping *mapping, bool tests_key)
{
    const MappingDefinition *definition = mapping->definition;

    if (!mapping_is_readable(mapping))
        mapping_refuse(mapping, NULL);

    const OpenSource *source = mapping_open(mapping);

    for (int i = 0; i < source->key.count; i++)
        (void) sql_equality(source->key.columns[i]);
    if (tests_key && !source->is_foreign)
        require_unique(mapping, &definition->key);
    if (definition->is_edge)
        try_join(mapping);
    for (EndSide side = END_FROM; side <= END_TO; side++)
        if (definition->ends[side].target_columns.count > 0)
            require_unique(mapping_end(mapping, side), &definition->ends[side].target_columns);

    List *missing = source->is_foreign ? NIL : missing_indexes(definition);

    for (int i = 0; i < list_length(missing); i++)
        ereport(NOTICE, (errmsg("label \"%s\" lacks an index: %s", definition->label,
                                (const char *) list_nth(missing, i))));
}
