"""The arguments that each function is called with, as SQL.

A parameter takes its samples from its function's line in BY_FUNCTION, where they are filed under
its position, name or type, or else from COMMON. The nth call takes the nth sample of each list, and
further calls have a null in each place. Calls that raise an error are of use too.
"""

Samples = list[str]


def texts(*values: object) -> Samples:
    return [f"$sample${value}$sample$" for value in values]


WKT = texts(
    "POINT(1 2)",
    "LINESTRING(0 0,3 4,6 0)",
    "POLYGON((0 0,8 0,8 8,0 8,0 0),(3 3,3 5,5 5,5 3,3 3))",
    "POINT ZM(2 2 3 4)",
    "MULTIPOINT(0 0,4 1,2 5)",
    "MULTILINESTRING((0 0,3 4),(3 4,9 9))",
    "LINESTRING(0 0,3 4,0 4,0 0)",
    "MULTIPOLYGON(((8 0,9 0,9 8,8 8,8 0)))",
    "GEOMETRYCOLLECTION(POINT(7 7),LINESTRING(1 1,2 1))",
    "POLYGON EMPTY",
)
# Stored out of line, and given twice running, so that caches come into play.
LARGE = "ST_Segmentize(ST_MakeEnvelope(1, 1, 7, 7), 0.15)"
GEOMETRIES = [*WKT, LARGE, LARGE]
POINTS = texts("POINT(1 2)", "POINT(3 1)", "POINT(2 2)")
LINES = texts("LINESTRING(0 0,3 4,6 0)", "LINESTRING(0 0,6 0,6 6,0 0)", "LINESTRING(3 4,6 0)")
TRACKS = texts("LINESTRING ZM(0 0 0 0,3 4 1 1,6 0 2 2)", "LINESTRING ZM(1 0 0 0,6 0 1 2,6 6 2 3)")
LON_LAT_LINES = texts("SRID=4326;LINESTRING(0 0,3 4)", "SRID=4326;LINESTRING(1 2,6 0)")
RINGS = texts("LINESTRING(0 0,9 0,9 9,0 0)", "LINESTRING(0 0,6 0,6 6,0 0)")
TILES = [f"ST_MakeEnvelope({x}, 0, {x + 1}, 1)" for x in (0, 1, 2, 5, 6)]
GEOJSON = [f"ST_AsGeoJSON({text}::geometry)" for text in WKT]
FEATURE = (
    '{"type": "Feature", "properties": {}, "geometry": {"type": "Point", "coordinates": [1, 2]}}'
)
FEATURES = texts(FEATURE, f'{{"type": "FeatureCollection", "features": [{FEATURE}, {FEATURE}]}}')
MATRICES = texts("FF0FFF212", "T********", "0FFFFF212")
TYPMODS = [f"geometry_typmod_in('{{{mod}}}')" for mod in ("Point", "LineStringZ,4326", "Geometry")]

COMMON: dict[str, Samples] = {
    "geometry": GEOMETRIES,
    "geometry[]": [f"ARRAY[{a}::geometry, NULL, {b}::geometry]" for a, b in zip(TILES, TILES[1:], strict=False)],
    "geography": GEOMETRIES,
    "geography_region": [f"geography_reach({text}, 200000)" for text in WKT],
    "box2d": texts("BOX(0 0,4 4)", "BOX(1 2,3 9)"),
    "box3d": texts("BOX3D(0 0 0,4 4 4)", "BOX3D(1 2 3,3 9 3)"),
    "bigint[]": texts("{1,2,3}"),
    "spheroid": texts('SPHEROID["WGS 84",6378137,298.257223563]', 'SPHEROID["ball",1000,300]'),
    "double precision": ["0.5", "1", "0.25"],
    "integer": ["1", "2", "0"],
    "bigint": ["1", "2"],
    "oid": ["0"],
    "boolean": ["false", "true"],
    "text": WKT,
    "cstring": WKT,
    "bytea": [f"ST_AsBinary({text}::geometry)" for text in WKT],
    "json": GEOJSON,
    "jsonb": GEOJSON,
    "point": texts("(1,2)", "(3,4)"),
    "path": texts("[(1,2),(3,4)]", "((0,0),(1,0),(1,1))"),
    "polygon": texts("((0,0),(1,0),(1,1))", "((0,0),(5,0),(5,5),(0,5))"),
    "record": [f"ROW({i}, {point})" for i, point in enumerate(POINTS)],
    "anyelement": [f"ROW({i}, {point})" for i, point in enumerate(POINTS)],
    "srid": ["4326", "3857"],
    "graph": texts("p", "r", "missing"),
    "base_iri": ["NULL"],
    "named_graph": ["NULL"],
    "run": ["false"],
    "catalog_name": texts(""),
    "schema_name": texts("", "public"),
    "table_name": texts("places"),
    "relation": texts("places"),
    "column_name": texts("g1", "g2", "g3", "g4"),
    "type_name": texts("POINT", "LINESTRINGM"),
    "dimensions": ["2", "3"],
}  # fmt: skip

