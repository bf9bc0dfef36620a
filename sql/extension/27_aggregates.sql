-- Functions of many rows. The aggregates share one state: the geometries gathered so far.

CREATE FUNCTION gather_add(internal, geometry) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_gather_add' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION gather_add(internal, geometry) IS 'Keeps a geometry for an aggregate.';

CREATE FUNCTION gather_add(internal, geometry, float8) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_gather_add' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION gather_add(internal, geometry, float8) IS
    'Keeps a geometry and a grid size for an aggregate.';

CREATE FUNCTION gather_combine(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_gather_combine' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION gather_combine(internal, internal) IS 'Joins what two processes gathered.';

CREATE FUNCTION gather_serialize(internal) RETURNS bytea
    AS 'MODULE_PATHNAME', 'graticule_gather_serialize'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION gather_serialize(internal) IS 'Sends what a worker gathered.';

CREATE FUNCTION gather_deserialize(bytea, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_gather_deserialize'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION gather_deserialize(bytea, internal) IS 'Receives what a worker gathered.';

CREATE FUNCTION union_serialize(internal) RETURNS bytea
    AS 'MODULE_PATHNAME', 'graticule_union_serialize'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION union_serialize(internal) IS 'Sends the union of what a worker gathered.';

CREATE FUNCTION union_final(internal) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_union_final'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION union_final(internal) IS 'Final function of ST_Union.';

CREATE FUNCTION collect_final(internal) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_collect_final'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION collect_final(internal) IS 'Final function of ST_Collect.';

CREATE FUNCTION make_line_final(internal) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_make_line_final'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION make_line_final(internal) IS 'Final function of ST_MakeLine.';

CREATE FUNCTION polygonize_final(internal) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_polygonize_final'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION polygonize_final(internal) IS 'Final function of ST_Polygonize.';

CREATE FUNCTION coverage_union_final(internal) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_coverage_union_final'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION coverage_union_final(internal) IS 'Final function of ST_CoverageUnion.';

CREATE AGGREGATE ST_Union(geometry) (
    SFUNC = gather_add, STYPE = internal, FINALFUNC = union_final, COMBINEFUNC = gather_combine,
    SERIALFUNC = union_serialize, DESERIALFUNC = gather_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE ST_Union(geometry) IS 'The union of all the rows.';

CREATE AGGREGATE ST_Union(geometry, gridsize float8) (
    SFUNC = gather_add, STYPE = internal, FINALFUNC = union_final, COMBINEFUNC = gather_combine,
    SERIALFUNC = gather_serialize, DESERIALFUNC = gather_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE ST_Union(geometry, float8) IS 'The union of all the rows, on a grid.';

CREATE AGGREGATE ST_Collect(geometry) (
    SFUNC = gather_add, STYPE = internal, FINALFUNC = collect_final, COMBINEFUNC = gather_combine,
    SERIALFUNC = gather_serialize, DESERIALFUNC = gather_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE ST_Collect(geometry) IS 'All the rows as one collection.';

CREATE AGGREGATE ST_MakeLine(geometry) (
    SFUNC = gather_add, STYPE = internal, FINALFUNC = make_line_final, COMBINEFUNC = gather_combine,
    SERIALFUNC = gather_serialize, DESERIALFUNC = gather_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE ST_MakeLine(geometry) IS 'A line through the rows.';

CREATE AGGREGATE ST_Polygonize(geometry) (
    SFUNC = gather_add, STYPE = internal, FINALFUNC = polygonize_final, COMBINEFUNC = gather_combine,
    SERIALFUNC = gather_serialize, DESERIALFUNC = gather_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE ST_Polygonize(geometry) IS 'The polygons that the rows'' lines enclose.';

CREATE AGGREGATE ST_CoverageUnion(geometry) (
    SFUNC = gather_add, STYPE = internal, FINALFUNC = coverage_union_final, COMBINEFUNC = gather_combine,
    SERIALFUNC = gather_serialize, DESERIALFUNC = gather_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE ST_CoverageUnion(geometry) IS 'The union of rows that form a coverage.';

CREATE FUNCTION ST_ClusterDBSCAN(geometry, eps float8, minpoints integer) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_cluster_dbscan'
    LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_ClusterDBSCAN(geometry, float8, integer) IS
    'The number of the row''s DBSCAN cluster; NULL for noise.';

CREATE FUNCTION ST_CoverageInvalidEdges(geom geometry, tolerance float8 DEFAULT 0) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_coverage_invalid_edges'
    LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_CoverageInvalidEdges(geometry, float8) IS
    'The row''s edges that break the coverage; NULL if none. Needs GEOS 3.12.';

CREATE FUNCTION ST_CoverageSimplify(
    geom geometry, tolerance float8, simplifyboundary boolean DEFAULT true
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_coverage_simplify'
    LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_CoverageSimplify(geometry, float8, boolean) IS
    'The row, simplified so that neighbours still match. Needs GEOS 3.12.';

CREATE FUNCTION ST_CoverageClean(
    geom geometry, gapmaximumwidth float8 DEFAULT 0, snappingdistance float8 DEFAULT -1,
    overlapmergestrategy text DEFAULT 'MERGE_LONGEST_BORDER'
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_coverage_clean'
    LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_CoverageClean(geometry, float8, float8, text) IS
    'The row, without overlaps or narrow gaps to its neighbours. Needs GEOS 3.14.';
