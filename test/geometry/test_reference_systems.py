"""Reference systems keep their names in every format, and only horizontal ones move points."""

import json

import psycopg
import pytest

from support.database import column, value

POINT = {"type": "Point", "coordinates": [1, 2]}
NO_PLACE = "no horizontal axes|no transformation"  # newer versions of PROJ refuse some themselves


def crs(name):
    return {"crs": {"type": "name", "properties": {"name": name}}}


@pytest.mark.parametrize("authority, srid", [("EPSG", 27700), ("ESRI", 102003), ("ESRI", 54009)])
@pytest.mark.parametrize(
    "writer, reader, name",
    [
        ("ST_AsGeoJSON(g)", "ST_GeomFromGeoJSON", "{}:{}"),
        ("ST_AsGeoJSON(g, 9, 4)", "ST_GeomFromGeoJSON", "urn:ogc:def:crs:{}::{}"),
        ("g::jsonb::text", "geometry", "{}:{}"),
        ("ST_AsGML(g)", "ST_GeomFromGML", "{}:{}"),
        ("ST_AsGML(3, g, 15, 1)", "ST_GeomFromGML", "urn:ogc:def:crs:{}::{}"),
    ],
)
def test_the_authority_is_written_and_read(module_database, authority, srid, writer, reader, name):
    text = value(module_database, f"SELECT {writer} FROM ST_Point(1, 2, {srid}) AS g")
    assert f'"{name.format(authority, srid)}"' in text
    back = value(module_database, f"SELECT ST_AsEWKT({reader}(%s::text))", text)
    assert back == f"SRID={srid};POINT(1 2)"


@pytest.mark.parametrize("writer", ["ST_AsGeoJSON(g)", "ST_AsGeoJSON(g, 9, 4)", "ST_AsGML(g)"])
def test_an_unknown_srid_has_no_name(module_database, writer):
    query = f"SELECT DISTINCT {writer} FROM unnest(ARRAY[0, 987654]) AS s, ST_Point(1, 2, s) AS g"
    assert len(column(module_database, query)) == 1


def test_sparql_names_the_systems_of_a_property_graph(database):
    database.execute("SELECT graph_create('p')")
    for srid in (102003, 987654):
        add = f"g.addV().property('at', geometry('SRID={srid};POINT(1 2)'))"
        database.execute("SELECT gremlin('p', %s)", [add])
    query = "SELECT ?o { ?s ?p ?o FILTER isLiteral(?o) } ORDER BY str(?o)"
    assert column(database, "SELECT * FROM sparql_rows('p', %s) AS (o text)", query) == [
        "<http://www.opengis.net/def/crs/ESRI/0/102003> POINT(1 2)",
        "<urn:graticule:srid:987654> POINT(1 2)",
    ]


@pytest.mark.parametrize(
    "member, srid",
    [
        ({"crs": None}, 4326),
        (crs("urn:ogc:def:crs:OGC:1.3:CRS84"), 4326),
        (crs("urn:ogc:def:crs:OGC:1.3:CRS83"), 4269),
        (crs("urn:ogc:def:crs:EPSG:6.6:27700"), 27700),
        (crs("EPSG:102003"), 102003),
        (crs("ESRI:27700"), 0),
        (crs("IGNF:LAMB93"), 0),
        (crs("urn:ogc:def:crs,crs:EPSG::27700,crs:EPSG::5701"), 0),
        ({"crs": "EPSG:27700"}, 27700),
        ({"crs": {"type": "EPSG", "properties": {"code": 27700}}}, 27700),
        ({"crs": {"type": "link", "properties": {"href": "data.prj"}}}, 0),
    ],
)
def test_a_crs_counts_at_every_level(module_database, member, srid):
    feature = {"type": "Feature", "geometry": POINT}
    documents = [
        POINT | member,
        {"type": "GeometryCollection", "geometries": [POINT | member]},
        feature | member,
        member | feature,
        {"type": "FeatureCollection", "features": [feature]} | member,
        {"type": "FeatureCollection", "features": [feature | member]},
    ]
    query = "SELECT ST_SRID(geometry) FROM ST_GeoJSONFeatures(%s)"
    assert {value(module_database, query, json.dumps(each)) for each in documents} == {srid}


def test_the_innermost_crs_counts(module_database):
    features = [
        {"type": "Feature", "geometry": POINT | crs("EPSG:2154")} | crs("EPSG:27700"),
        {"type": "Feature", "geometry": POINT} | crs("EPSG:27700"),
        {"type": "Feature", "geometry": None} | crs("EPSG:27700"),
        {"type": "Feature", "geometry": POINT},
    ]
    document = json.dumps({"type": "FeatureCollection", "features": features} | crs("EPSG:3857"))
    query = "SELECT ST_SRID(geometry) FROM ST_GeoJSONFeatures(%s)"
    assert column(module_database, query, document) == [2154, 27700, None, 3857]


def test_the_members_of_a_geometry_have_one_crs(module_database):
    members = [POINT | crs("EPSG:27700"), POINT | crs("EPSG:3857")]
    document = json.dumps({"type": "GeometryCollection", "geometries": members})
    with pytest.raises(psycopg.errors.InvalidTextRepresentation, match="one"):
        value(module_database, "SELECT ST_GeomFromGeoJSON(%s::text)", document)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("ST_Point(5, 52, 4326), 5703", NO_PLACE),
        ("ST_PointZ(5, 52, 1, 4979), 5773", NO_PLACE),
        ("ST_Point(5, 52, 5703), 4326", NO_PLACE),
        ("ST_Point(5, 52, 5703), 5702", NO_PLACE),
        ("ST_Point(5, 52, 4326), 'EPSG:5703'", NO_PLACE),
        ("ST_Point(5, 52), 'EPSG:5703', 4326", NO_PLACE),
        ("ST_Point(5, 52, 4326), 4978", "geocentric"),
        ("ST_Point(5, 52, 4978), 4267", "geocentric"),
        ("ST_Point(5, 52, 4326), '+proj=geocent +ellps=GRS80 +towgs84=1,2,3'", "geocentric"),
    ],
)
def test_systems_that_cannot_hold_the_geometry_are_refused(module_database, arguments, message):
    with pytest.raises(psycopg.errors.InvalidParameterValue, match=message):
        value(module_database, f"SELECT ST_Transform({arguments})")


@pytest.mark.parametrize(
    "arguments, expected",
    [
        ("ST_PointZ(0, 0, 10, 4326), 4978", "POINT Z (6378147 0 0)"),
        ("ST_Point(5.38720621, 52.1551744, 4326), 7415", "POINT(155000 463000)"),
    ],
)
def test_geocentric_and_compound_systems_work(module_database, arguments, expected):
    assert value(module_database, f"SELECT ST_AsText(ST_Transform({arguments}), 0)") == expected


@pytest.mark.parametrize("first, second", [("1 2", "3 4 5"), ("3 4 5", "1 2")])
def test_a_flat_member_of_gml_takes_no_z_from_the_others(module_database, first, second):
    members = "".join(
        f"<pointMember><Point><pos>{p}</pos></Point></pointMember>" for p in (first, second)
    )
    query = "SELECT ST_AsText(geom) FROM ST_Dump(ST_GeomFromGML(%s)) ORDER BY 1"
    assert column(module_database, query, f"<MultiPoint>{members}</MultiPoint>") == [
        "POINT Z (1 2 0)",
        "POINT Z (3 4 5)",
    ]
