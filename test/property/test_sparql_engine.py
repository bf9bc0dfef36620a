"""The engine's ways of saving work and memory change no answer."""

import json
from collections import Counter
from random import Random

import pyoxigraph
import pytest

from support.database import column, value

PREFIX = "PREFIX : <urn:x:> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#> "


def rows(database, query, graph="g", **settings):
    with database.transaction():
        for name, setting in settings.items():
            database.execute(f"SET LOCAL graticule.{name} = '{setting}'")
        return column(database, "SELECT sparql(%s, %s)::text", graph, PREFIX + query)


def plan(database, query, graph="g"):
    explain = "SELECT sparql_explain(%s, %s, run => true)"
    return "\n".join(column(database, explain, graph, PREFIX + query))


def load(database, graph, triples):
    value(database, "SELECT graph_create(%s, 'rdf')", graph)
    value(database, "SELECT graph_load(%s, %s, 'turtle')", graph, PREFIX + " ".join(triples))


def assert_as_written(database, query, graph="g"):
    expected = Counter(rows(database, query, graph, optimize="off"))
    assert Counter(rows(database, query, graph)) == expected, query
    return expected


@pytest.fixture(scope="module")
def social(module_database):
    random = Random(0)

    def node():
        return f":n{int(400 * random.random() ** 2)}"

    load(
        module_database,
        "g",
        [f"{node()} :{random.choice('ppq')} {node()} ." for _ in range(3000)]
        + [
            f":n{i} a :{random.choice('AAB')}; :v {i % 17}; :name 'N{i % 150}' ."
            for i in range(390)
        ],
    )
    return module_database


@pytest.mark.parametrize(
    ("query", "operator"),
    [
        ("SELECT (COUNT(*) AS ?n) { ?a :p ?b . ?b :q ?c . ?c :p ?d . ?d :q ?e }", "Merge"),
        ("SELECT ?v (COUNT(*) AS ?n) (SUM(?w) AS ?sum) (AVG(?w / 4) AS ?mean) (MIN(?e) AS ?least)"
         "{ ?a :q ?b . ?b :q ?c . ?c :q ?d . ?d :q ?e . ?e :v ?w BIND(?w > 5 AS ?v) } GROUP BY ?v", "Merge"),
        ("SELECT DISTINCT ?e { ?a :q ?b . ?b :p ?c . ?c :q ?d . ?d :p ?e }", "Merge"),
        ("SELECT ?e { ?a :q ?b . ?b :q ?c . ?c :q ?d . ?d :p ?e } ORDER BY ?e LIMIT 2000 OFFSET 50", "Merge"),
        ("SELECT * { ?a :p ?b . ?b :p ?c . ?c :p ?a }", "Intersect"),
        ("SELECT * { ?a :v 3; :p ?b . ?b :q ?c . ?a :p ?c . ?c a :A }", "Intersect"),
        ("SELECT (COUNT(*) AS ?n) { ?a :p ?b, ?c, ?d . ?b :p ?c, ?d . ?c :q ?d }", "Intersect"),
        ("SELECT ?b { ?a :p ?b . ?b :q ?c . ?a a :A . ?b a :A . ?c a :B }", "[by bitmap]"),
        ("SELECT * { ?a :name ?l . ?b :name ?m; a :B FILTER(LCASE(?l) = LCASE(?m)) }", "Hash join"),
        ("SELECT * { ?a :v ?v; a :B . ?b :v ?w; :name 'N7' FILTER(?v / 2 = ?w + 0e0) }", "Hash join"),
        ("SELECT ?a { ?a :v ?v FILTER EXISTS { ?a :p ?b . ?b :p ?c OPTIONAL { ?c :q ?d }"
         " FILTER NOT EXISTS { { ?d :q ?a } UNION { ?d :v ?v } } ?c :v 3 } }", "Anti join"),
    ],
)  # fmt: skip
def test_large_patterns(social, query, operator):
    assert assert_as_written(social, query)
    assert operator in plan(social, query)


def test_optional_keeps_the_order_of_a_subquery(social):
    ordered = "{ SELECT ?a ?v { ?a :v ?v } ORDER BY DESC(?v) }"
    found = rows(social, f"SELECT ?v {{ {ordered} OPTIONAL {{ ?a :q ?b . ?b a :B }} }}")
    values = [json.loads(row)["v"] for row in found]
    assert values == sorted(values, reverse=True) and len(values) > 390


