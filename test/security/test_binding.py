"""Nothing of the extension calls a function or an operator that another role controls."""

import psycopg
import pytest

from support.database import column, fresh_database, value

STRANGER = "pg_monitor"
TRAP = "LANGUAGE plpgsql AS $$ BEGIN RAISE 'trapped'; END $$"

MEMBERS = """
    SELECT classid, objid FROM pg_depend JOIN pg_extension e ON refobjid = e.oid
    WHERE deptype = 'e' AND extname = 'graticule'"""


@pytest.fixture
def empty():
    with fresh_database(graticule=False) as connection:
        connection.execute("CREATE SCHEMA graticule")
        yield connection


@pytest.mark.parametrize(
    ("preparation", "detail"),
    [
        (f"ALTER SCHEMA graticule OWNER TO {STRANGER}", "owns the schema"),
        (f"GRANT CREATE ON SCHEMA graticule TO {STRANGER}", "may create"),
        ("GRANT CREATE ON SCHEMA graticule TO PUBLIC", '"public" may create'),
        (
            f"""CREATE FUNCTION graticule.quote_ident(varchar) RETURNS text {TRAP};
                ALTER FUNCTION graticule.quote_ident(varchar) OWNER TO {STRANGER}""",
            "owns function graticule.quote_ident",
        ),
        (
            f"""CREATE FUNCTION public.equal(oid, regclass) RETURNS boolean {TRAP};
                CREATE OPERATOR graticule.= (LEFTARG = oid, RIGHTARG = regclass, FUNCTION = equal);
                ALTER OPERATOR graticule.= (oid, regclass) OWNER TO {STRANGER}""",
            "owns operator graticule.=",
        ),
    ],
)
def test_a_schema_that_another_role_controls_is_refused(empty, preparation, detail):
    empty.execute(preparation)
    with pytest.raises(psycopg.errors.InsufficientPrivilege, match=detail):
        empty.execute("CREATE EXTENSION graticule")


def test_a_superusers_schema_is_used(empty):
    empty.execute(f"GRANT USAGE ON SCHEMA graticule TO {STRANGER}; CREATE EXTENSION graticule")
    assert value(empty, "SHOW search_path") == "public, graticule"


def test_names_are_bound_at_creation_or_by_a_fixed_path(database):
    unbound = f"""
        SELECT p.oid::regprocedure::text FROM pg_proc p JOIN pg_language l ON l.oid = prolang
        WHERE (p.tableoid, p.oid) IN ({MEMBERS}) AND lanname NOT IN ('c', 'internal')
          AND prosqlbody IS NULL
          AND NOT 'search_path=pg_catalog, pg_temp' = ANY (coalesce(proconfig, '{{}}'))"""
    assert column(database, unbound) == []


# For each function, operator and type of ours, and the common ones of PostgreSQL, one that fails.
SHADOWS = f"""
    SELECT format($f$CREATE FUNCTION %1$s.%2$I(%3$s) RETURNS text {TRAP}$f$,
                  place, proname, oidvectortypes(proargtypes))
    FROM pg_proc, unnest('{{public, pg_temp}}'::text[]) place
    WHERE (pronamespace = 'graticule'::regnamespace
           OR proname IN ('format', 'quote_ident', 'concat_ws', 'upper', 'length', 'replace'))
      AND NOT proargtypes::regtype[] && '{{internal, cstring, "\\"any\\""}}'
    UNION ALL
    SELECT format('CREATE TABLE %s.%I ()', place, name)
    FROM unnest('{{public, pg_temp}}'::text[]) place,
         unnest('{{pg_class, pg_namespace, pg_attribute, geometry_columns, geometry, graph_row,
                   graph_counts, regclass, recent, blocks, dictionary}}'::text[]) name"""

CALLS = [
    "SELECT graticule.AddGeometryColumn('t', 'g', 4326, 'POINT', 2)",
    "SELECT graticule.UpdateGeometrySRID('t', 'g', 3857)",
    "SELECT graticule.Find_SRID('', 't', 'g')",
    "SELECT f_table_name FROM graticule.geometry_columns",
    "CREATE INDEX ON t USING gist (g); SET LOCAL enable_seqscan = off",
    "SELECT count(*) FROM t WHERE graticule.ST_DWithin(g, graticule.ST_Point(1, 2, 3857), 1)",
    "SELECT graticule.DropGeometryColumn('t', 'g')",
    "SELECT graticule.ST_Translate(graticule.ST_PointFromText('POINT(1 2)'), 1, 2)",
    "SELECT proj4text FROM graticule.spatial_ref_sys WHERE srid = 4326",
    "SELECT graticule.graph_create('g')",
    f"SELECT graticule.graph_grant('g', '{STRANGER}', 'read')",
    """SELECT graticule.graph_load_query('g', 'SELECT 1 AS "~id"')""",
    "SELECT graticule.graph_check('g')",
    "SELECT name, vertices FROM graticule.graphs",
    "SELECT graticule.graph_drop('g')",
]


def test_nothing_on_the_callers_path_is_used(database):
    def answers():
        with database.transaction(force_rollback=True):
            results = [database.execute(call) for call in CALLS]
            return [result.description and result.fetchall() for result in results]

    database.execute("CREATE TABLE t (); SET search_path = public")
    expected = answers()
    database.execute(";".join(column(database, SHADOWS)))
    database.execute("SET search_path = pg_temp, public, pg_catalog")
    assert answers() == expected
