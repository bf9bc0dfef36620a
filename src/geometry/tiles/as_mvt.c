/* as_mvt.c: the aggregate ST_AsMVT, which makes each row a feature of a layer. */
#include "graticule.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/jsonb.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "geometry/functions/arguments.h"
#include "geometry/tiles/layer.h"
#include "geometry/curves/linearize.h"

#define NO_COLUMN (-1)

typedef struct Property
{
    int column;
    Oid type; /* a domain's base type */
    uint32 key;
    FmgrInfo output;
} Property;

/* The first row settles the layer's name and extent, and what each column is for. */
typedef struct TileState
{
    Layer layer;
    TupleDesc columns; /* NULL in a state that only merges others */
    int geometry_column, id_column;
    Oid id_type;
    Property *properties;
    int property_count;
} TileState;

static bool
is_integer_type(Oid type)
{
    return type == INT2OID || type == INT4OID || type == INT8OID;
}

static int64
integer_of(Datum datum, Oid type)
{
    return type == INT2OID   ? DatumGetInt16(datum)
           : type == INT4OID ? DatumGetInt32(datum)
                             : DatumGetInt64(datum);
}

static TileValue
integer_value(int64 number)
{
    return (TileValue){.kind = number < 0 ? TILE_SINT : TILE_UINT, .integer = number};
}

static TileValue
string_value(const char *string, size_t length)
{
    return (TileValue){.kind = TILE_STRING, .string = {length, (uint8 *) string}};
}

static TileValue
column_value(Property *property, Datum datum)
{
    if (is_integer_type(property->type))
        return integer_value(integer_of(datum, property->type));
    if (property->type == BOOLOID)
        return (TileValue){.kind = TILE_BOOL, .truth = DatumGetBool(datum)};
    if (property->type == FLOAT4OID)
        return (TileValue){.kind = TILE_FLOAT, .single = DatumGetFloat4(datum)};
    if (property->type == FLOAT8OID)
        return (TileValue){.kind = TILE_DOUBLE, .real = DatumGetFloat8(datum)};

    const char *text = OutputFunctionCall(&property->output, datum);

    return string_value(text, strlen(text));
}

static TileValue
json_number_value(Numeric number)
{
    const char *text = numeric_normalize(number);
    char *end;

    errno = 0;

    int64 integer = strtoll(text, &end, 10);

    if (errno == 0 && *end == '\0')
        return integer_value(integer);
    return (TileValue){.kind = TILE_DOUBLE, .real = strtod(text, NULL)};
}

/* Each string, number and boolean at the top of an object is a property. */
static void
add_json_members(Layer *layer, Jsonb *json)
{
    JsonbIterator *iterator = JsonbIteratorInit(&json->root);
    JsonbIteratorToken token;
    JsonbValue item;
    uint32 key = 0;

    while (JB_ROOT_IS_OBJECT(json) &&
           (token = JsonbIteratorNext(&iterator, &item, true)) != WJB_DONE)
    {
        TileValue value = {0};

        CHECK_FOR_INTERRUPTS();
        if (token == WJB_KEY)
            key = layer_key(layer, item.val.string.val, item.val.string.len);
        else if (token == WJB_VALUE && item.type == jbvString)
            value = string_value(item.val.string.val, item.val.string.len);
        else if (token == WJB_VALUE && item.type == jbvBool)
            value = (TileValue){.kind = TILE_BOOL, .truth = item.val.boolean};
        else if (token == WJB_VALUE && item.type == jbvNumeric)
            value = json_number_value(item.val.numeric);
        if (value.kind != 0)
            layer_add_tag(layer, key, &value);
    }
}

static void
add_property(TileState *state, int column, Oid type, const char *name)
{
    Property *property = &state->properties[state->property_count++];
    Oid output;
    bool is_varlena;

    *property = (Property){column, type,
                           type == JSONBOID ? 0 : layer_key(&state->layer, name, strlen(name))};
    getTypeOutputInfo(type, &output, &is_varlena);
    fmgr_info_cxt(output, &property->output, state->layer.memory);
}

/* Without a name, the geometry is the first column of that type, and there is no id. */
static void
assign_columns(TileState *state, const char *geometry_name, const char *id_name)
{
    Oid geometry_type = geometry_type_oid();

    state->geometry_column = state->id_column = NO_COLUMN;
    state->properties =
        MemoryContextAlloc(state->layer.memory, state->columns->natts * sizeof(Property));
    for (int i = 0; i < state->columns->natts; i++)
    {
        Form_pg_attribute column = TupleDescAttr(state->columns, i);
        const char *name = NameStr(column->attname);

        if (column->attisdropped)
            continue;

        Oid type = getBaseType(column->atttypid);

        if (state->geometry_column == NO_COLUMN && type == geometry_type &&
            (geometry_name == NULL || strcmp(name, geometry_name) == 0))
            state->geometry_column = i;
        else if (state->id_column == NO_COLUMN && is_integer_type(type) && id_name != NULL &&
                 strcmp(name, id_name) == 0)
        {
            state->id_column = i;
            state->id_type = type;
        }
        else
            add_property(state, i, type, name);
    }
    if (state->geometry_column == NO_COLUMN)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the row has no geometry column%s",
             geometry_name != NULL ? psprintf(" \"%s\"", geometry_name) : "");
    if (id_name != NULL && state->id_column == NO_COLUMN)
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "the row has no integer column \"%s\" for the feature id", id_name);
}

