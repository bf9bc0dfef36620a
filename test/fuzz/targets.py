"""What is fuzzed: a statement whose $1 is the input as bytea, and the inputs to start from."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import psycopg
import shapely

from conformance import load_suite
from conformance.geos import Check
from fuzz import stored
from support import CHECKOUT
from support.database import Connection, value
from support.shared import shared_path

TEXT = "convert_from($1, 'UTF8')"

SETUP = """
    SELECT graph_create('people'), graph_create('facts', 'rdf');
    SELECT graph_load('people', pg_read_file('modern.json'), 'graphson');
    SELECT sparql_update('facts', $$
        PREFIX : <http://example.org/>
        INSERT DATA { :a :p :b, 1, 2.5, 1e3, "x", "y"@en, true, <<( :a :p :b )>>; a :C .
                      :b :p :a, [ :q "2020-01-01T00:00:00Z"^^<http://www.w3.org/2001/XMLSchema#dateTime> ] .
                      GRAPH :g { :a :q :c } } $$)"""


Seeds = Callable[[Connection], Iterable[bytes]]


class Target(NamedTuple):
    statement: str
    seeds: Seeds
    prepare: Callable[[Connection], object] = lambda connection: connection.execute(SETUP)


def files(folder: str, *endings: str) -> Seeds:
    """The start of each such file."""
    return lambda _: (
        path.read_bytes()[:3000]
        for ending in endings
        for path in sorted(shared_path(folder).rglob(f"*.{ending}"))
    )


def geometries(write: Callable[[shapely.Geometry], bytes]) -> Seeds:
    def seeds(_: Connection) -> Iterator[bytes]:
        checks = (case.check for case in load_suite("geos").cases())
        texts = {text for check in checks if isinstance(check, Check) for text in check.operands}
        short = sorted(
            text for text in texts if text and len(text) < 200 and "nan" not in text.lower()
        )
        return map(write, filter(None, shapely.from_wkt(short, on_invalid="ignore")))

    return seeds


def scenarios(suite: str) -> Seeds:
    return lambda _: (case.source.encode() for case in load_suite(suite).cases())


def cypher_seeds(connection: Connection) -> Iterator[bytes]:
    """The kit has none of what came after openCypher, which the regression files show."""
    yield from scenarios("cypher")(connection)
    for path in sorted(CHECKOUT.glob("sql/cypher_*.sql")):
        yield from path.read_bytes().split(b"$$")[1::2]


def stored_forms(_: Connection) -> Iterator[bytes]:
    return (bytes([first, second]) + bytes(62) for first in range(7) for second in range(128))


def written_by(call: str) -> Seeds:
    """What a call makes of each geometry g that it accepts."""

    def seeds(connection: Connection) -> Iterator[bytes]:
        query = f"SELECT {call} FROM ST_GeomFromWKB(%s, 4326) AS g"
        for wkb in geometries(lambda each: bytes(each.wkb))(connection):
            with suppress(psycopg.DataError, psycopg.NotSupportedError):
                if written := value(connection, query, wkb):
                    yield written.encode() if isinstance(written, str) else written

    return seeds


def geometry_target(reading: str, seeds: Seeds) -> Target:
    """What is read is also walked and written, since a parser may build a value badly."""
    uses = "ST_AsEWKT(g), ST_AsGeoJSON(g), g::bytea, ST_Area(g), ST_Intersects(g, ST_Point(5, 5))"
    return Target(f"SELECT {uses} FROM (SELECT {reading} OFFSET 0) AS input(g)", seeds)


def load_target(graph: str, format_name: str, seeds: Seeds) -> Target:
    return Target(f"SELECT graph_load('{graph}', $1, '{format_name}', {BASE[graph]})", seeds)


def csv_seeds(connection: Connection) -> Iterator[bytes]:
    yield from files("data/air-routes", "csv")(connection)
    yield b'id:ID(A){label:B},:LABEL,p:point[],t:datetime{timezone:+01:00}\n1,C;D,"{x:1,y:2}",2024-01-31'
    yield b":START_ID,:END_ID,:TYPE,a:int[],:IGNORE\n1,2,E,1;2,x"
    yield b",Source,Target,Weight,a:Int\n0,1.0,2,0.5,1"


CONTEXTS = """{"contexts": {"http://example.org/a": {"@context": {"@vocab": "urn:", "a": {"@context": "a"}}}}}"""
BASE = {"people": "NULL", "facts": "'http://example.org/'"}

TARGETS = {
    "wkt": geometry_target(f"{TEXT}::geometry", geometries(lambda each: each.wkt.encode())),
    "wkb": geometry_target("$1::geometry", geometries(lambda each: bytes(each.wkb))),
    "geojson": geometry_target(
        f"ST_GeomFromGeoJSON({TEXT})", geometries(lambda each: shapely.to_geojson(each).encode())
    ),
    "gml": geometry_target(
        f"ST_GeomFromGML({TEXT})", written_by("ST_AsGML(2 + mod(ST_NPoints(g), 2), g)")
    ),
    "kml": geometry_target(f"ST_GeomFromKML({TEXT})", written_by("ST_AsKML(g)")),
    "twkb": geometry_target(
        "ST_GeomFromTWKB($1)",
        written_by("ST_AsTWKB(g, 2, 1, 1, ST_NPoints(g) > 5, ST_NPoints(g) > 8)"),
    ),
    "polyline": geometry_target(
        f"ST_LineFromEncodedPolyline({TEXT})", written_by("ST_AsEncodedPolyline(g)")
    ),
    "gremlin": Target(f"SELECT count(*) FROM gremlin('people', {TEXT})", scenarios("tinkerpop")),
    "cypher": Target(f"SELECT count(*) FROM cypher_typed('people', {TEXT})", cypher_seeds),
    "sparql": Target(
        f"SELECT count(*) FROM sparql_explain('facts', {TEXT}, '{{}}', {BASE['facts']}, true)",
        files("suites/w3c", "rq", "ru"),
    ),
    "trig": load_target("facts", "trig", files("suites/w3c/rdf", "ttl", "trig")),
    "rdfxml": load_target("facts", "rdfxml", files("suites/w3c/rdf", "rdf")),
    "jsonld": Target(
        f"""SELECT graph_load('facts', $1, 'jsonld', {BASE["facts"]}, NULL, '{CONTEXTS}'),
                   (SELECT count(*) FROM graph_export('facts', 'jsonld'))""",
        files("suites/json-ld", "jsonld"),
    ),
    "csv": load_target("people", "csv", csv_seeds),
    "graphson": load_target("people", "graphson", files("suites/tinkerpop/data", "json")),
    "graphml": load_target("people", "graphml", files("suites/tinkerpop/data", "xml")),
    "block": Target("SELECT fuzz_block($1)", stored_forms),
    "rows": Target("SELECT use_row($1)", stored.rows, stored.prepare_rows),
    "geometry": Target(
        "SELECT use_geometry(fuzz_geometry($1))", stored.geometries, stored.prepare_geometry
    ),
}
