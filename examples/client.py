"""Asks the air routes from Python. Run load.sql first; PGHOST and its kin name the server."""

import psycopg
from psycopg.types.json import Jsonb

# Values travel as parameters, so they are never read as Gremlin, SPARQL or SQL.
FARTHEST = """g.V().has('airport', 'code', origin).outE('route').order().by('dist', desc).limit(3)
               .project('code', 'miles').by(inV().values('code')).by('dist')"""
CITY = "SELECT ?city { ?airport :code ?code; :city ?city }"
COUNTRY = "SELECT name FROM countries WHERE ST_Covers(geom, ST_Point(%s, %s, 4326))"

with psycopg.connect(options="-c search_path=public,graticule") as connection:
    parameters = [FARTHEST, Jsonb({"origin": "AUS"})]
    for (route,) in connection.execute("SELECT gremlin('air', %s, %s)", parameters):
        print(route["code"], route["miles"])
    for (row,) in connection.execute(
        "SELECT sparql('air', %s, %s)", [CITY, Jsonb({"code": "AUS"})]
    ):
        print(row["city"])
    for (name,) in connection.execute(COUNTRY, [-97.67, 30.19]):
        print(name)
