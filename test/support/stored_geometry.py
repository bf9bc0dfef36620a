"""Geometries as the bytes that a table holds, and every call that can be made on one."""

from support.database import Connection

# Something of each layout: with and without parts, box trees, Z and M.
SAMPLES = [
    "'POINT Z (1 2 3)'",
    "'LINESTRING M (0 0 1,4 4 2,8 0 3)'",
    "'POLYGON((0 0,9 0,9 9,0 9,0 0),(1 1,2 1,2 2,1 1))'",
    "ST_Buffer(ST_Point(4, 4), 3, 13)",
    "ST_Points(ST_Buffer(ST_Point(4, 4), 3, 8))",
    "(SELECT ST_Collect(ST_MakeEnvelope(n, n, n + 0.5, n + 0.5)) FROM generate_series(1, 9) AS n)",
    "'GEOMETRYCOLLECTION(POINT EMPTY,GEOMETRYCOLLECTION(MULTILINESTRING((0 0,5 5),(1 0,1 7))))'",
    "'MULTISURFACE(CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(0 0,2 2,4 0),(4 0,0 0))),((5 5,6 5,6 6,5 5)))'",
    "'TIN Z (((0 0 0,4 0 1,0 3 2,0 0 0)),((4 0 1,4 3 1,0 3 2,4 0 1)))'",
]
OTHER = "ST_SetSRID('POLYGON((0 0,6 0,6 3,3 3,0 6,0 0))', ST_SRID(g))"
PLAIN_ARGUMENTS = {"double precision": "0.5::float8", "integer": "2", "boolean": "true"}
SIGNATURES = """
    SELECT proname, (proargtypes::regtype[]::text[])[:pronargs - pronargdefaults - 1]
    FROM pg_proc
    WHERE pronamespace = 'graticule'::regnamespace AND prokind = 'f' AND proargtypes[0] = 'geometry'::regtype
    ORDER BY 1, 2"""


def calls_on_geometry(connection: Connection) -> list[str]:
    """Calls on a geometry named g, of every function whose other arguments are easily supplied."""
    calls = []
    for name, types in connection.execute(SIGNATURES):
        count = 2 if types[1:2] == ["geometry"] else 1
        rest = [PLAIN_ARGUMENTS.get(each, "") for each in types[count:]]
        orders = [["g", OTHER], [OTHER, "g"]] if count == 2 else [["g"]]
        if all(rest):
            calls += [f"graticule.{name}({', '.join(order + rest)})" for order in orders]
    return calls


def create_raw_casts(connection: Connection) -> None:
    """stored_bytes(geometry), and from_stored_bytes(bytea), which checks nothing."""
    connection.execute("""
        CREATE FUNCTION stored_bytes(geometry) RETURNS bytea STRICT LANGUAGE internal AS 'byteasend';
        CREATE FUNCTION from_stored_bytes(bytea) RETURNS geometry STRICT LANGUAGE internal AS 'byteasend'""")
