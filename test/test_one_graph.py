"""Questions on the air routes get one answer from SQL, Gremlin and SPARQL, in both graph models."""

import csv
import re
from collections import Counter

import pytest

from support.shared import shared_path

ALPS = "POLYGON((5 44,16 46,15 48.5,6 47.5,5 44))"
LONDON = "POINT(-0.12 51.5)"
PROLOGUE = """
    PREFIX v: <urn:graticule:vertex:> PREFIX : <urn:graticule:name:>
    PREFIX geo: <http://www.opengis.net/ont/geosparql#>
    PREFIX geof: <http://www.opengis.net/def/function/geosparql/>
    PREFIX uom: <http://www.opengis.net/def/uom/OGC/1.0/>
"""
HOP = "airports a JOIN routes r ON r.origin = a.id JOIN airports b ON b.id = r.destination"

# Each has its SQL, Gremlin and SPARQL. In Gremlin, ':name' is a label or key; the columns are a, b.
QUESTIONS = {
    "airports with many runways": (
        "SELECT code, runways FROM airports WHERE runways >= 6",
        "g.V().has(':airport', ':runways', gte(6)).project('a', 'b').by(':code').by(':runways')",
        "SELECT ?a ?b { [] a :airport; :code ?a; :runways ?b FILTER(?b >= 6) }",
    ),
    "airports in each country": (
        "SELECT country, count(*) FROM airports GROUP BY 1",
        "g.V().hasLabel(':airport').groupCount().by(':country').unfold()",
        "SELECT ?a (COUNT(*) AS ?b) { [] a :airport; :country ?a } GROUP BY ?a",
    ),
    "routes from Austin": (
        f"SELECT b.code, dist FROM {HOP} WHERE a.code = 'AUS'",
        "g.V().has(':code', 'AUS').outE(':route')"
        ".project('a', 'b').by(inV().values(':code')).by(':dist')",
        "SELECT ?a ?b { ?x :code 'AUS'; :route ?y {| :dist ?b |} . ?y :code ?a }",
    ),
    "the longest routes": (
        f"SELECT a.code, b.code FROM {HOP} WHERE dist > 8500",
        "g.E().hasLabel(':route').has(':dist', gt(8500))"
        ".project('a', 'b').by(outV().values(':code')).by(inV().values(':code'))",
        "SELECT ?a ?b { ?x :route ?y {| :dist ?d |}; :code ?a . ?y :code ?b FILTER(?d > 8500) }",
    ),
    "ways to go two flights": (
        f"SELECT c.code, count(*) FROM {HOP} JOIN routes s ON s.origin = b.id"
        " JOIN airports c ON c.id = s.destination WHERE a.code = 'SAF' GROUP BY 1",
        "g.V().has(':code', 'SAF').out(':route').out(':route').groupCount().by(':code').unfold()",
        "SELECT ?a (COUNT(*) AS ?b) { [] :code 'SAF'; :route/:route/:code ?a } GROUP BY ?a",
    ),
    "airports without departures": (
        "SELECT code, city FROM airports WHERE id NOT IN (SELECT origin FROM routes)",
        "g.V().hasLabel(':airport').not(out(':route')).project('a', 'b').by(':code').by(':city')",
        "SELECT ?a ?b { ?x a :airport; :code ?a; :city ?b FILTER NOT EXISTS { ?x :route [] } }",
    ),
    "all that can be reached": (
        "WITH RECURSIVE reached AS (SELECT id FROM airports WHERE code = 'AUS'"
        " UNION SELECT destination FROM routes JOIN reached ON origin = id)"
        " SELECT country, count(*) FROM reached JOIN airports USING (id) GROUP BY 1",
        "g.V().has(':code', 'AUS').emit().repeat(out(':route').dedup()).dedup()"
        ".groupCount().by(':country').unfold()",
        "SELECT ?a (COUNT(*) AS ?b) { [] :code 'AUS'; :route* [ :country ?a ] } GROUP BY ?a",
    ),
    "airports in a polygon": (
        f"SELECT code, country FROM airports WHERE ST_Within(at, 'SRID=4326;{ALPS}')",
        f"g.V().has(':at', geoWithin(geometry('{ALPS}')))"
        ".project('a', 'b').by(':code').by(':country')",
        "SELECT ?a ?b { [] :at ?at; :code ?a; :country ?b"
        f" FILTER(geof:sfWithin(?at, '{ALPS}'^^geo:wktLiteral)) }}",
    ),
    "airports near a city": (
        "SELECT code, city FROM airports"
        f" WHERE ST_DistanceSpheroid(at, 'SRID=4326;{LONDON}') <= 150000",
        f"g.V().has(':at', geoWithinDistance(geometry('{LONDON}'), 150000))"
        ".project('a', 'b').by(':code').by(':city')",
        "SELECT ?a ?b { [] :at ?at; :code ?a; :city ?b"
        f" FILTER(geof:distance(?at, '{LONDON}'^^geo:wktLiteral, uom:metre) <= 150000) }}",
    ),
    "routes that leave a polygon for another country": (
        f"SELECT a.code, b.code FROM {HOP} WHERE b.country = 'US'"
        f" AND ST_Intersects(a.at, 'SRID=4326;{ALPS}') AND ST_Disjoint(b.at, 'SRID=4326;{ALPS}')",
        f"g.V().has(':at', geoIntersect(geometry('{ALPS}'))).as('a').out(':route')"
        f".has(':country', 'US').has(':at', geoDisjoint(geometry('{ALPS}'))).as('b')"
        ".select('a', 'b').by(':code')",
        "SELECT ?a ?b { [] :at ?here; :code ?a; :route [ :at ?there; :code ?b; :country 'US' ]"
        f" FILTER(geof:sfIntersects(?here, '{ALPS}'^^geo:wktLiteral))"
        f" FILTER(geof:sfDisjoint(?there, '{ALPS}'^^geo:wktLiteral)) }}",
    ),
}


