"""The extension's functions as the catalog lists them, and what plain calls of them give."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import psycopg

from calls.arguments import BY_FUNCTION, COLUMNS, COMMON, Samples
from support.database import Connection, value

FIXTURE = (Path(__file__).parent / "fixture.sql").read_text()

CATALOG = """
    SELECT p.oid::regprocedure::text, proname, prokind, proretset, provolatile = 'v', proparallel = 's',
           ARRAY(SELECT format_type(t, NULL) FROM unnest(proargtypes) t),
           coalesce(proargnames[:pronargs], '{}'),
           CASE WHEN typtype = 'c' THEN (SELECT relnatts FROM pg_class WHERE oid = typrelid)
                WHEN typname = 'record' THEN coalesce(cardinality(proallargtypes) - pronargs, 0) END,
           EXISTS (SELECT FROM pg_depend WHERE (refclassid, refobjid) = (p.tableoid, p.oid))
    FROM pg_proc p JOIN pg_type t ON t.oid = prorettype
    JOIN pg_depend d ON (d.classid, d.objid, d.deptype) = (p.tableoid, p.oid, 'e')
    JOIN pg_extension e ON e.oid = d.refobjid AND extname = 'graticule'
    ORDER BY 1"""

# All that a volatile function might change.
STATE = """
    SELECT ARRAY(SELECT (name, model, vertices, edges, properties, quads)::text FROM graphs ORDER BY 1)
        || ARRAY(SELECT gremlin('p', 'g.V().values("n").sum()')::text)
        || ARRAY(SELECT label FROM graph_mapping_rows('t') ORDER BY 1)
        || ARRAY(SELECT graph_export('r', 'nquads') ORDER BY 1)
        || ARRAY(SELECT c::text FROM geometry_columns c WHERE f_table_name = 'places' ORDER BY 1)
        || ARRAY(SELECT relacl::text FROM pg_class WHERE oid IN ('p.blocks'::regclass, 'r.blocks'::regclass))"""

# How a table holds arguments of the types that it cannot hold, or that would go out of date.
STORED_AS = {
    "cstring": "text",
    "cstring[]": "text",
    "regclass": "text",
    "record": "feature",
    "anyelement": "feature",
}


@dataclass
class Function:
    """Its calls are numbered. The table all_calls holds them all, and good_calls those that succeed."""

    number: int
    signature: str
    name: str
    kind: str
    returns_set: bool
    volatile: bool
    parallel_safe: bool
    types: list[str]
    parameter_names: list[str]
    width: int | None  # of a row; 0 if the caller declares it, and None for a scalar
    has_dependents: bool

    calls: dict[int, list[str]] = field(default_factory=dict)
    results: dict[int, list[str]] = field(default_factory=dict)
    errors: dict[int, str] = field(default_factory=dict)
    state: list[str] | None = None

    @property
    def all_calls(self) -> str:
        return f"all_calls_{self.number}"

    @property
    def good_calls(self) -> str:
        return f"good_calls_{self.number}"

    @property
    def stored_types(self) -> list[str]:
        return [STORED_AS.get(type, type) for type in self.types]

    @property
    def columns(self) -> list[str]:
        return [f"c{i}" for i in range(len(COLUMNS) if self.width == 0 else self.width or 1)]

    def of(self, row: str) -> list[str]:
        """The arguments in a row of the tables of calls."""
        return [f"{row}.a{i}" for i in range(len(self.types))]

    def call(self, arguments: list[str]) -> str:
        cast = (
            argument if type in ("record", "anyelement") else f"{argument}::{type}"
            for argument, type in zip(arguments, self.types, strict=True)
        )
        return f'graticule."{self.name}"({", ".join(cast)})'

    def declared(self, arguments: list[str]) -> str:
        """A call for ROWS FROM."""
        return self.call(arguments) + (f" AS ({', '.join(COLUMNS)})" if self.width == 0 else "")

    def source(self, arguments: list[str]) -> str:
        """A call for FROM. Each of its rows is self.row."""
        return f"ROWS FROM ({self.declared(arguments)}) AS t({', '.join(self.columns)})"

    @property
    def row(self) -> str:
        return f"ROW({', '.join(self.columns)})::text"

    def spell(self, result: str) -> str:
        """What self.row would be for the result of a call in an expression."""
        return f"ROW(({result}).*)::text" if self.width else f"ROW({result})::text"


def find_functions(connection: Connection) -> list[Function]:
    return [Function(number, *row) for number, row in enumerate(connection.execute(CATALOG))]


def samples_for(function: Function, position: int) -> Samples:
    own = next((v for k, v in BY_FUNCTION.items() if re.fullmatch(k, function.name)), {})
    name = "".join(function.parameter_names[position : position + 1])
    type = function.types[position]
    choices = (own.get(position), own.get(name), COMMON.get(name), own.get(type), COMMON.get(type))
    return next((samples for samples in choices if samples), [])


def make_calls(function: Function) -> dict[int, list[str]]:
    """None at all if a parameter has no samples."""
    lists = [samples_for(function, i) for i in range(len(function.types))]
    if not all(lists):
        return {}

    # Parameters that share a list are out of step in two calls of three.
    shifts = [lists[:i].count(samples) for i, samples in enumerate(lists)]
    rows = [
        [each[(n + shift * (n % 3)) % len(each)] for each, shift in zip(lists, shifts, strict=True)]
        for n in range(max([2, *map(len, lists)]))
    ]
    for i in range(len(lists)):
        rows.insert(1 + i % 2, [*rows[0][:i], "NULL", *rows[0][i + 1 :]])
    return {
        n: [f"({sample})::{type}" for sample, type in zip(row, function.stored_types, strict=True)]
        for n, row in enumerate(rows, 1)
    }


def store_calls(connection: Connection, function: Function) -> None:
    """Temporary tables would keep parallel workers out."""
    names = ", ".join(["n", *(f"a{i}" for i in range(len(function.types)))])
    rows = ", ".join(f"({', '.join([str(n), *row])})" for n, row in function.calls.items())
    failing = f"'{{{', '.join(map(str, function.errors))}}}'"
    connection.execute(
        f"""CREATE UNLOGGED TABLE {function.all_calls} ({names}) AS VALUES {rows};
            CREATE VIEW {function.good_calls} AS SELECT * FROM {function.all_calls} WHERE n <> ALL ({failing})"""
    )


def state_of(connection: Connection, function: Function) -> list[str] | None:
    return value(connection, STATE) if function.volatile else None


def plain_call(function: Function, arguments: list[str]) -> str:
    if function.kind == "f":
        return f"SELECT {function.row} FROM {function.source(arguments)}"
    return f"SELECT ROW({function.call(arguments)} OVER ())::text"


def call_plainly(connection: Connection, function: Function) -> None:
    """Fills in the function's results, errors and state, with a statement for each call."""
    with connection.transaction(force_rollback=True):
        for n, arguments in function.calls.items():
            try:
                cursor = connection.execute(f"SAVEPOINT s; {plain_call(function, arguments)}")
                cursor.nextset()
                function.results[n] = [row for (row,) in cursor]
            except psycopg.Error as error:
                function.errors[n] = str(error.sqlstate)
                connection.execute("ROLLBACK TO s")
        function.state = state_of(connection, function)


def prepare(connection: Connection) -> list[Function]:
    connection.execute("CREATE TYPE feature AS (id int, geom geometry)")
    connection.execute(FIXTURE)
    functions = find_functions(connection)
    for function in functions:
        function.calls = make_calls(function)
        if function.calls:
            call_plainly(connection, function)
            store_calls(connection, function)
    return functions