NUMBERS = {
    "integers": ["0", "1", "-7", "12", "4503599627370495", "-4503599627370496", "94906267"],
    "decimals": ["0.5", "-0.25", "12.0", "0.000001", "4503599627.370495", "1.0"],
    "doubles": ["0e0", "-0e0", "5e-1", "1.2e1", "1e38", "-3.3e-30"],
    "others": ['"0.1"^^xsd:float', '"NaN"^^xsd:double', "9007199254740993", "0.1234567", '"a"', ":b",
               '"12"^^xsd:byte', "true", '"a"@en', '"2001-01-01T01:00:00+01:00"^^xsd:dateTime',
               '"2001-01-01T00:00:00Z"^^xsd:dateTime', "0.1", '"x"^^:odd'],
}  # fmt: skip


def random_sum(random, depth):
    if depth == 0 or random.random() < 0.2:
        return random.choice(["?x", "?y", "?x", "?y", "2", "1000000", "0.5", "2e0", "0"])
    if random.random() < 0.2:
        return f"{random.choice(['ABS', '-'])}({random_sum(random, depth - 1)})"
    return f"({random_sum(random, depth - 1)} {random.choice('++--**/')} {random_sum(random, depth - 1)})"


def random_test(random):
    operator = random.choice(["<", "<=", "=", "!=", ">", ">="])
    return f"{random_sum(random, random.randrange(4))} {operator} {random_sum(random, 1)}"


@pytest.mark.parametrize("seed", range(3))
def test_formulas_agree_with_the_evaluator(module_database, seed):
    random = Random(seed)
    value(module_database, "SELECT graph_create(%s, 'rdf')", f"empty{seed}")
    for _ in range(150):
        columns = [
            [
                *random.choice(list(NUMBERS.values())),
                *random.choice([[], [], *NUMBERS.values(), ["UNDEF"]]),
            ]
            for _ in "xy"
        ]
        data = " ".join(
            f"VALUES ?{v} {{ {' '.join(c)} }}" for v, c in zip("xy", columns, strict=True)
        )
        test = random.choice(["%s", "%s", "!(%s)", "%s || %s", "(%s && %s) || ?x = :b",
                              "!(%s || %s || ?x = ?y)"])  # fmt: skip
        test %= tuple(random_test(random) for _ in range(test.count("%s")))
        query = f"SELECT * {{ {data} BIND({random_sum(random, 2)} AS ?z) FILTER({test}) }}"
        assert_as_written(module_database, query, f"empty{seed}")


@pytest.mark.parametrize("condition", ["COALESCE(?x) = COALESCE(?y)", "+?x = ?y * 1",
                                       "sameTerm(COALESCE(?x), COALESCE(?y))"])  # fmt: skip
def test_joins_by_values_of_every_type(database, condition):
    terms = [term for kind in NUMBERS.values() for term in kind] + [
        "<<( :a :b 1 )>>",
        "<<( :a :b 1.0 )>>",
    ]
    load(database, "g", [f":s{i} :x {term}; :y {term} ." for i, term in enumerate(terms)])
    query = f"SELECT ?a ?b {{ ?a :x ?x . ?b :y ?y FILTER({condition}) }}"
    assert len(assert_as_written(database, query)) >= 20
    assert "Hash join" in plan(database, query)


