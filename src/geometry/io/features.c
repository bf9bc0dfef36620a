/* features.c: GeoJSON features to rows, and rows to features. */
#include "graticule.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/builtins.h"
#include "utils/json.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

#include "geometry/io/json_scan.h"
#include "geometry/curves/linearize.h"

enum
{
    COLUMN_GEOMETRY,
    COLUMN_PROPERTIES,
    COLUMN_ID,
    COLUMN_COUNT
};

typedef struct FeatureTable
{
    ReturnSetInfo *rows;
    MemoryContext row_context;
    int32 srid;         /* of features that name none */
    int32 feature_srid; /* of the feature being read, or NO_CRS */
    Datum values[COLUMN_COUNT];
    bool nulls[COLUMN_COUNT];
    bool is_feature;
} FeatureTable;

/* The members of the outermost object that decide how it is read. */
typedef struct Document
{
    JsonWord type;
    const char *features;
    int32 srid; /* or NO_CRS */
} Document;

static Datum
read_geometry(Reader *reader, int32 srid)
{
    builder_init(&reader->builder, srid, AXES_XY);
    reader->has_crs = false;
    read_geojson(reader);
    return PointerGetDatum(builder_finish(&reader->builder));
}

static Datum
read_jsonb(Reader *reader)
{
    const char *start = reader->next;

    json_skip(reader);
    return DirectFunctionCall1(jsonb_in, CStringGetDatum(pnstrdup(start, reader->next - start)));
}

static bool
visit_feature_member(Reader *reader, const char *key, void *state)
{
    static const char *const keys[COLUMN_COUNT] = {"geometry", "properties", "id"};
    FeatureTable *table = state;
    JsonWord type;

    for (int column = 0; column < COLUMN_COUNT; column++)
        if (strcmp(key, keys[column]) == 0)
        {
            table->nulls[column] = reader_accept_word(reader, "null");
            if (!table->nulls[column])
                table->values[column] = column == COLUMN_GEOMETRY
                                            ? read_geometry(reader, table->srid)
                                            : read_jsonb(reader);
            return true;
        }
    if (pg_strcasecmp(key, "crs") == 0)
        return read_geojson_crs(reader, &table->feature_srid);
    if (strcmp(key, "type") != 0)
        return json_skip(reader);
    table->is_feature = json_read_word(reader, &type) && pg_strcasecmp(type.text, "Feature") == 0;
    return true;
}

static bool
read_feature(Reader *reader, void *state)
{
    FeatureTable *table = state;
    MemoryContext outer = MemoryContextSwitchTo(table->row_context);

    memset(table->nulls, true, sizeof table->nulls);
    table->is_feature = false;
    table->feature_srid = NO_CRS;
    json_read_object(reader, visit_feature_member, table);
    if (!table->is_feature)
        return reader_fail(reader, "expected an object whose \"type\" is \"Feature\"");

    /* The innermost crs counts, and a feature's may come after its geometry. */
    if (table->feature_srid != NO_CRS && !table->nulls[COLUMN_GEOMETRY] && !reader->has_crs)
        geometry_set_srid((Geometry *) DatumGetPointer(table->values[COLUMN_GEOMETRY]),
                          table->feature_srid);
    tuplestore_putvalues(table->rows->setResult, table->rows->setDesc, table->values, table->nulls);
    MemoryContextSwitchTo(outer);
    MemoryContextReset(table->row_context);
    return true;
}

static bool
visit_document_member(Reader *reader, const char *key, void *state)
{
    Document *document = state;

    if (strcmp(key, "type") == 0)
        return json_read_word(reader, &document->type);
    if (pg_strcasecmp(key, "crs") == 0)
        return read_geojson_crs(reader, &document->srid);
    if (strcmp(key, "features") == 0)
        document->features = reader->next;
    return json_skip(reader);
}