static const char *
optional_text(FunctionCallInfo fcinfo, int index, const char *otherwise)
{
    return has_argument(fcinfo, index) ? text_to_cstring(PG_GETARG_TEXT_PP(index)) : otherwise;
}

static TileState *
create_state(FunctionCallInfo fcinfo, const char *name, uint32 extent)
{
    MemoryContext memory = aggregate_context(fcinfo);
    TileState *state = MemoryContextAllocZero(memory, sizeof(TileState));

    layer_init(&state->layer, memory, name, extent);
    return state;
}

static TileState *
state_for_row(FunctionCallInfo fcinfo, HeapTupleHeader row)
{
    int32 extent = has_argument(fcinfo, 3) ? PG_GETARG_INT32(3) : 4096;

    if (extent <= 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the extent of a tile must be above zero");

    TileState *state = create_state(fcinfo, optional_text(fcinfo, 2, "default"), extent);
    MemoryContext caller = MemoryContextSwitchTo(state->layer.memory);

    state->columns =
        lookup_rowtype_tupdesc_copy(HeapTupleHeaderGetTypeId(row), HeapTupleHeaderGetTypMod(row));
    MemoryContextSwitchTo(caller);
    assign_columns(state, optional_text(fcinfo, 4, NULL), optional_text(fcinfo, 5, NULL));
    return state;
}

static void
add_row(TileState *state, HeapTupleHeader row)
{
    Datum *values = palloc(state->columns->natts * sizeof(Datum));
    bool *nulls = palloc(state->columns->natts * sizeof(bool));

    if (HeapTupleHeaderGetTypeId(row) != state->columns->tdtypeid ||
        HeapTupleHeaderGetTypMod(row) != state->columns->tdtypmod)
        fail(ERRCODE_DATATYPE_MISMATCH, "all the rows of a layer must have the same columns");
    heap_deform_tuple(&(HeapTupleData){.t_len = HeapTupleHeaderGetDatumLength(row), .t_data = row},
                      state->columns, values, nulls);

    const Geometry *geometry =
        nulls[state->geometry_column]
            ? NULL
            : geometry_without_triangles(any_geometry_from_datum(values[state->geometry_column]));

    if (geometry == NULL || geometry_is_empty(geometry))
        return;
    if (geometry_type(geometry) == GEOMETRY_COLLECTION)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("a feature of a tile cannot be a GeometryCollection"),
                errhint("Pass it through ST_AsMVTGeom, or split it with ST_Dump."));
    for (int i = 0; i < state->property_count; i++)
    {
        Property *property = &state->properties[i];

        if (nulls[property->column])
            continue;
        if (property->type == JSONBOID)
            add_json_members(&state->layer, DatumGetJsonbP(values[property->column]));
        else
        {
            TileValue value = column_value(property, values[property->column]);

            layer_add_tag(&state->layer, property->key, &value);
        }
    }

    bool has_id = state->id_column != NO_COLUMN && !nulls[state->id_column];

    layer_add_feature(&state->layer, geometry,
                      has_id ? integer_of(values[state->id_column], state->id_type) : -1);
}

static TileState *
state_argument(FunctionCallInfo fcinfo, int index)
{
    return PG_ARGISNULL(index) ? NULL : (TileState *) PG_GETARG_POINTER(index);
}

static Datum
state_result(FunctionCallInfo fcinfo, const void *state)
{
    fcinfo->isnull = state == NULL;
    PG_RETURN_POINTER(state);
}

SQL_FUNCTION(tile_add)
{
    TileState *state = state_argument(fcinfo, 0);

    if (state == NULL && !type_is_rowtype(get_fn_expr_argtype(fcinfo->flinfo, 1)))
        fail(ERRCODE_DATATYPE_MISMATCH, "the first argument of ST_AsMVT must be a row");
    if (!PG_ARGISNULL(1))
    {
        HeapTupleHeader row = PG_GETARG_HEAPTUPLEHEADER(1);

        if (state == NULL)
            state = state_for_row(fcinfo, row);
        add_row(state, row);
    }
    return state_result(fcinfo, state);
}

/* A worker hands over its share as a tile, so this also serializes. */
SQL_FUNCTION(tile_final)
{
    const TileState *state = state_argument(fcinfo, 0);
    bool has_features = state != NULL && state->layer.message.feature_count > 0;

    PG_RETURN_BYTEA_P(vector_tile_pack(has_features ? &state->layer.message : NULL));
}

/* The result serves only as the second argument of tile_combine. */
SQL_FUNCTION(tile_deserialize)
{
    const TileLayer *layer = vector_tile_unpack(PG_GETARG_BYTEA_PP(0));
    TileState *state = palloc0(sizeof(TileState));

    aggregate_context(fcinfo);
    if (layer != NULL)
        state->layer.message = *layer;
    PG_RETURN_POINTER(state);
}

SQL_FUNCTION(tile_combine)
{
    TileState *state = state_argument(fcinfo, 0);
    const TileState *other = state_argument(fcinfo, 1);

    if (other != NULL && other->layer.message.feature_count > 0)
    {
        if (state == NULL)
            state = create_state(fcinfo, other->layer.message.name, other->layer.message.extent);
        layer_merge(&state->layer, &other->layer.message);
    }
    return state_result(fcinfo, state);
}