def copy_rows(connection, table, part, label, fields):
    path = shared_path(f"data/air-routes/air-routes-latest-{part}.csv")
    with (
        path.open(encoding="utf-8") as file,
        connection.cursor().copy(f"COPY {table} FROM STDIN") as copy,
    ):
        for row in csv.DictReader(file):
            if row["~label"] == label:
                copy.write_row([row[field] for field in fields.split()])


@pytest.fixture(scope="module")
def routes(module_database):
    connection = module_database
    connection.execute("""
        CREATE TABLE airports (id int, code text, city text, country text, runways int,
                               lon float8, lat float8);
        CREATE TABLE routes (origin int, destination int, dist int)""")
    fields = "~id code:string city:string country:string runways:int lon:double lat:double"
    copy_rows(connection, "airports", "nodes", "airport", fields)
    copy_rows(connection, "routes", "edges", "route", "~from ~to dist:int")
    connection.execute("""
        ALTER TABLE airports ADD at geometry GENERATED ALWAYS AS (ST_Point(lon, lat, 4326)) STORED;
        ANALYZE airports, routes;
        SELECT graph_create('property'), graph_create('rdf', 'rdf');
        SELECT graph_load_query('property', $$
            SELECT id AS "~id", 'airport' AS "~label", code, city, country, runways, at FROM airports $$);
        SELECT graph_load_query('property', $$
            SELECT origin AS "~from", destination AS "~to", 'route' AS "~label", dist FROM routes $$);
        SELECT graph_load('rdf', string_agg(line, E'\\n'), 'turtle')
        FROM graph_export('property', 'turtle') AS line""")
    return connection


@pytest.mark.parametrize("model", ["property", "rdf"])
@pytest.mark.parametrize("question", QUESTIONS)
def test_the_answers_agree(routes, question, model):
    sql, gremlin, sparql = QUESTIONS[question]
    expected = Counter((a, str(b)) for a, b in routes.execute(sql))
    if model == "property":
        gremlin = re.sub(r"':(\w+)'", r"'\1'", gremlin)

    def ask(function, query):
        call = f"SELECT * FROM {function}(%s, %s) AS t(a text, b text)"
        return Counter(routes.execute(call, [model, query]))

    assert len(expected) > 3
    assert ask("gremlin_rows", gremlin) == expected
    assert ask("sparql_rows", PROLOGUE + sparql) == expected
