"""Graticule lives beside PostGIS, answers to its names, and takes over its columns."""

import pytest

from support.database import column, fresh_database, psql, use, value

SCHEMA = """
    INSERT INTO spatial_ref_sys (srid, proj4text) VALUES (990001, '+proj=moll +datum=WGS84');
    CREATE SCHEMA "odd $move$ one";
    CREATE TABLE "odd $move$ one"."a
table" ("a ""shape" geometry DEFAULT 'POINT(1 2)', at geography(Point) DEFAULT ST_Point(3, 4),
        many geometry[], box box2d, cube box3d DEFAULT 'BOX3D(0 0 0,1 1 1)');
    INSERT INTO "odd $move$ one"."a
table" (many, box) VALUES (ARRAY[ST_Point(1, 2), NULL, 'CIRCULARSTRING(7 7,8 8,9 7)'], 'BOX(0 0,1 1)');

    CREATE TABLE roads (
        id int PRIMARY KEY,
        geom geometry CONSTRAINT enforce_srid CHECK (ST_SRID(geom) = 990001)
            CHECK (geom && ST_MakeEnvelope(0, 0, 9, 9)),
        EXCLUDE USING gist (geom WITH &&));
    INSERT INTO roads VALUES (1, 'SRID=990001;LINESTRING Z (0 0 1,1 1 0.1)'), (2, NULL),
        (3, ST_SetSRID(ST_GeomFromGeoJSON('{"type": "LineString", "coordinates": [[5, 5]]}'), 990001));
    CREATE INDEX plain ON roads USING gist (geom) WITH (fillfactor = 80);
    CREATE INDEX deep ON roads USING gist (geom gist_geometry_ops_nd);
    CREATE INDEX spaced ON roads USING spgist (geom);
    CREATE INDEX derived ON roads USING gist ((ST_Transform(geom, 4326)::geography)) WHERE NOT ST_IsEmpty(geom);
    COMMENT ON INDEX plain IS 'it''s plain';
    ALTER TABLE roads CLUSTER ON plain;

    CREATE TABLE pings (day int, at geometry(Point, 4326) CHECK (ST_X(at) > 0), lon float8, lat float8)
        PARTITION BY LIST (day);
    CREATE TABLE pings_1 PARTITION OF pings FOR VALUES IN (1);
    CREATE INDEX by_place ON pings USING gist (at);
    CREATE INDEX by_numbers ON pings_1 USING gist (ST_Point(lon, lat));
    INSERT INTO pings VALUES (1, ST_Point(1, 2, 4326), 1, 2);
    CREATE TABLE lanes (edge geometry(LineString)) INHERITS (roads)"""

CONTENT = """
    SELECT t::text FROM roads t UNION ALL SELECT t::text FROM pings t
    UNION ALL SELECT t::text FROM "odd $move$ one"."a
table" t
    UNION ALL SELECT concat_ws(' ', replace(pg_get_indexdef(indexrelid), 'spgist', 'gist'), indisclustered,
                               indisvalid, obj_description(indexrelid))
              FROM pg_index WHERE indrelid::regclass::text ~ 'roads|pings'
    UNION ALL SELECT concat_ws(' ', conrelid::regclass, conname, pg_get_constraintdef(oid))
              FROM pg_constraint WHERE conrelid::regclass::text ~ 'roads|pings|lanes'
    UNION ALL SELECT concat_ws(' ', f_table_name, f_geometry_column, coord_dimension, srid, type) FROM geometry_columns
    UNION ALL SELECT concat_ws(' ', f_table_name, f_geography_column, coord_dimension, srid, type)
              FROM geography_columns
    UNION ALL SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef
    UNION ALL SELECT ST_AsText(ST_Transform(geom, 4326), 9) FROM roads
    ORDER BY 1"""

MOVE = "SELECT graticule.move_from_postgis() \\gexec"


@pytest.fixture(scope="module")
def db():
    """PostGIS is where most databases have it."""
    with fresh_database(postgis=True) as connection:
        use(connection, "postgis")
        yield connection


def test_gexec_does_the_move():
    with fresh_database(graticule=False, postgis=True) as db:
        db.execute("DROP SCHEMA public; ALTER SCHEMA postgis RENAME TO public")
        db.execute(SCHEMA)
        before = column(db, CONTENT)
        db.execute("CREATE EXTENSION graticule")
        assert not [row for row in column(db, "SELECT move_from_postgis()") if row.startswith("--")]
        assert psql(db, f"BEGIN; {MOVE}\nSHOW search_path; COMMIT") == "public, graticule\n"
        assert len(column(db, "SELECT move_from_postgis()")) == 1
        db.execute("DROP EXTENSION postgis")
        assert column(db, CONTENT) == before
        assert column(db, "SELECT move_from_postgis()") == []


def test_what_stands_in_the_way_is_named_and_loses_nothing(db):
    db.execute(
        """CREATE TABLE t (g geometry, size float8 GENERATED ALWAYS AS (ST_Area(g)) STORED);
           CREATE INDEX kept ON t USING gist (g);
           CREATE VIEW "v\nSELECT 1" AS SELECT g, g AS again FROM t;
           CREATE POLICY near ON t USING (ST_IsValid(g));
           CREATE DOMAIN place AS geography;
           CREATE FUNCTION f(geometry) RETURNS int RETURN 1"""
    )
    rows = column(db, "SELECT graticule.move_from_postgis()")
    assert [row.partition(" depends")[0] for row in rows if row.startswith("--")] == [
        "-- default value for column size of table public.t",
        "-- function public.f(postgis.geometry)",
        "-- policy near on table public.t",
        "-- type public.place",
        '-- view public."v SELECT 1"',
    ]
    with pytest.raises(RuntimeError, match="cannot alter type"):
        psql(db, MOVE)
    assert value(db, "SELECT count(*) FROM pg_indexes WHERE indexname = 'kept'") == 1


def test_postgis_installs_its_other_parts_beside_us(db):
    with db.transaction(force_rollback=True):
        db.execute("CREATE EXTENSION postgis_raster SCHEMA postgis")
        assert "Graticule" in value(db, "SELECT graticule.postgis_version()")
        assert "Graticule" not in value(db, "SELECT postgis_full_version()")


def test_names_of_types_are_postgis_s(db):
    query = """SELECT {}.postgis_type_name(kind || axes, count, is_new)
               FROM unnest('{{POINT,MultiPolygon,GEOMETRY,GeometryCollection,CURVEPOLYGON,Tin,x}}'::text[]) AS kind,
                    unnest('{{"",Z,M,ZM}}'::text[]) AS axes, generate_series(1, 4) AS count,
                    unnest('{{t,f}}'::bool[]) AS is_new ORDER BY kind, axes, count, is_new"""
    assert column(db, query.format("graticule")) == column(db, query.format("postgis"))


@pytest.mark.parametrize("modifier", ["Point", "PolygonZ,4326", "MultiPointM", "GeometryZM,4267"])
@pytest.mark.parametrize("kind", ["geometry", "geography"])
def test_type_modifiers_are_postgis_s(db, kind, modifier):
    query = f"""SELECT (m, {{0}}.postgis_typmod_dims(m), {{0}}.postgis_typmod_srid(m),
                        {{0}}.postgis_typmod_type(m))::text
                FROM {{0}}.{kind}_typmod_in(%s) AS m"""
    ours, theirs = (value(db, query.format(s), f"{{{modifier}}}") for s in ("graticule", "postgis"))
    assert ours == theirs
