"""A backend loads GEOS and PROJ only when a call needs them."""

from pathlib import Path

import pytest
from psycopg.errors import Error

from support.database import connect_again, force_parallel, value

BUFFER = "SELECT ST_Area(ST_Buffer(ST_Point(0, 0), 1, 1))"
TRANSFORM = "SELECT round(ST_X(ST_Transform(ST_Point(1, 0, 4326), 3857)))"
# So much work is predicted that it runs in a child process.
SIMPLIFY = """SELECT ST_NPoints(ST_SimplifyPreserveTopology(ST_MakeLine(ST_Point(i, sin(i / 100.0))), 3))
              FROM generate_series(1, 5000) i"""


def mapped_files(connection):
    lines = Path(f"/proc/{connection.info.backend_pid}/maps").read_text().splitlines()
    return {Path(line[line.index("/") :]) for line in lines if "/" in line}


def loaded(connection):
    names = [path.name for path in mapped_files(connection)]
    return {each for each in ("geos", "proj") if any(n.startswith(f"lib{each}") for n in names)}


@pytest.fixture
def connection(module_database):
    with connect_again(module_database, options="-c search_path=graticule") as new:
        yield new


def test_graphs_and_points_load_neither(connection):
    connection.execute("""
        SELECT graph_create('g');
        SELECT cypher('g', 'CREATE (:town {at: point({longitude: 1, latitude: 2})})');
        SELECT cypher('g', 'MATCH (a:town) RETURN a.at.x');
        SELECT gremlin('g', 'g.V().valueMap()');
        SELECT sparql('g', 'SELECT * { ?s ?p ?o }');
        CREATE TEMPORARY TABLE places AS
            SELECT ST_Point(i, i, 4326) AS geom FROM generate_series(1, 50) i;
        CREATE INDEX ON places USING gist (geom);
        SELECT ST_AsGeoJSON(geom), ST_AsText(geom), ST_Distance(geom, 'SRID=4326;POINT(0 0)')
        FROM places WHERE ST_Intersects(geom, ST_MakeEnvelope(0, 0, 9, 9, 4326))""")
    assert loaded(connection) == set()
    assert value(connection, TRANSFORM) == 111319
    assert loaded(connection) == {"proj"}
    assert value(connection, BUFFER) == 2
    assert loaded(connection) == {"geos", "proj"}


@pytest.mark.parametrize("parallel", [False, True])
@pytest.mark.parametrize(
    ("query", "answer", "library"),
    [(BUFFER, 2, "geos"), (SIMPLIFY, 2, "geos"), (TRANSFORM, 111319, "proj")],
    ids=["geos", "child", "proj"],
)
def test_a_module_that_cannot_load_is_an_error(
    connection, server_folder, query, answer, library, parallel
):
    connection.execute("SELECT ST_Point(0, 0)")
    (ours,) = (path for path in mapped_files(connection) if path.name == "graticule.so")
    (server_folder / ours.name).symlink_to(ours)
    (server_folder / f"graticule_{library}.so").write_text("damaged")
    # A volatile argument keeps the planner from making the call itself.
    query = query.replace("ST_Point(", "ST_Point(0 * length(clock_timestamp()::text) + ")

    def ask(path):
        with connection.transaction():
            if parallel:
                force_parallel(connection)
            connection.execute(f"SET LOCAL dynamic_library_path = '{path}'")
            return value(connection, query)

    with pytest.raises(Error, match=f"could not load library .*graticule_{library}") as raised:
        ask(server_folder)
    assert raised.value.diag.severity == "ERROR"
    assert ask(ours.parent) == answer
    assert loaded(connection) == (set() if parallel else {library})


def test_a_preload_takes_both(cluster):
    cluster.stop()
    with cluster.configure(shared_preload_libraries="graticule").start().connect() as connection:
        assert loaded(connection) == {"geos", "proj"}
        assert (value(connection, BUFFER), value(connection, TRANSFORM)) == (2, 111319)