@pytest.mark.parametrize(
    "pattern",
    [
        "?a :p ?b ~ ?e",
        "?a :p ?b ~ ?e . ?b :p ?c ~ ?f . ?c :p ?a ~ ?g",
        "?a :p ?b {| :w ?w |} FILTER(?w > 0)",
        "<< ?a :p ?a >> :w ?w",
        "<< ?a :p ?b ~ e:1003 >> :w ?w",
        "?e :w 1 . << v:1 :p ?b ~ ?e >> :w ?w",
        "?a :p ?b ~ ?e . ?b :p ?a ~ ?e",
        "?a :n ?n ~ ?e",
        "?a :n 2 {| :since ?year |}",
        "?e :w 1 . ?a :n ?n ~ ?e",
        "?a :p ?b OPTIONAL { ?b :q ?a ~ ?e }",
        "<< ?a :w ?w ~ ?e >> ?p ?o",
    ],
)
def test_edges_of_a_property_graph(module_database, pattern):
    if not column(module_database, "SELECT 1 FROM graphs WHERE name = 'p'"):
        random = Random(0)
        ends = [
            (1000 + i, random.randrange(20), random.randrange(20), "ppq"[i % 3], i % 2)
            for i in range(300)
        ]
        value(module_database, "SELECT graph_create('p')")
        for text in (
            "~id,~label,n:Int\n" + "".join(f"{i},A,{i % 3}\n" for i in range(20)),
            "~id,~from,~to,~label,w:Int\n" + "".join(f"{','.join(map(str, e))}\n" for e in ends),
        ):
            value(module_database, "SELECT graph_load('p', %s, 'csv')", text)
        column(
            module_database, "SELECT gremlin('p', $$g.V(1, 2).properties().property('since', 9)$$)"
        )
    query = f"SELECT * {{ {pattern} }}"
    for text in query, f"SELECT (COUNT(*) AS ?count) {{ {pattern} }}":
        expected = Counter(column(module_database, "SELECT sparql('p', %s)::text", text))
        with module_database.transaction():
            module_database.execute("SET LOCAL graticule.optimize = off")
            assert (
                Counter(column(module_database, "SELECT sparql('p', %s)::text", text)) == expected
            )
    assert "Triple term" not in "".join(
        column(module_database, "SELECT sparql_explain('p', %s)", query)
    )


PAIRS = "?a :p ?b . ?b :p ?c . ?c :q ?d"


@pytest.mark.parametrize(
    "query",
    [
        f"SELECT * {{ {PAIRS} }} ORDER BY DESC(?d) ?b ?a ?c",
        f"SELECT * {{ {PAIRS} . ?a :name ?n }} ORDER BY ?n ?a ?b ?c ?d LIMIT 30000",
        f"SELECT DISTINCT ?a ?c ?d {{ {PAIRS} }}",
        f"SELECT DISTINCT ?a ?d {{ {PAIRS} }} ORDER BY ?c ?b ?a ?d",
        f"SELECT ?a ?d (COUNT(*) AS ?n) (COUNT(DISTINCT ?b) AS ?m) (MAX(?c) AS ?x) {{ {PAIRS} }}"
        " GROUP BY ?a ?d",
        f"SELECT (COUNT(DISTINCT *) AS ?n) {{ {{ {PAIRS} }} UNION {{ {PAIRS} }} }}",
        f"SELECT * {{ ?a :q ?d BIND(1 AS ?one) {{ SELECT * {{ {PAIRS} }} LIMIT 999999 }} }}",
        f"SELECT * {{ {{ SELECT * {{ ?a :v 3 OPTIONAL {{ ?a :q ?e }} }} LIMIT 9999 }} BIND(1 AS ?one)"
        f" {{ SELECT * {{ {PAIRS} OPTIONAL {{ ?d :q ?e . ?e :v 1 }} }} LIMIT 999999 }} }}",
    ],
)
def test_spilling(social, query):
    arrange = list if "ORDER BY" in query else Counter
    assert arrange(rows(social, query, memory_limit="2MB")) == arrange(rows(social, query))
    with social.transaction():
        social.execute("SET LOCAL graticule.memory_limit = '2MB'")
        assert "[on disk]" in plan(social, query)
    assert value(social, "SELECT count(*) FROM pg_ls_tmpdir()") == 0


def test_construct_spills(social):
    query = f"CONSTRUCT {{ ?a ?c ?d }} {{ {PAIRS} }}"
    assert Counter(rows(social, query, memory_limit="2MB")) == Counter(rows(social, query))


def test_a_query_that_stops_early_leaves_no_file(social):
    notices = []
    social.add_notice_handler(notices.append)
    query = f"SELECT * {{ {{ SELECT * {{ {PAIRS} }} ORDER BY ?d }} }} LIMIT 2"
    assert len(rows(social, query, memory_limit="2MB")) == 2
    assert notices == [] and value(social, "SELECT count(*) FROM pg_ls_tmpdir()") == 0


