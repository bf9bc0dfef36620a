"""Users add rows to spatial_ref_sys, and the catalog views describe their columns."""

import subprocess

import psycopg
import pytest

from support.database import column, connect_again, fresh_database, program, psql, value

MARS = "+proj=longlat +R=3390000"
ADD = "INSERT INTO spatial_ref_sys (srid, proj4text) VALUES (%s, %s)"
X = "SELECT round(ST_X(ST_Transform(ST_Point(5, 0, 4326), 990001)))"


@pytest.fixture
def db(database):
    database.execute(ADD, [990001, "+proj=tmerc +lon_0=5 +datum=WGS84 +x_0=100"])
    return database


def shift(connection, metres):
    definition = f"+proj=tmerc +lon_0=5 +datum=WGS84 +x_0={metres}"
    connection.execute(
        "UPDATE spatial_ref_sys SET proj4text = %s WHERE srid = 990001", [definition]
    )


def test_a_change_counts_at_once_and_so_does_undoing_it(db):
    with connect_again(db) as other:
        assert value(db, X) == value(other, X) == 100
        with db.transaction(force_rollback=True):
            shift(db, 200)
            assert (value(db, X), value(other, X)) == (200, 100)
        assert value(db, X) == 100
        shift(db, 300)
        assert value(other, X) == 300
        db.execute("DELETE FROM spatial_ref_sys WHERE srid = 990001")
        with pytest.raises(psycopg.errors.InvalidParameterValue, match="990001"):
            value(other, X)


def test_a_change_counts_within_one_statement(db):
    db.execute(
        f"""DO $$ BEGIN
                BEGIN
                    UPDATE spatial_ref_sys SET proj4text = proj4text || '0' WHERE srid = 990001;
                    ASSERT ({X}) = 1000;
                    RAISE division_by_zero;
                EXCEPTION WHEN division_by_zero THEN
                    ASSERT ({X}) = 100;
                END;
            END $$"""
    )


@pytest.mark.parametrize(
    "row",
    [
        "'EPSG', 32631, 'nonsense', NULL",
        "'mine', 1, (SELECT srtext FROM spatial_ref_sys WHERE srid = 32631), '+proj=moll'",
        "NULL, NULL, '', '+proj=utm +zone=31 +datum=WGS84'",
    ],
)
def test_the_first_definition_that_proj_reads_counts(db, row):
    db.execute(f"INSERT INTO spatial_ref_sys VALUES (990002, {row})")
    back = "SELECT ST_AsEWKT(ST_Transform(ST_Point(500000, 0, 990002), 4326), 6)"
    assert value(db, back) == "SRID=4326;POINT(3 0)"


@pytest.mark.parametrize(
    "statement, sqlstate",
    [
        ("INSERT INTO spatial_ref_sys (srid) VALUES (3857)", "23505"),
        ("INSERT INTO spatial_ref_sys (srid) VALUES (990001)", "23505"),
        ("INSERT INTO spatial_ref_sys (srid) VALUES (1000000)", "23514"),
        ("UPDATE spatial_ref_sys SET srid = 3857 WHERE srid = 990001", "23505"),
        ("UPDATE spatial_ref_sys SET srtext = '' WHERE srid = 3857", "0A000"),
        ("DELETE FROM spatial_ref_sys WHERE srid = 4326", "0A000"),
        ("SET ROLE pg_monitor; DELETE FROM spatial_ref_sys WHERE srid = 990001", "42501"),
        (f"UPDATE user_reference_systems SET proj4text = 'nonsense'; {X}", "22023"),
        (f"UPDATE user_reference_systems SET proj4text = '+init=/grids/own:1'; {X}", "42501"),
    ],
)
def test_refusals(module_database, statement, sqlstate):
    with pytest.raises(psycopg.Error) as raised, module_database.transaction():
        module_database.execute(ADD, [990001, "+proj=moll"])
        module_database.execute(statement)
    assert raised.value.sqlstate == sqlstate


