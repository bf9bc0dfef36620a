/* aggregates.c: functions of many geometries, given as rows or as an array. */
#include "graticule.h"

#include "utils/memutils.h"

#include "geometry/functions/library.h"
#include "geometry/operations.h"
#include "geometry/curves/linearize.h"
#include "geometry/clusters/connected.h"

/* The state of every aggregate but ST_Extent. */
typedef struct Gathered
{
    Geometries list;
    double grid_size; /* or the distance of ST_ClusterWithin */
} Gathered;

/* Adds copies to the state in the first argument, which is made on first use. */
static Datum
gather(FunctionCallInfo fcinfo, Geometries more, double grid_size)
{
    MemoryContext caller = MemoryContextSwitchTo(aggregate_context(fcinfo));
    Gathered *state =
        PG_ARGISNULL(0) ? palloc0(sizeof(Gathered)) : (Gathered *) PG_GETARG_POINTER(0);

    if (state->list.count == 0 || grid_size > state->grid_size)
        state->grid_size = grid_size;
    for (int i = 0; i < more.count; i++)
        geometries_append(&state->list, geometry_copy(more.items[i]));
    MemoryContextSwitchTo(caller);
    PG_RETURN_POINTER(state);
}

SQL_FUNCTION(gather_add)
{
    const Geometry *geometry = PG_ARGISNULL(1) ? NULL : PG_GETARG_ANY_GEOMETRY(1);
    double grid_size =
        PG_NARGS() > 2 && !PG_ARGISNULL(2) ? check_grid_size(PG_GETARG_FLOAT8(2)) : 0;

    return gather(fcinfo, (Geometries){&geometry, geometry != NULL, 1},
                  grid_size > 0 ? grid_size : NO_GRID);
}

SQL_FUNCTION(gather_near)
{
    const Geometry *geometry = PG_ARGISNULL(1) ? NULL : PG_GETARG_ANY_GEOMETRY(1);

    return gather(fcinfo, (Geometries){&geometry, geometry != NULL, 1},
                  PG_ARGISNULL(2) ? 0 : get_reach(fcinfo, 2));
}

SQL_FUNCTION(gather_combine)
{
    Gathered other = {.grid_size = NO_GRID};

    if (!PG_ARGISNULL(1))
        other = *(Gathered *) PG_GETARG_POINTER(1);
    return gather(fcinfo, other.list, other.grid_size);
}

/* The grid size, then the geometries as they are stored: both ends run the same build. */
static Datum
serialize(const Gathered *state)
{
    size_t size = VARHDRSZ + sizeof(double);

    for (int i = 0; i < state->list.count; i++)
        size += VARSIZE(state->list.items[i]);
    if (size > MaxAllocSize / 2)
        ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                errmsg("a parallel worker cannot hand over more than 512 MB of geometries"),
                errhint("Set max_parallel_workers_per_gather to 0 for this query."));

    bytea *bytes = palloc(size);
    char *next = VARDATA(bytes) + sizeof(double);

    SET_VARSIZE(bytes, size);
    memcpy(VARDATA(bytes), &state->grid_size, sizeof(double));
    for (int i = 0; i < state->list.count; i++)
    {
        memcpy(next, state->list.items[i], VARSIZE(state->list.items[i]));
        next += VARSIZE(state->list.items[i]);
    }
    PG_RETURN_BYTEA_P(bytes);
}

SQL_FUNCTION(gather_serialize)
{
    return serialize((Gathered *) PG_GETARG_POINTER(0));
}

/* Each worker merges its own share, which is where the time goes. */
SQL_FUNCTION(union_serialize)
{
    const Geometry *merged = geometries_union(
        geometries_map(((Gathered *) PG_GETARG_POINTER(0))->list, geometry_linearized), NO_GRID);

    return serialize(&(Gathered){{&merged, merged != NULL, 1}, NO_GRID});
}

SQL_FUNCTION(gather_deserialize)
{
    aggregate_context(fcinfo);

    bytea *bytes = PG_GETARG_BYTEA_PP(0);
    const char *next = VARDATA_ANY(bytes);
    const char *end = next + VARSIZE_ANY_EXHDR(bytes);
    Gathered *state = palloc0(sizeof(Gathered));

    memcpy(&state->grid_size, next, sizeof(double));
    for (next += sizeof(double); next < end;)
    {
        Geometry header;

        memcpy(&header, next, sizeof(header));
        geometries_append(&state->list, memcpy(palloc(VARSIZE(&header)), next, VARSIZE(&header)));
        next += VARSIZE(&header);
    }
    PG_RETURN_POINTER(state);
}

/* The final function and the array form of one aggregate, from an expression of "all". */
#define AGGREGATE(name, result)                                                                    \
    SQL_FUNCTION(name##_final)                                                                     \
    {                                                                                              \
        Gathered all = *(Gathered *) PG_GETARG_POINTER(0);                                         \
                                                                                                   \
        return geometry_or_null(fcinfo, result);                                                   \
    }                                                                                              \
    SQL_FUNCTION(name##_array)                                                                     \
    {                                                                                              \
        Gathered all = {any_geometries_from_array(PG_GETARG_ARRAYTYPE_P(0)), NO_GRID};             \
                                                                                                   \
        return geometry_or_null(fcinfo, result);                                                   \
    }

#define LINEARIZED geometries_map(all.list, geometry_linearized)

AGGREGATE(union, geometries_union(LINEARIZED, all.grid_size))
AGGREGATE(collect, geometries_collect(all.list))
AGGREGATE(make_line, geometries_make_line(geometries_map(all.list, check_simple_types)))
AGGREGATE(polygonize, geometries_polygonize(LINEARIZED))
AGGREGATE(coverage_union, geometries_coverage_union(LINEARIZED))

SQL_FUNCTION(cluster_intersecting_final)
{
    return clusters_as_array(fcinfo, ((Gathered *) PG_GETARG_POINTER(0))->list, NULL);
}

SQL_FUNCTION(cluster_within_final)
{
    const Gathered *all = (Gathered *) PG_GETARG_POINTER(0);

    return clusters_as_array(fcinfo, all->list, &all->grid_size);
}
