"""A cache that is too small for the graph gives the same answers, however the rows move."""

from support.database import value
from support.graphs import gremlin

COUNT = 30_000
QUERY = "g.V().values('name').length().sum()"


def load(database, graph, name):
    rows = "".join(f"{n},{name}{n}\n" for n in range(COUNT))
    value(database, "SELECT graph_create(%s)", graph)
    value(database, "SELECT graph_load(%s, %s::text, 'csv')", graph, f"~id,name\n{rows}")


def total(name, numbers):
    return [sum(len(f"{name}{n}") for n in numbers)]


def test_rows_are_found_after_they_move(database):
    load(database, "one", "a")
    load(database, "two", "bb")
    database.execute("SET graticule.cache_size = '128kB'")

    def check(left):
        for _ in range(2):
            assert gremlin(database, "one", QUERY) == total("a", left)
            assert gremlin(database, "two", QUERY) == total("bb", range(COUNT))

    check(range(COUNT))
    gremlin(database, "one", f"g.V().hasId(lt({COUNT // 2})).drop()")
    value(database, "SELECT graph_pack('one')")
    check(range(COUNT // 2, COUNT))
    # The first leaves shorter tables, and the second other rows in the same places.
    database.execute("VACUUM FULL one.blocks, one.dictionary")
    check(range(COUNT // 2, COUNT))
    database.execute("CREATE INDEX backwards ON one.blocks (id DESC)")
    database.execute("CLUSTER one.blocks USING backwards; DROP INDEX one.backwards")
    check(range(COUNT // 2, COUNT))