TRAVERSALS = texts(
    "g.V(n).out().valueMap('name', 'n')",
    "g.V().has('n', gt(n)).order().by('n', desc).project('n').by('n')",
    "g.V(n).outt()",
    "g.V(n).both().both().barrier().valueMap('n')",
    "g.V(n).in().in().in().in().in().in()",
    "g.V(n).addE('e').to(__.V(1)).property(T.id, 'new').inV().out().valueMap('n')",
    "g.V().property('n', union(values('n'), constant(n)).sum()).valueMap('n')",
    "g.V().order().by('n').valueMap('n').sideEffect(select('n').unfold().is(gt(4)).fail())",
)
CYPHER = texts(
    "MATCH (a {n: $n})-->(b) RETURN b.name AS name, b.n AS n",
    "MATCH (a) WHERE a.n > $n RETURN a.n, null AS name ORDER BY a.n DESC",
    "MATCH (a RETURN a",
    "MATCH p = ({n: $n})-[*]-(b) WHERE length(p) < 3 AND b.n > 7 RETURN 1 AS n, 'x' AS name",
    "MATCH ({n: $n})-[*..3]-(b) RETURN b.name AS name, count(*) AS n",
    "MATCH (a) SET a.n = a.n + $n RETURN a.n AS n, a.name AS name",
    "MATCH (a) WITH a ORDER BY a.n RETURN 6 / (5 - a.n) AS n, a.name AS name",
)
QUERIES = texts(
    "SELECT * { ?s ?p ?n }",
    "SELECT ?n ?name { ?s <urn:n> ?n OPTIONAL { ?s <urn:name> ?name } }",
    "SELECT * { ?s ?p",
    "ASK { ?s ?p ?n }",
    "SELECT ?n { ?s <urn:none> ?n }",
    "CONSTRUCT { ?s <urn:m> ?n } { ?s <urn:n> ?n }",
)
UPDATES = texts(
    "INSERT { ?s <urn:n> ?m } WHERE { ?s <urn:n> ?n BIND(?n + 10 AS ?m) }",
    "DELETE WHERE { ?s <urn:n> ?n",
    "DELETE WHERE { ?s <urn:name> ?n }",
)
NUMBERED = texts('{"n": 1}', '{"n": 2}', '{"n": 4}')
DOCUMENTS = texts("~id,~label\n101,a\n102,b", "<urn:c> <urn:n> 7, 8 .")
FILES = {"v.csv": "~id,~label\n301,a\n302,b\n", "r.ttl": "<urn:d> <urn:n> 9 .\n"}

