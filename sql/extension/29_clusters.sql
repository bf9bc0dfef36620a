-- Clusters, and further aggregates.

CREATE FUNCTION ST_ClusterKMeans(
    geom geometry, k integer, max_radius float8 DEFAULT NULL
) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_cluster_kmeans'
    LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_ClusterKMeans(geometry, integer, float8) IS
    'The number of the row''s cluster, out of k or as many more as the radius needs; -1 if empty.';

CREATE FUNCTION ST_ClusterWithinWin(geometry, distance float8) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_cluster_dbscan'
    LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_ClusterWithinWin(geometry, float8) IS
    'The number of the row''s cluster, in which rows are linked by being that near.';

CREATE FUNCTION ST_ClusterIntersectingWin(geometry) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_cluster_dbscan'
    LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_ClusterIntersectingWin(geometry) IS
    'The same, with rows linked by intersecting.';

CREATE FUNCTION ST_ClusterWithin(geometry[], float8) RETURNS geometry[]
    AS 'MODULE_PATHNAME', 'graticule_cluster_array'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_ClusterWithin(geometry[], float8) IS
    'A collection for each cluster of geometries that are that near.';

CREATE FUNCTION ST_ClusterIntersecting(geometry[]) RETURNS geometry[]
    AS 'MODULE_PATHNAME', 'graticule_cluster_array'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_ClusterIntersecting(geometry[]) IS
    'A collection for each cluster of geometries that intersect.';

CREATE FUNCTION gather_near(internal, geometry, float8) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_gather_near' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION gather_near(internal, geometry, float8) IS
    'Transition function of ST_ClusterWithin.';

CREATE FUNCTION cluster_within_final(internal) RETURNS geometry[]
    AS 'MODULE_PATHNAME', 'graticule_cluster_within_final'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION cluster_within_final(internal) IS 'Final function of ST_ClusterWithin.';

CREATE FUNCTION cluster_intersecting_final(internal) RETURNS geometry[]
    AS 'MODULE_PATHNAME', 'graticule_cluster_intersecting_final'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION cluster_intersecting_final(internal) IS
    'Final function of ST_ClusterIntersecting.';

CREATE AGGREGATE ST_ClusterWithin(geometry, float8) (
    SFUNC = gather_near, STYPE = internal, FINALFUNC = cluster_within_final,
    COMBINEFUNC = gather_combine, SERIALFUNC = gather_serialize,
    DESERIALFUNC = gather_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE ST_ClusterWithin(geometry, float8) IS
    'The same as for an array, over the rows.';

CREATE AGGREGATE ST_ClusterIntersecting(geometry) (
    SFUNC = gather_add, STYPE = internal, FINALFUNC = cluster_intersecting_final,
    COMBINEFUNC = gather_combine, SERIALFUNC = gather_serialize,
    DESERIALFUNC = gather_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE ST_ClusterIntersecting(geometry) IS
    'The same as for an array, over the rows.';

CREATE AGGREGATE ST_MemUnion(geometry) (
    SFUNC = gather_add, STYPE = internal, FINALFUNC = union_final, COMBINEFUNC = gather_combine,
    SERIALFUNC = gather_serialize, DESERIALFUNC = gather_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE ST_MemUnion(geometry) IS 'The same as ST_Union.';

CREATE AGGREGATE ST_MemCollect(geometry) (
    SFUNC = gather_add, STYPE = internal, FINALFUNC = collect_final,
    COMBINEFUNC = gather_combine, SERIALFUNC = gather_serialize,
    DESERIALFUNC = gather_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE ST_MemCollect(geometry) IS 'The same as ST_Collect.';
