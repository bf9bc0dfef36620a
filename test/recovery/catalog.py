"""All that the catalogs say of the extension, in terms that are the same in any database."""

from support.database import Connection, column

# The extension, its schema and members, and their parts, such as a view's rule or an array type.
OBJECTS = """
    CREATE TEMP TABLE ours ON COMMIT DROP AS
    WITH RECURSIVE part(class, id) AS (
        SELECT tableoid, oid FROM pg_extension WHERE extname = 'graticule'
        UNION
        SELECT classid, objid FROM part JOIN pg_depend ON (refclassid, refobjid) = (class, id)
        WHERE deptype IN ('e', 'i')
           OR deptype = 'a' AND classid::regclass::text IN ('pg_amop', 'pg_amproc', 'pg_constraint', 'pg_trigger')
    )
    SELECT * FROM part  -- but no TOAST table, whose name has an oid in it
    WHERE (class, id) NOT IN (SELECT tableoid, oid FROM pg_class WHERE relnamespace = 'pg_toast'::regnamespace)
    UNION SELECT tableoid, oid FROM pg_namespace WHERE nspname = 'graticule';
    ANALYZE ours"""

# Catalogs whose rows say more of an object, with the class and the id of that object.
FURTHER = {
    "pg_aggregate": ("'pg_proc'::regclass", "aggfnoid"),
    "pg_attribute": ("'pg_class'::regclass", "attrelid"),
    "pg_enum": ("'pg_type'::regclass", "enumtypid"),
    "pg_index": ("'pg_class'::regclass", "indexrelid"),
    "pg_depend": ("classid", "objid"),
    "pg_description": ("classoid", "objoid"),
    "pg_init_privs": ("classoid", "objoid"),
}

# Columns that hold oids in ways that the catalogs' foreign keys do not tell. NULL leaves one out.
SPELLINGS = {
    "proargdefaults": "pg_get_expr(proargdefaults, 0)",
    "prosqlbody": "pg_get_function_sqlbody(c.oid)",
    "ev_action": "pg_get_ruledef(c.oid)",
    "conbin": "pg_get_constraintdef(c.oid)",
    "extconfig": "extconfig::regclass[]",
    "tgqual": "pg_get_triggerdef(c.oid)",
    "adbin": "pg_get_expr(adbin, adrelid)",
    "refobjid": "pg_describe_object(refclassid, refobjid, refobjsubid)",
    # Some minor releases of PostgreSQL give every column this option, with a value of their own.
    "attoptions": "ARRAY(SELECT o FROM unnest(attoptions) o WHERE o !~ '^pg_attver=')",
} | dict.fromkeys(
    ("oid", "objid", "objoid", "relfilenode", "reltoastrelid", "relfrozenxid", "relminmxid"), "NULL"
)

COLUMNS = """
    SELECT attname, pktable::text, is_array
    FROM pg_attribute LEFT JOIN pg_get_catalog_foreign_keys()
         ON (fktable, fkcols, pkcols) = (attrelid, ARRAY[attname::text], '{oid}')
    WHERE attrelid = %s::regclass AND attnum > 0"""


def spelling(name: str, target: str | None, is_array: bool) -> str:
    """A column's value, with names in place of oids."""
    if target is None or name in SPELLINGS:
        return SPELLINGS.get(name, name)
    each = f"unnest({name}::oid[])" if is_array else f"unnest(ARRAY[{name}::oid])"
    return f"ARRAY(SELECT pg_describe_object('{target}'::regclass, nullif(o, 0), 0) FROM {each} o)"


def describe_rows(connection: Connection, catalog: str, class_: str, id_: str) -> list[str]:
    columns = connection.execute(COLUMNS, [catalog]).fetchall()
    fields = ", ".join(f"'{name}=' || ({spelling(name, *key)})::text" for name, *key in columns)
    return column(
        connection,
        f"""SELECT concat_ws(' ', '{catalog}', pg_describe_object(class, id, 0), {fields})
            FROM {catalog} c JOIN ours ON (class, id) = ({class_}, {id_})""",
    )


def describe_extension(connection: Connection) -> set[str]:
    """A line for each catalog row."""
    with connection.transaction(force_rollback=True):
        connection.execute("SET LOCAL search_path = pg_catalog; SET LOCAL jit = off")
        connection.execute(OBJECTS)
        catalogs = column(connection, "SELECT DISTINCT class::regclass::text FROM ours")
        places = dict.fromkeys(catalogs, ("c.tableoid", "c.oid")) | FURTHER
        return {
            line
            for catalog, place in places.items()
            for line in describe_rows(connection, catalog, *place)
        }
