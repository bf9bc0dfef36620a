"""Random writes, rollbacks, savepoints and compactions, against a set of quads and a dict of vertices."""

import copy
import random
from collections import Counter

import psycopg
import pytest

from support.database import connect_again, value
from support.graphs import gremlin, problems, sparql


class QuadModel:
    """An RDF graph as a set of (subject, predicate, object, graph) in SPARQL's syntax."""

    kind = "rdf"

    def __init__(self):
        self.quads = set()

    @staticmethod
    def random_quad(rng):
        thing = rng.randrange(60)
        objects = [f"<urn:s{thing}>", str(thing - 30), f'"{"long " * 250 * (thing == 0)}t{thing}"']
        graph = rng.choice([None, None, "<urn:g0>", "<urn:g1>"])
        return (
            f"<urn:s{rng.randrange(40)}>",
            f"<urn:p{rng.randrange(4)}>",
            rng.choice(objects),
            graph,
        )

    @staticmethod
    def block(quads):
        return " ".join(
            f"GRAPH {g} {{{s} {p} {o}}}" if g else f"{s} {p} {o} ." for s, p, o, g in quads
        )

    def write(self, connection, rng):
        quads = [self.random_quad(rng) for _ in range(rng.choice([1, 1, 20, 900]))]
        before = set(self.quads)
        action = rng.choice(["insert", "insert", "load", "delete", "delete subject"])
        if action == "load":
            changed = value(connection, "SELECT graph_load('g', %s, 'trig')", self.block(quads))
            self.quads |= set(quads)
        else:
            if action == "insert":
                update = f"INSERT DATA {{{self.block(quads)}}}"
                self.quads |= set(quads)
            elif action == "delete":
                quads += rng.sample(sorted(before, key=str), len(before) // rng.choice([1, 3, 50]))
                update = f"DELETE DATA {{{self.block(quads)}}}"
                self.quads -= set(quads)
            else:
                update = f"DELETE WHERE {{{quads[0][0]} ?p ?o}}"
                self.quads -= {quad for quad in before if quad[0] == quads[0][0] and not quad[3]}
            changed = value(connection, "SELECT sparql_update('g', %s)", update)
        assert changed == len(before ^ self.quads)

    def fail(self, connection, rng):
        quads = self.block([self.random_quad(rng) for _ in range(500)])
        connection.execute(
            "SELECT sparql_update('g', %s)", [f"INSERT DATA {{{quads}}}; LOAD <file:///absent.ttl>"]
        )

    def compare(self, connection, rng):
        key = self.random_quad(rng)
        bound = [rng.random() < 0.4 for _ in range(3)]
        pattern = [key[i] if bound[i] else f"?v{i}" for i in range(3)]
        expected = Counter(
            tuple(plain(quad[i]) for i in range(3) if not bound[i])
            for quad in self.quads
            if quad[3] == key[3] and all(quad[i] == key[i] for i in range(3) if bound[i])
        )
        where = self.block([(*pattern, key[3])])
        rows = sparql(connection, "g", f"SELECT * {{{where}}}")
        assert Counter(tuple(row[name] for name in sorted(row)) for row in rows) == expected
        assert sparql(connection, "g", f"SELECT (COUNT(*) AS ?n) {{{where}}}") == [
            {"n": expected.total()}
        ]


def plain(term):
    return term[1:-1] if term[0] in '<"' else int(term)


class PropertyModel:
    """A property graph as {vertex id: name} and a list of (from, to)."""

    kind = "property"

    def __init__(self):
        self.names = {}
        self.edges = []

    def write(self, connection, rng):
        vertex = rng.choice([rng.randrange(80), f"v{rng.randrange(20)}"])
        name = f"n{rng.randrange(200)}"
        if vertex not in self.names:
            gremlin(
                connection, "g", "g.addV().property(T.id, v).property('name', n)", v=vertex, n=name
            )
            self.names[vertex] = name
        elif rng.random() < 0.2:
            gremlin(connection, "g", "g.V(v).drop()", v=vertex)
            del self.names[vertex]
            self.edges = [edge for edge in self.edges if vertex not in edge]
        elif rng.random() < 0.3:
            gremlin(connection, "g", "g.V(v).property('name', n)", v=vertex, n=name)
            self.names[vertex] = name
        else:
            gremlin(
                connection, "g", "g.V().addE('to').from(__.V(v)).property('n', n)", v=vertex, n=name
            )
            self.edges += [(vertex, other) for other in self.names]

    def fail(self, connection, rng):
        gremlin(
            connection,
            "g",
            "g.addV().V().property('name', n).barrier().fail()",
            n=str(rng.random()),
        )

    def compare(self, connection, rng):
        rows = gremlin(connection, "g", "g.V().project('id', 'name').by(T.id).by('name')")
        assert {row["id"]: row["name"] for row in rows} == self.names
        rows = gremlin(connection, "g", "g.E()")
        assert Counter((row["from"], row["to"]) for row in rows) == Counter(self.edges)
        name = f"n{rng.randrange(200)}"
        expected = Counter(start for start, end in self.edges if self.names[end] == name)
        assert (
            Counter(gremlin(connection, "g", "g.V().has('name', n).in().id()", n=name)) == expected
        )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("model_class", [QuadModel, PropertyModel])
def test_store_follows_model(database, model_class, seed, long):
    rng = random.Random(seed)
    database.execute("SELECT graph_create('g', %s)", [model_class.kind])
    database.execute(f"SET graticule.fold_threshold = {[3, 200, 8192][seed]}")
    database.execute(f"SET graticule.cache_size = {[64, 100000, 64][seed]}")
    model = model_class()
    saved = []  # the model at BEGIN and at each savepoint

    with connect_again(database) as other:
        for _ in range(1000 if long else 150):
            action = rng.choices(
                ["write", "save", "undo", "commit", "pack", "fail"], [12, 3, 2, 1, 1, 1]
            )[0]
            if action == "write":
                model.write(database, rng)
            elif action == "save":
                database.execute("SAVEPOINT s" if saved else "BEGIN")
                saved.append(copy.deepcopy(model))
            elif action == "undo" and saved:
                model = saved.pop()
                database.execute("ROLLBACK TO s; RELEASE s" if saved else "ROLLBACK")
            elif action == "commit" and saved:
                database.execute("COMMIT")
                saved = []
            elif action == "pack":
                (database if saved else rng.choice([database, other])).execute(
                    "SELECT graph_pack('g')"
                )
            elif action == "fail":
                with pytest.raises(psycopg.Error, match="absent|fail"), database.transaction():
                    model.fail(database, rng)
            model.compare(database, rng)
            if rng.random() < 0.3:
                (saved[0] if saved else model).compare(other, rng)
        assert problems(database, "g") == problems(other, "g") == []


def test_a_cursor_that_failed_under_a_savepoint_leaves_the_graph_writable(database):
    database.execute("SELECT graph_create('g')")
    with database.transaction():
        database.execute("DECLARE c CURSOR FOR SELECT gremlin('g', 'g.addV().fail()')")
        with pytest.raises(psycopg.DataError, match="fail"), database.transaction():
            database.execute("FETCH c")
        gremlin(database, "g", "g.addV('kept')")
    assert gremlin(database, "g", "g.V().label()") == ["kept"]


def test_undone_terms_leave_the_dictionary_and_the_spatial_index(database):
    database.execute("SELECT graph_create('g')")
    add = "g.addV().property('name', name).property('place', geometry('POINT({} 0)'))"
    near = "g.V().has('place', geoWithin(geometry('POLYGON((-1 -1,999 -1,999 1,-1 1,-1 -1))')))"
    for kept in range(40):
        with database.transaction(force_rollback=True):
            for undone in range(kept + 1, kept + 6):
                gremlin(database, "g", add.format(undone), name=f"name {undone}")
            assert gremlin(database, "g", f"{near}.count()") == [kept + 5]
        gremlin(database, "g", add.format(kept), name=f"name {kept}")
        names = gremlin(database, "g", f"{near}.values('name')")
        assert sorted(names) == sorted(f"name {number}" for number in range(kept + 1))
    for kept in range(40):
        assert gremlin(database, "g", "g.V().has('name', n).count()", n=f"name {kept}") == [1]
    assert problems(database, "g") == []


def test_a_rollback_does_not_read_the_recent_changes_again(database):
    database.execute("SELECT graph_create('g')")
    database.execute("SELECT gremlin('g', 'g.addV()') FROM generate_series(1, 1000)")
    rows_read = "SELECT pg_stat_get_xact_tuples_fetched('g.recent_pkey'::regclass)"
    with database.transaction():
        with database.transaction(force_rollback=True):
            gremlin(database, "g", "g.addV()")
        before = value(database, rows_read)
        assert gremlin(database, "g", "g.V().count()") == [1000]
        assert 0 < value(database, rows_read) - before < 10