# By a pattern for the function's whole name, in lower case. The first that matches counts.
BY_FUNCTION: dict[str, dict[int | str, Samples]] = {
    "geometry_(in|recv)": {"integer": ["-1"]},
    "geography_(in|recv)": {"integer": ["-1"]},
    "geography": {"integer": TYPMODS},
    "postgis_typmod_.*": {0: TYPMODS},
    "postgis_type_name": {0: texts("POINT", "MULTIPOLYGONM"), 1: ["2", "3"]},
    "column_constraints": {1: ["3", "1"]},
    "postgis_definition": {0: texts("public"), 1: texts("pg_class"), 2: ["'pg_class_oid_index'::regclass"]},
    "postgis_move_steps": {0: texts("public")},
    "st_setsrid": {"srid": ["4326", "4267"]},
    "st_line(interpolatepoints?|substring)": {"geography": LINES},
    "(geometry|geography)_typmod_in": {0: texts("{Point,4326}", "{PolygonZ}")},
    "geometry_typmod_.*": {0: TYPMODS},
    "geometry": {"integer": TYPMODS},
    "geometry_of_type": {1: texts("Point", "LineString")},
    "box2d_in": {0: COMMON["box2d"]},
    "st_geomfromgeojson": {"text": GEOJSON},
    "st_geojsonfeatures": {0: FEATURES},
    "st_geomfromgml": {0: [f"ST_AsGML({text}::geometry)" for text in WKT]},
    "st_as(binary|ewkb|hexewkb)": {1: texts("NDR", "XDR")},
    "st_asgeojson": {"geom_column": texts(""), "id_column": texts("", "id")},
    "st_asgml": {"version": ["2", "3"], "text": texts("gml", "x")},
    "st_relate": {"text": MATRICES},
    "st_relatematch": {0: MATRICES[::2], 1: MATRICES},
    "st_makevalid": {1: texts("method=linework", "method=structure")},
    "st_(buffer|offsetcurve)": {"text": texts("", "join=mitre"), "quadsegs": ["1", "3"]},
    "st_subdivide": {"maxvertices": ["8", "64"], "gridsize": ["-1"]},
    "st_(makepolygon|polygon)": {0: RINGS, "geometry[]": texts('{"LINESTRING(3 1,4 1,4 2,3 1)"}', "{}")},
    "st_(azimuth|makebox2d|project)": {"geometry": POINTS, "geography": POINTS},
    "st_(rotate|scale|snaptogrid)": {"geom2": POINTS, 0: GEOMETRIES, "geometry": POINTS},
    "st_tileenvelope": {"zoom": ["2", "3"], "bounds": TILES},
    "st_asmvt": {2: ["256", "4096"], 3: texts("geom"), 4: texts("id"), "text": texts("layer")},
    "st_asmvtgeom": {"extent": ["256", "64"]},
    "st_(square|hexagon)": {"origin": POINTS},
    "st_(square|hexagon)grid": {"size": ["4", "5"]},
    "st_(estimated|find)extent": {"text": texts("mapped")},
    "st_(numcurves|curven)": {0: texts("COMPOUNDCURVE((0 0,1 0),CIRCULARSTRING(1 0,2 1,3 0))", "COMPOUNDCURVE EMPTY")},
    "st_(numpatches|patchn)": {0: texts("TIN(((0 0,1 0,0 1,0 0)))", "POLYHEDRALSURFACE(((0 0,1 0,0 1,0 0)))")},
    "st_curvetoline": {0: texts("CIRCULARSTRING(1 0,2 1,3 0)", "CURVEPOLYGON(CIRCULARSTRING(0 0,2 0,0 0))")},
    "st_segmentize": {"max_segment_length": ["200000", "50000"]},
    "box3d_in": {0: COMMON["box3d"]},
    "st_(addpoint|setpoint|removepoint|lineextend|interpolatepoint)": {0: TRACKS, "point": POINTS, "geometry": POINTS,
                                                                       "integer": ["1", "0"]},
    "st_scroll": {0: RINGS, 1: texts("POINT(0 0)")},
    "st_swapordinates": {"ords": texts("xy", "yx")},
    "st_(3dmakebox|project|angle|pointinsidecircle)": {"line1": LINES, "line2": LINES,
                                                       "geometry": POINTS + texts("POINT(7 1)")},
    "st_linecrossingdirection": {"geometry": LINES},
    "st_(linefrommultipoint|geometricmedian)": {0: texts("MULTIPOINT(0 0,4 1,2 5)", "MULTIPOINT(1 1,2 2)")},
    "st_bdm?polyfromtext": {0: texts("MULTILINESTRING((0 0,4 0,4 4,0 0))", "MULTILINESTRING((0 0,1 0,1 1),(1 1,0 0))")},
    "st_generatepoints": {"area": TILES, "seed": ["1", "2"]},
    "st_split": {0: LINES, 1: texts("POINT(3 4)", "LINESTRING(1 -1,1 9)")},
    "st_(locate.*|filterbym|.*cpa.*|closestpointofapproach)|geometry_distance_cpa": {"geometry": TRACKS},
    "st_.*fromgeohash": {0: texts("s00twy", "9v6kp")},
    "st_as(encodedpolyline|kml)": {"geometry": LON_LAT_LINES, 0: LON_LAT_LINES, "nprefix": texts("", "kml")},
    "st_linefromencodedpolyline": {0: texts("_p~iF~ps|U_ulLnnqC", "??_ibE_ibE")},
    "st_geomfromtwkb": {0: [f"ST_AsTWKB({text}::geometry)" for text in WKT]},
    "st_geomfromkml": {0: [f"ST_AsKML({text}::geometry)" for text in LON_LAT_LINES]},
    "st_gmltosql": {0: [f"ST_AsGML({text}::geometry)" for text in WKT]},
    "st_aslatlontext": {0: POINTS, 1: texts("", "D.DD")},
    "st_(inverse)?transformpipeline": {"pipeline": texts("+proj=affine +xoff=1", "+proj=merc")},
    "st_interiorringn": {1: ["1"]},
    "st_((mem)?collect|makeline)": {"geometry": POINTS + LINES, "geometry[]": texts('{"POINT(1 2)":NULL}', "{}")},
    "st_linelocatepoint": {0: LINES, 1: POINTS},
    "st_sharedpaths": {"geometry": LINES},
    "st_(coverage.*|polygonize)": {"geometry": TILES, "text": texts("MERGE_LONGEST_BORDER")},
    "st_transform": {0: [f"ST_SetSRID({text}, 4326)" for text in WKT], "from_proj": texts("EPSG:4326"),
                     "text": texts("EPSG:3857", "+proj=moll"), "integer": ["3857", "32631"]},
    "find_srid": {0: COMMON["schema_name"], 1: COMMON["table_name"], 2: COMMON["column_name"]},
    "add_?geometry_?column": {"column_name": texts("h1", "h2", "h3"), "new_type": texts("POINT"), "new_dim": ["3"]},
    "graph_create": {0: texts("made1", "made2", "made3"), 1: texts("property", "rdf")},
    "graph_drop": {0: texts("old1", "old2", "old3")},
    "graph_map_vertices": {"graph": texts("t"), "label": texts("v1", "v2", "v3"), "source": texts("staff"),
                           "key": ["NULL"]},
    "graph_map_edges": {"graph": texts("t"), "label": texts("e1", "e2", "e3"), "source": texts("staff"),
                        "text": texts("staff"), "from_key": texts("{id}"), "to_key": texts("{id}"), "text[]": ["NULL"]},
    "graph_map_schema": {"graph": texts("t"), "schema": texts("mapped")},
    "graph_unmap": {"graph": texts("t"), "label": texts("gone1", "gone2", "gone3")},
    "graph_mapping_rows": {"graph": texts("t", "p")},
    "graph_grant": {"role": texts("pg_monitor"), "access": texts("read", "write")},
    "graph_set_owner": {"role": texts("pg_monitor")},
    "graph_(routes?|cost_matrix|reach|pagerank|components|communities|clustering|betweenness)": {
        "graph": texts("p"), "source": texts("1", "2"), "target": texts("3", "5"), "labels": ["NULL"],
        "text[]": texts("{1,2}", "{4,NULL}"), "method": texts("leiden", "label_propagation"), "text": ["NULL"]},
    "graph_nearest": {"graph": texts("spots"), "key": texts("at")},
    "graph_load": {"data": DOCUMENTS, "format": texts("csv", "turtle"), "options": texts("{}")},
    "graph_load_object": {"object": [f"lo_from_bytea(0, convert_to({text}, 'UTF8'))" for text in DOCUMENTS],
                          "format": texts("csv", "turtle"), "options": texts("{}")},
    "graph_load_file": {"path": [f"current_setting('calls.folder') || '/{name}'" for name in FILES],
                        "format": texts("csv", "turtle"), "options": texts("{}")},
    "graph_load_query": {0: texts("p"), 1: texts('SELECT 201 AS "~id"', 'SELECT generate_series(202, 204) AS "~id"'),
                         "options": texts("{}")},
    "graph_export": {"format": texts("graphson", "nquads"), "named_graph": ["NULL", "'default'"]},
    "gremlin.*": {"graph": texts("p"), "query": TRAVERSALS, "params": NUMBERED},
    "cypher.*": {"graph": texts("p"), "query": CYPHER, "params": NUMBERED},
    "sparql_update.*": {"graph": texts("r"), "update": UPDATES, "params": texts("{}", '{"n": 1}'), "text[]": ["NULL"]},
    "sparql_stream": {"graph": texts("r"), "query": QUERIES, "params": texts("{}", '{"n": 2}'),
                      "formats": texts("{csv,turtle}", "{ntriples,json}"), "text[]": ["NULL"]},
    "sparql.*": {"graph": texts("r"), "query": QUERIES, "params": texts("{}", "{}", '{"n": 2}', "{}"),
                 "format": texts("json", "csv", "xml", "json", "tsv", "turtle")},
}  # fmt: skip

# What a function that returns record is asked for.
COLUMNS = ["n int", "name text"]

# Functions that only refuse: an index key has no text form, and an event trigger no caller.
REFUSING = "graph_refuse_unlogged|(geometry|geometry_nd|geography)_key_(in|out)|geography_region_in"

# No two calls of these agree. Each has a form with a seed, which shares its code.
RANDOM = {"st_generatepoints(geometry,integer)"}