def test_a_dump_keeps_the_rows_and_what_uses_them(db):
    """The schema sorts before ours, so its values are restored before their system."""
    db.execute(ADD, [990002, MARS])
    db.execute(
        """CREATE SCHEMA astronomy; CREATE TABLE astronomy.tracks (g geography(LineString, 990002));
           CREATE INDEX ON astronomy.tracks USING gist (g);
           INSERT INTO astronomy.tracks VALUES ('SRID=990002;LINESTRING(0 0,90 0)')"""
    )
    dump = subprocess.check_output([program("pg_dump"), db.info.dbname], text=True)
    with fresh_database(graticule=False) as copy:
        psql(copy, dump)
        assert value(copy, X) == 100
        assert value(copy, "SELECT round(ST_Length(g)) FROM astronomy.tracks") == 5325000


def test_systems_are_found_by_their_text(module_database):
    query = """SELECT srid FROM spatial_ref_sys
               WHERE srtext ILIKE '%"WGS 84 / UTM zone 31N"%' AND proj4text LIKE '+proj=utm +zone=31 %'"""
    assert 32631 in column(module_database, query)


@pytest.mark.parametrize(
    "srid, lon, lat", [(2100, 23, 38), (27700, -1, 52), (27572, 2, 47), (28992, 5, 52)]
)
def test_a_proj_string_has_the_shift_of_its_datum(module_database, srid, lon, lat):
    """Without it, a place would be off by fifty metres or more."""
    query = """SELECT ST_Distance(ST_Transform(place, proj4text), ST_SetSRID(ST_Transform(place, srid), 0))
               FROM spatial_ref_sys, ST_Point(%s, %s, 4326) AS place WHERE srid = %s"""
    assert value(module_database, query, lon, lat, srid) < 5


@pytest.mark.parametrize(
    "definition, expected",
    [
        ("geometry CHECK (ST_SRID({0}) = 27700)", (2, 27700, "GEOMETRY")),
        ("geometry CHECK (ST_NDims({0}) = 3)", (3, 0, "GEOMETRY")),
        ("geometry CHECK (GeometryType({0}) = 'POINTM' OR {0} IS NULL)", (2, 0, "POINTM")),
        ("geometry(Geometry, 3857) CHECK (ST_GeometryType({0}) = 'ST_Point')", (2, 3857, "POINT")),
        ("geometry(PointZ) CHECK (ST_SRID({0}) = 4326)", (3, 4326, "POINT")),
        ("geometry CHECK (ST_SRID({0}) = 27700 OR ST_SRID({0}) = 4326)", (2, 0, "GEOMETRY")),
        ("geometry CHECK (ST_SRID(ST_Transform({0}, 3857)) = 3857)", (2, 0, "GEOMETRY")),
        ("geometry CHECK (ST_SRID({0})::text = 'x')", (2, 0, "GEOMETRY")),
    ],
)
@pytest.mark.parametrize("name, path", [("geom", "public"), ('"a ""(b)"', "public, graticule")])
def test_geometry_columns_heeds_constraints(module_database, definition, expected, name, path):
    with module_database.transaction(force_rollback=True):
        module_database.execute(f"CREATE TABLE t ({name} {definition.format(name)})")
        module_database.execute(f"SET LOCAL search_path = {path}")
        query = "SELECT coord_dimension, srid, type FROM graticule.geometry_columns"
        assert module_database.execute(query).fetchall() == [expected]


def test_a_new_srid_replaces_the_constraint(database):
    database.execute(
        """CREATE TABLE t (g geometry CHECK (ST_SRID(g) = 27700)); INSERT INTO t VALUES (ST_Point(1, 2, 27700));
           SELECT UpdateGeometrySRID('t', 'g', 3857)"""
    )
    assert (
        value(database, "SELECT (Find_SRID('', 't', 'g'), ST_SRID(g))::text FROM t")
        == "(3857,3857)"
    )
