"""Nothing depends on the search path or reads an external entity; another encoding is refused."""

import psycopg
import pytest

from calls.arguments import RANDOM
from support.database import column, connect, value

SAMPLES = {
    "graticule.geometry": ["POINT(1 2)", "SRID=4326;LINESTRING(0 0,1 1,2 0)", "POLYGON((0 0,4 0,4 4,0 0))"],
    "graticule.geometry[]": ['{"POINT(1 2)":"POINT(3 4)"}'],
    "graticule.box2d": ["BOX(0 0,1 1)"],
    "graticule.spheroid": ['SPHEROID["WGS 84",6378137,298.257223563]'],
    "double precision": ["0.5"],
    "integer": ["1", "4326", "3857"],
    "boolean": ["true"],
    "bytea": ["\\x0101000000000000000000f03f0000000000000040"],
    "text": ["POINT(1 2)", ""],
    "json": ['{"type": "Point", "coordinates": [1, 2]}'],
    "jsonb": ['{"type": "Point", "coordinates": [1, 2]}'],
}  # fmt: skip

GEOMETRY_FUNCTIONS = """
    SELECT format('graticule.%I', proname), prokind,
           ARRAY(SELECT format_type(type, NULL) FROM unnest(proargtypes) AS type)
    FROM pg_proc
    WHERE pronamespace = 'graticule'::regnamespace AND proname !~ '^(graph_|cypher|gremlin|sparql)'"""


def outcome(connection, path, query):
    try:
        with connection.transaction(force_rollback=True):
            connection.execute(f"SET LOCAL search_path = {path}; SET LOCAL ROLE pg_monitor")
            return column(connection, query)
    except psycopg.Error as error:
        return error.sqlstate


def test_geometry_needs_no_search_path_and_no_privilege(database):
    database.execute("SET search_path = ''")
    tried, problems = 0, []
    for name, kind, types in database.execute(GEOMETRY_FUNCTIONS).fetchall():
        for turn in range(3 if set(types) <= set(SAMPLES) else 0):
            values = (f"'{SAMPLES[type][turn % len(SAMPLES[type])]}'::{type}" for type in types)
            query = f"SELECT ({name}({', '.join(values)}){' OVER ()' if kind == 'w' else ''})::text"
            bare, usual = (outcome(database, path, query) for path in ("''", "graticule"))
            tried += isinstance(bare, list)
            if f"{name.partition('.')[2]}({','.join(types).replace('graticule.', '')})" in RANDOM:
                bare, usual = (
                    each if isinstance(each, str) else len(each) for each in (bare, usual)
                )
            if bare != usual or bare in ("XX000", "42501"):
                problems.append(f"{query}: {bare}")
    assert problems == []
    assert tried > 300


XML_LOADS = {
    "rdfxml": """<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
                 <r:Description r:about="urn:a"><r:value>&outside;</r:value></r:Description></r:RDF>""",
    "graphml": """<graphml><key id="k" for="node" attr.name="k" attr.type="string"/>
                  <graph><node id="1"><data key="k">&outside;</data></node></graph></graphml>""",
}  # fmt: skip


@pytest.mark.parametrize("format_name", XML_LOADS)
def test_xml_reads_no_external_entity(database, server_folder, format_name):
    def load(definition):
        document = f"<!DOCTYPE d [<!ENTITY outside {definition}>]>{XML_LOADS[format_name]}"
        return value(database, "SELECT graph_load('g', %s, %s)", document, format_name)

    (file := server_folder / "entity").write_text("private")
    database.execute(
        "SELECT graph_create('g', %s)", ["rdf" if format_name == "rdfxml" else "property"]
    )
    with pytest.raises((psycopg.DataError, psycopg.NotSupportedError), match="entit") as refusal:
        load(f'SYSTEM "{file.as_uri()}"')
    assert "private" not in str(refusal.value)
    assert load('"inside"') == 1


def test_a_database_in_another_encoding_is_refused(database):
    name = f"{database.info.dbname}_latin"
    database.execute(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'")
    try:
        with connect(name) as latin, pytest.raises(psycopg.NotSupportedError, match="needs a UTF8"):
            latin.execute("CREATE EXTENSION graticule")
    finally:
        database.execute(f"DROP DATABASE {name} WITH (FORCE)")
