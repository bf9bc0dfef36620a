/* extent.c: the box around a table's column: by reading it, or from an index or what ANALYZE saw.
 */
#include "graticule.h"

#include "access/genam.h"
#include "access/gist_private.h"
#include "access/table.h"
#include "access/xlog.h"
#include "catalog/namespace.h"
#include "catalog/pg_am.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "nodes/makefuncs.h"
#include "storage/bufmgr.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/rls.h"
#include "utils/syscache.h"

#include "geometry/functions/library.h"
#include "geometry/index/statistics.h"

/* Whether an index has the plane box of every row's value first. */
static bool
indexes_column(Relation index, AttrNumber column)
{
    Oid key_type = GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum("geometry_key"),
                                   ObjectIdGetDatum(get_namespace_oid("graticule", false)));

    return index->rd_rel->relam == GIST_AM_OID && index->rd_rel->relkind == RELKIND_INDEX &&
           index->rd_index->indisvalid && index->rd_index->indkey.values[0] == column &&
           RelationGetIndexPredicate(index) == NIL &&
           TupleDescAttr(RelationGetDescr(index), 0)->atttypid == key_type;
}

static Box
root_box(Relation index)
{
    Buffer buffer = ReadBuffer(index, GIST_ROOT_BLKNO);
    Box box = EMPTY_BOX;

    LockBuffer(buffer, GIST_SHARE);
    gistcheckpage(index, buffer);

    Page page = BufferGetPage(buffer);

    for (int i = FirstOffsetNumber; i <= (int) PageGetMaxOffsetNumber(page); i++)
    {
        IndexTuple tuple = (IndexTuple) PageGetItem(page, PageGetItemId(page, i));
        bool is_null;
        Datum key = index_getattr(tuple, 1, RelationGetDescr(index), &is_null);

        if (!is_null)
            box = box_union(box, box_from_float(*(const FloatBox *) DatumGetPointer(key)));
    }
    UnlockReleaseBuffer(buffer);
    return box;
}

static Box
indexed_extent(Relation table, AttrNumber column)
{
    Box box = EMPTY_BOX;
    ListCell *cell;

    /* A standby cannot read an unlogged table, nor a session another's temporary one. */
    if (RELATION_IS_OTHER_TEMP(table) || (!RelationIsPermanent(table) && RecoveryInProgress()))
        return box;
    foreach (cell, RelationGetIndexList(table))
    {
        Relation index = index_open(lfirst_oid(cell), AccessShareLock);

        if (box_is_empty(box) && indexes_column(index, column))
            box = root_box(index);
        index_close(index, AccessShareLock);
    }
    return box;
}

static AttrNumber
readable_column(Relation table, const char *name)
{
    Oid relation = RelationGetRelid(table);
    AttrNumber column = get_attnum(relation, name);

    if (column == InvalidAttrNumber)
        fail(ERRCODE_UNDEFINED_COLUMN, "column \"%s\" of relation \"%s\" does not exist", name,
             RelationGetRelationName(table));
    if (pg_class_aclcheck(relation, GetUserId(), ACL_SELECT) != ACLCHECK_OK &&
        pg_attribute_aclcheck(relation, column, GetUserId(), ACL_SELECT) != ACLCHECK_OK)
        aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, RelationGetRelationName(table));

    Oid type = getBaseType(get_atttype(relation, column));

    if (type != geometry_type_oid() && type != geography_type_oid())
        fail(ERRCODE_DATATYPE_MISMATCH, "column \"%s\" is not of type geometry or geography", name);
    return column;
}

/* The arguments are perhaps a schema, and then a table and a column. */
static Relation
open_arguments(FunctionCallInfo fcinfo, AttrNumber *column)
{
    int first = PG_NARGS() > 2;
    char *schema = first > 0 ? text_to_cstring(PG_GETARG_TEXT_PP(0)) : NULL;
    Relation table = table_openrv(
        makeRangeVar(schema, text_to_cstring(PG_GETARG_TEXT_PP(first)), -1), AccessShareLock);

    *column = readable_column(table, text_to_cstring(PG_GETARG_TEXT_PP(first + 1)));
    return table;
}

/* Every name in the query has its schema, so the search path does not matter. */
SQL_FUNCTION(find_extent)
{
    AttrNumber column;
    Relation table = open_arguments(fcinfo, &column);
    const char *query =
        psprintf("SELECT graticule.ST_Extent(%s::graticule.geometry) FROM %s",
                 quote_identifier(get_attname(RelationGetRelid(table), column, false)),
                 quote_qualified_identifier(get_namespace_name(RelationGetNamespace(table)),
                                            RelationGetRelationName(table)));

    table_close(table, NoLock);
    SPI_connect();
    SPI_execute(query, true, 0);

    Datum extent = SPI_getbinval(SPI_tuptable->vals[0], SPI_tuptable->tupdesc, 1, &fcinfo->isnull);
    Box box = fcinfo->isnull ? EMPTY_BOX : *(const Box *) DatumGetPointer(extent);

    SPI_finish();
    return box_datum(box);
}

SQL_FUNCTION(estimated_extent)
{
    AttrNumber column;
    Relation table = open_arguments(fcinfo, &column);
    Oid relation = RelationGetRelid(table);
    bool with_children = !(PG_NARGS() > 3 && PG_GETARG_BOOL(3)) &&
                         find_inheritance_children(relation, NoLock) != NIL;
    Box box = EMPTY_BOX;

    /* As with pg_stats, nothing is told of rows that a policy may hide. */
    if (check_enable_rls(relation, InvalidOid, true) != RLS_ENABLED)
    {
        if (!with_children)
            box = indexed_extent(table, column);
        if (box_is_empty(box))
            box = analyzed_extent(relation, column, with_children);
    }
    table_close(table, AccessShareLock);
    if (box_is_empty(box))
        PG_RETURN_NULL();
    return box_datum(box);
}