LATERAL = [
    "?a a :B LATERAL { SELECT * { ?a :p ?b } ORDER BY DESC(?b) LIMIT 2 }",
    "?a :v 3 LATERAL { SELECT ?b { ?a :p ?b } ORDER BY ?b LIMIT 1 }",
    "?a :v 3 LATERAL { SELECT ?a (COUNT(*) AS ?n) { ?a :p ?b } GROUP BY ?a }",
    "?a :v ?v LATERAL { OPTIONAL { SELECT ?a ?b { ?a :q ?b } ORDER BY ?b LIMIT 1 } }",
    "?a :v ?v LATERAL { ?a :q ?b . ?b :v ?w FILTER(?w > ?v) }",
    "?a :v ?v LATERAL { BIND(?v + 1 AS ?next) FILTER(?next < 3) }",
    "?a :v 2 LATERAL { { ?a :p ?b } UNION { ?b :q ?a } LATERAL { SELECT * { ?b :p ?c } ORDER BY ?c LIMIT 1 } }",
    "?a :v 2 OPTIONAL { ?a :q ?b } LATERAL { SELECT * { ?b :v ?w } ORDER BY ?b LIMIT 2 }",
    "?a :v 2 LATERAL { SELECT DISTINCT ?a ?w { ?a :p/:v ?w } } ?a :name ?name",
    "?a a :B FILTER EXISTS { ?a :q ?b LATERAL { SELECT * { ?b :v ?w } ORDER BY ?w LIMIT 1 } FILTER(?w < 2) }",
    "LATERAL { SELECT * { ?a :v 1 } ORDER BY ?a LIMIT 3 }",
]


@pytest.mark.parametrize("pattern", LATERAL)
def test_lateral_agrees_with_oxigraph(social, pattern):
    def solutions(document):
        bindings = json.loads(document)["results"]["bindings"]
        return Counter(json.dumps(each, sort_keys=True) for each in bindings)

    store = pyoxigraph.Store()
    triples = "\n".join(column(social, "SELECT graph_export('g', 'ntriples')"))
    store.load(triples, pyoxigraph.RdfFormat.N_TRIPLES)
    query = f"{PREFIX} SELECT * {{ {pattern} }}"
    expected = solutions(store.query(query).serialize(format=pyoxigraph.QueryResultsFormat.JSON))
    assert solutions(value(social, "SELECT sparql_document('g', %s, 'json')", query)) == expected
    assert assert_as_written(social, f"SELECT * {{ {pattern} }}")


def test_lateral_runs_for_each_solution(social):
    query = "SELECT DISTINCT ?id { ?a :v 1; :p [] LATERAL { SELECT (STRUUID() AS ?id) {} } }"
    assert len(rows(social, query)) == len(rows(social, "SELECT ?a { ?a :v 1; :p [] }"))


def test_kept_copies_follow_the_dataset_and_every_change(database):
    load(database, "g", [f":n{i} :p :n{i * 7 % 2500}; :q {i % 9} ." for i in range(2500)])
    update = "SELECT sparql_update('g', %s)"
    value(database, update, PREFIX + "INSERT DATA { GRAPH :h { :n1 :p :n2 . :n2 :q 100 } }")
    total = "SELECT (SUM(?v) AS ?sum) %s { ?a :p ?b . ?b :q ?v }"
    seen = set()
    for change in ("INSERT DATA {}", "DELETE WHERE { ?a :q 3 }", "INSERT DATA { :n1 :p :n8 }"):
        value(database, update, PREFIX + change)
        for source, graphs in [("", "default")] * 3 + [("FROM :h", "default"), ("", "union")]:
            settings = {"default_graph": graphs} if graphs == "union" else {}
            expected = rows(database, total % source, optimize="off", **settings)
            assert rows(database, total % source, **settings) == expected
            seen.add(expected[0])
    assert len(seen) == 7


def test_kept_copies_hold_nothing_that_a_call_made_up(database):
    """SPARQL sees a property graph's types and lists as terms that last for one call."""
    value(database, "SELECT graph_create('g')")
    create = "UNWIND range(1, 2500) AS i CREATE (:A {v: [i % 5]})-[:to]->(:B {v: [i % 3]})"
    column(database, "SELECT cypher('g', %s)", create)
    pattern = "?a a ?t; :v ?v; :to ?b . ?b :v ?w; a :B"
    for noise in range(4):
        made_up = " ".join(f"BIND(<urn:other:{i}> AS ?x{i})" for i in range(noise))
        query = f"SELECT ?t ?v ?w (COUNT(*) AS ?n) {{ {made_up} {pattern} }} GROUP BY ?t ?v ?w"
        answers = []
        for optimize in ("off", "on"):
            database.execute(f"SET graticule.optimize = {optimize}")
            answers.append(sorted(column(database, "SELECT sparql('g', %s)::text", query)))
        assert answers[0] == answers[1] and len(answers[0]) == 15
