-- Vector tiles, and grids of cells.

CREATE FUNCTION ST_TileEnvelope(
    zoom integer, x integer, y integer,
    bounds geometry DEFAULT 'SRID=3857;LINESTRING(-20037508.342789244 -20037508.342789244,20037508.342789244 20037508.342789244)',
    margin float8 DEFAULT 0
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_tile_envelope'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_TileEnvelope(integer, integer, integer, geometry, float8) IS
    'The rectangle of a tile, by default in Web Mercator.';

CREATE FUNCTION ST_AsMVTGeom(
    geom geometry, bounds box2d, extent integer DEFAULT 4096, buffer integer DEFAULT 256,
    clip_geom boolean DEFAULT true
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_as_mvt_geom' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_AsMVTGeom(geometry, box2d, integer, integer, boolean) IS
    'The geometry in the pixels of a tile, clipped and valid; NULL if nothing is left.';

CREATE FUNCTION tile_add(internal, anyelement) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_tile_add' LANGUAGE c STABLE PARALLEL SAFE COST 50;
COMMENT ON FUNCTION tile_add(internal, anyelement) IS 'Transition function of ST_AsMVT.';

CREATE FUNCTION tile_add(internal, anyelement, text) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_tile_add' LANGUAGE c STABLE PARALLEL SAFE COST 50;
COMMENT ON FUNCTION tile_add(internal, anyelement, text) IS 'Transition function of ST_AsMVT.';

CREATE FUNCTION tile_add(internal, anyelement, text, integer) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_tile_add' LANGUAGE c STABLE PARALLEL SAFE COST 50;
COMMENT ON FUNCTION tile_add(internal, anyelement, text, integer) IS
    'Transition function of ST_AsMVT.';

CREATE FUNCTION tile_add(internal, anyelement, text, integer, text) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_tile_add' LANGUAGE c STABLE PARALLEL SAFE COST 50;
COMMENT ON FUNCTION tile_add(internal, anyelement, text, integer, text) IS
    'Transition function of ST_AsMVT.';

CREATE FUNCTION tile_add(internal, anyelement, text, integer, text, text) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_tile_add' LANGUAGE c STABLE PARALLEL SAFE COST 50;
COMMENT ON FUNCTION tile_add(internal, anyelement, text, integer, text, text) IS
    'Transition function of ST_AsMVT.';

CREATE FUNCTION tile_final(internal) RETURNS bytea
    AS 'MODULE_PATHNAME', 'graticule_tile_final' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 250;
COMMENT ON FUNCTION tile_final(internal) IS 'Final function of ST_AsMVT.';

CREATE FUNCTION tile_combine(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_tile_combine' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 250;
COMMENT ON FUNCTION tile_combine(internal, internal) IS 'Combine function of ST_AsMVT.';

CREATE FUNCTION tile_serialize(internal) RETURNS bytea
    AS 'MODULE_PATHNAME', 'graticule_tile_final' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION tile_serialize(internal) IS 'Serialization function of ST_AsMVT.';

CREATE FUNCTION tile_deserialize(bytea, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_tile_deserialize'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION tile_deserialize(bytea, internal) IS 'Deserialization function of ST_AsMVT.';

CREATE AGGREGATE ST_AsMVT(anyelement) (
    SFUNC = tile_add, STYPE = internal, FINALFUNC = tile_final, COMBINEFUNC = tile_combine,
    SERIALFUNC = tile_serialize, DESERIALFUNC = tile_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE ST_AsMVT(anyelement) IS
    'A vector tile with one layer, and a feature for each row.';

CREATE AGGREGATE ST_AsMVT(anyelement, text) (
    SFUNC = tile_add, STYPE = internal, FINALFUNC = tile_final, COMBINEFUNC = tile_combine,
    SERIALFUNC = tile_serialize, DESERIALFUNC = tile_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE ST_AsMVT(anyelement, text) IS 'The same, with the name of the layer.';

CREATE AGGREGATE ST_AsMVT(anyelement, text, integer) (
    SFUNC = tile_add, STYPE = internal, FINALFUNC = tile_final, COMBINEFUNC = tile_combine,
    SERIALFUNC = tile_serialize, DESERIALFUNC = tile_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE ST_AsMVT(anyelement, text, integer) IS 'The same, with the extent in pixels.';

CREATE AGGREGATE ST_AsMVT(anyelement, text, integer, text) (
    SFUNC = tile_add, STYPE = internal, FINALFUNC = tile_final, COMBINEFUNC = tile_combine,
    SERIALFUNC = tile_serialize, DESERIALFUNC = tile_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE ST_AsMVT(anyelement, text, integer, text) IS
    'The same, with the name of the geometry column.';

CREATE AGGREGATE ST_AsMVT(anyelement, text, integer, text, text) (
    SFUNC = tile_add, STYPE = internal, FINALFUNC = tile_final, COMBINEFUNC = tile_combine,
    SERIALFUNC = tile_serialize, DESERIALFUNC = tile_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE ST_AsMVT(anyelement, text, integer, text, text) IS
    'The same, with the name of the column of feature ids.';

CREATE FUNCTION ST_Square(
    size float8, cell_i integer, cell_j integer, origin geometry DEFAULT 'POINT(0 0)'
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_square' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_Square(float8, integer, integer, geometry) IS 'One cell of a square grid.';

CREATE FUNCTION ST_Hexagon(
    size float8, cell_i integer, cell_j integer, origin geometry DEFAULT 'POINT(0 0)'
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_hexagon' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_Hexagon(float8, integer, integer, geometry) IS
    'One cell of a hexagonal grid, whose edges have that size.';

CREATE FUNCTION ST_SquareGrid(
    size float8, bounds geometry, OUT geom geometry, OUT i integer, OUT j integer
) RETURNS SETOF record
    AS 'MODULE_PATHNAME', 'graticule_square_grid' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_SquareGrid(float8, geometry) IS
    'The squares that cover the box of a geometry, with their columns and rows.';

CREATE FUNCTION ST_HexagonGrid(
    size float8, bounds geometry, OUT geom geometry, OUT i integer, OUT j integer
) RETURNS SETOF record
    AS 'MODULE_PATHNAME', 'graticule_hexagon_grid'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_HexagonGrid(float8, geometry) IS
    'The hexagons that cover the box of a geometry, with their columns and rows.';

CREATE FUNCTION ST_EstimatedExtent(text, text) RETURNS box2d
    AS 'MODULE_PATHNAME', 'graticule_estimated_extent'
    LANGUAGE c STABLE STRICT PARALLEL RESTRICTED COST 100;
COMMENT ON FUNCTION ST_EstimatedExtent(text, text) IS
    'The box around a table''s column, from its index or statistics; NULL with neither.';

CREATE FUNCTION ST_EstimatedExtent(text, text, text) RETURNS box2d
    AS 'MODULE_PATHNAME', 'graticule_estimated_extent'
    LANGUAGE c STABLE STRICT PARALLEL RESTRICTED COST 100;
COMMENT ON FUNCTION ST_EstimatedExtent(text, text, text) IS 'The same, given a schema first.';

CREATE FUNCTION ST_EstimatedExtent(text, text, text, boolean) RETURNS box2d
    AS 'MODULE_PATHNAME', 'graticule_estimated_extent'
    LANGUAGE c STABLE STRICT PARALLEL RESTRICTED COST 100;
COMMENT ON FUNCTION ST_EstimatedExtent(text, text, text, boolean) IS
    'With true, leaves out partitions and other children.';