/* The reader raises its errors, so results need no checking here. */
SQL_FUNCTION(geojson_features)
{
    const text *input = PG_GETARG_TEXT_PP(0);
    Document document = {.srid = NO_CRS};
    Reader reader;

    reader_init(&reader, "GeoJSON", VARDATA_ANY(input), VARSIZE_ANY_EXHDR(input), NULL);
    reader_accept_word(&reader, "\xEF\xBB\xBF"); /* files may open with a byte order mark */

    const char *start = reader.next;

    json_read_object(&reader, visit_document_member, &document);
    reader_peek(&reader);
    if (reader.next < reader.end)
        return reader_fail(&reader, "there is more after the document");
    InitMaterializedSRF(fcinfo, 0);

    FeatureTable table = {
        (ReturnSetInfo *) fcinfo->resultinfo,
        AllocSetContextCreate(CurrentMemoryContext, "GeoJSON feature", ALLOCSET_DEFAULT_SIZES),
        document.srid != NO_CRS ? document.srid : SRID_LON_LAT, .nulls = {false, true, true}};

    reader.next = document.features != NULL ? document.features : start;
    if (pg_strcasecmp(document.type.text, "FeatureCollection") == 0)
    {
        if (document.features == NULL)
            return reader_fail(&reader, "a FeatureCollection needs \"features\"");
        json_read_array(&reader, read_feature, &table);
        return (Datum) 0;
    }
    reader.next = start;
    if (pg_strcasecmp(document.type.text, "Feature") == 0)
        read_feature(&reader, &table);
    else
    {
        table.values[COLUMN_GEOMETRY] = read_geometry(&reader, table.srid);
        tuplestore_putvalues(table.rows->setResult, table.rows->setDesc, table.values, table.nulls);
    }
    return (Datum) 0;
}

/* The server's to_json learns the type of its argument from the expression that calls it. */
static void
append_json(StringInfo out, Datum value, bool is_null, Oid type)
{
    if (is_null)
    {
        appendStringInfoString(out, "null");
        return;
    }

    Const argument = {.xpr.type = T_Const, .consttype = type};
    FuncExpr call = {.xpr.type = T_FuncExpr, .args = list_make1(&argument)};
    FmgrInfo function = {.fn_addr = to_json,
                         .fn_nargs = 1,
                         .fn_mcxt = CurrentMemoryContext,
                         .fn_expr = (Node *) &call};

    appendStringInfoString(out, TextDatumGetCString(FunctionCall1(&function, value)));
}

/* With no name, the first geometry or geography. */
static int
find_column(TupleDesc columns, const char *name, bool is_spatial)
{
    for (int i = 0; i < columns->natts; i++)
    {
        Form_pg_attribute column = TupleDescAttr(columns, i);

        if (!column->attisdropped &&
            (name[0] == '\0' || strcmp(NameStr(column->attname), name) == 0) &&
            (!is_spatial || getBaseType(column->atttypid) == geometry_type_oid() ||
             getBaseType(column->atttypid) == geography_type_oid()))
            return i;
    }
    if (name[0] == '\0')
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the row has no geometry column");
    fail(ERRCODE_INVALID_PARAMETER_VALUE, "the row has no %scolumn \"%s\"",
         is_spatial ? "geometry " : "", name);
}

SQL_FUNCTION(row_as_geojson)
{
    HeapTupleHeader row = PG_GETARG_HEAPTUPLEHEADER(0);
    TupleDesc columns =
        lookup_rowtype_tupdesc(HeapTupleHeaderGetTypeId(row), HeapTupleHeaderGetTypMod(row));
    const char *id_name = text_to_cstring(PG_GETARG_TEXT_PP(4));
    int geometry = find_column(columns, text_to_cstring(PG_GETARG_TEXT_PP(1)), true);
    int id = id_name[0] != '\0' ? find_column(columns, id_name, false) : -1;
    Datum *values = palloc(columns->natts * sizeof(Datum));
    bool *nulls = palloc(columns->natts * sizeof(bool));
    const char *separator = "";
    StringInfo out = makeStringInfo();

    heap_deform_tuple(&(HeapTupleData){.t_len = HeapTupleHeaderGetDatumLength(row), .t_data = row},
                      columns, values, nulls);
    appendStringInfoString(out, "{\"type\": \"Feature\", \"geometry\": ");
    if (nulls[geometry])
        appendStringInfoString(out, "null");
    else
        geometry_append_geojson(
            out, geometry_without_triangles(any_geometry_from_datum(values[geometry])),
            PG_GETARG_INT32(2), GEOJSON_CRS_UNLESS_LON_LAT);
    if (id >= 0)
    {
        appendStringInfoString(out, ", \"id\": ");
        append_json(out, values[id], nulls[id], TupleDescAttr(columns, id)->atttypid);
    }
    appendStringInfoString(out, ", \"properties\": {");
    for (int i = 0; i < columns->natts; i++)
    {
        Form_pg_attribute column = TupleDescAttr(columns, i);

        if (i == geometry || i == id || column->attisdropped)
            continue;
        appendStringInfoString(out, separator);
        separator = PG_GETARG_BOOL(3) ? ",\n " : ", ";
        escape_json(out, NameStr(column->attname));
        appendStringInfoString(out, ": ");
        append_json(out, values[i], nulls[i], column->atttypid);
    }
    appendStringInfoString(out, "}}");
    ReleaseTupleDesc(columns);
    PG_RETURN_TEXT_P(cstring_to_text_with_len(out->data, out->len));
}
