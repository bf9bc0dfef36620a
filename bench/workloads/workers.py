"""Large graph queries with PostgreSQL's default workers, beside the same without any."""

from bench.context import Context
from bench.model import OURS, Arguments, Query, Table, Workload
from bench.workloads import patterns
from bench.workloads.cypher import Language
from bench.workloads.social import COUNT, TWO_HOPS

ALONE = "one core"
AIM = 1.5

RICHER = f"MATCH {TWO_HOPS} WHERE a.income < c.income"

# The name, the declared columns and the query.
QUERIES = [
    ("triangles", "n bigint", f"MATCH {TWO_HOPS}-[:knows]->(a) {COUNT}"),
    ("a filter", "n bigint", f"{RICHER} {COUNT}"),
    ("a sum", "n bigint", f"MATCH {TWO_HOPS} RETURN sum(a.income + c.income) AS n"),
    ("distinct ends", "n bigint", f"{RICHER} RETURN count(DISTINCT c) AS n"),
    ("groups", "k int, n float8",
     f"{RICHER} RETURN c.number % 7 AS k, avg(a.income) AS n"),
    ("groups by computed text", "k text, n bigint",
     """MATCH (a:person)-[:knows]->(b:person)
        RETURN left(toString(a.income + b.income), 2) AS k, count(*) AS n"""),
    ("top ten", "n int",
     f"MATCH {TWO_HOPS} RETURN a.income - c.income AS n ORDER BY n DESC LIMIT 10"),
    ("bounded paths", "n bigint",
     f"MATCH (a:person)-[:knows*1..2]->(:person) WHERE a.income < 200000 {COUNT}"),
    ("a filter, in SPARQL", "n bigint",
     f"SELECT (COUNT(*) AS ?n) {{ {patterns.TWO_HOPS} FILTER(?x < ?y) }}"),
]  # fmt: skip


class AnyLanguage(Language):
    def statement(self, text: str, arguments: Arguments) -> tuple[str, list[str]]:
        self.function = "sparql_rows" if ";SELECT" in text else "cypher_rows"
        return super().statement(text, arguments)


class Alone(AnyLanguage):
    def set_parallel(self, parallel: bool) -> None:
        """It keeps to one core."""


def workload(context: Context) -> Workload:
    queries = [
        Query(name, dict.fromkeys((OURS, ALONE), f"{columns};{text}"), target=AIM)
        for name, columns, text in QUERIES
    ]
    return Workload(
        "The graph of the patterns above. All but the first query read two hops, or work out a "
        "value for each edge. Both columns are Graticule, and the first may start workers.",
        [
            AnyLanguage(context, OURS, "cypher_rows", patterns.loading_script(context)),
            Alone(context, ALONE, "cypher_rows", []),
        ],
        [Table("Large queries, in parallel", queries, {ALONE: AIM}, parallel=True)],
    )
