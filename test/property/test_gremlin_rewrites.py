"""With graticule.optimize on, a traversal gives what it gives as written.

The graph is large enough for the paths that start only after many probes: unpacked routes, sets of
the elements that pass a has(), gathering by array, and answers from one key's values.
"""

import json
from random import Random

import pytest

from support.database import column

VERTICES = 3000
EDGES = 12000

UNORDERED = [
    "g.V().out().out().count()",
    "g.V().both('a').both('a', 'b').values('age').sum()",
    "g.V().out().in().has('age', lt(30)).groupCount().by('city')",
    "g.V().out().out().hasLabel('shop').dedup().id()",
    "g.V().hasLabel('person').outE().values('weight').sum()",
    "g.V().inE('b').has('weight', between(10, 20)).outV().id()",
    "g.V().bothE().otherV().groupCount().by(label)",
    "g.V().has('age', gte(70)).id()",
    "g.V().has('age', within(20, 21L, 22.0d, 23.5d)).has('city', neq('c1')).id()",
    "g.V().has('tag', gt(3)).count()",
    "g.V().has('tag').values('tag')",
    "g.V().where(values('city').is('c3')).not(out('b')).id()",
    "g.V().hasLabel('shop').values('age').max()",
    "g.V().values('city').dedup().count()",
    "g.V().groupCount().by('city')",
    "g.V().hasLabel('person').groupCount().by('age')",
    "g.V().group().by('city').by(inE().count())",
    "g.V().groupCount().by(out().count())",
    "g.E().hasLabel('a').values('weight').sum()",
    "g.E().has('weight', gt(95)).inV().id()",
    "g.E().has('weight', lt(50)).count()",
    "g.E().groupCount().by('weight')",
    "g.V().outE().values('weight').sum()",
    "g.V().inE('a').has('weight', gt(50)).groupCount().by('weight')",
    "g.inject(7, 8L, '9', 10.0d, 'v49', 'none').as('x').V().where(eq('x')).by(id).by().id()",
    "g.inject([n: 3050], [n: 3051L]).as('x').E().where(eq('x')).by(id).by('n').inV().id()",
    "g.inject([n: 30], [n: 31]).as('x').V().where(eq('x')).by('age').by(select('n')).id()",
    "g.V(5, 6).repeat(both().order().by(id).simplePath().limit(3)).emit().times(40).path().by(id)",
    "g.V(5, 6).repeat(out().order().by(id).limit(2)).emit().times(40).cyclicPath().path().by(id)",
    "g.V().as('x').out().out().out().where(eq('x')).count()",
    "g.V().as('x').both('a').where(out('b').as('x')).select('x').id()",
    "g.V().hasLabel('shop').repeat(out()).times(3).count()",
    "g.V().hasLabel('shop').repeat(out('a')).emit().times(3).count()",
    "g.V(5).repeat(out().simplePath()).until(has('city', 'c2').or().loops().is(3)).path().by(id)",
]

ORDERED = [
    "g.V().order().by('age', desc).by(id).limit(7).id()",
    "g.V().hasLabel('shop').order().by('age').limit(7).id()",
    "g.V().has('city', 'c4').order().by('score', desc).by('age').range(2, 5).id()",
    "g.V().order().by('score').project('id').by(id).limit(3)",
    "g.E().order().by('weight', desc).by(id).limit(5).inV().id()",
    "g.V().order().by(both().count(), desc).by('age').limit(5).id()",
    "g.V(5).repeat(out().simplePath()).until(hasId(77)).limit(1).path().by(id)",
    "g.V(5, 77).until(hasId(77)).repeat(out().simplePath()).limit(1).path().by(id)",
    "g.V(5).until(has('age', gt(0))).repeat(out().simplePath()).path().by(id)",
    "g.V(5).until(has('age', 33)).repeat(both().simplePath()).limit(3).path().by(id)",
    "g.V(5).repeat(both().simplePath()).emit(has('age', 33)).limit(3).path().by(id)",
    "g.V(5).emit(hasLabel('person')).repeat(both().simplePath()).limit(3).path().by(id)",
    "g.V(5, 6).repeat(both('a').simplePath()).until(has('age', 33)).path().by(id).limit(4)",
    "g.V(5).repeat(outE('a').has('weight', gt(20)).inV()).until(has('city', 'c7'))"
    ".path().by(id).limit(3)",
]


def vertex_id(number):
    return f"v{number}" if number % 50 == 49 else str(number)


def skewed(random):
    return vertex_id(int(VERTICES * random.random() ** 2))


@pytest.fixture(scope="module", params=["packed", "changed"])
def graph(request, module_database):
    random = Random(7)
    vertices = ["~id,~label,age:Int,city:String,score:Double"] + [
        f"{vertex_id(n)},{'shop' if n % 7 == 0 else 'person'},"
        f"{random.randint(18, 80) if n % 11 else ''},c{random.randrange(12)},{random.random()}"
        for n in range(VERTICES)
    ]
    edges = ["~id,~from,~to,~label,weight:Int"] + [
        f"{VERTICES + n},{skewed(random)},{vertex_id(random.randrange(VERTICES))},"
        f"{random.choice('aab')},{random.randint(1, 100)}"
        for n in range(EDGES)
    ]
    name = request.param
    module_database.execute("SELECT graph_create(%s)", [name])
    for lines in (vertices, edges):
        module_database.execute("SELECT graph_load(%s, %s::text, 'csv')", [name, "\n".join(lines)])
    run(module_database, name, "g.V().limit(400).property(list, 'tag', 5).property(list, 'tag', 4)")
    module_database.execute("SELECT graph_pack(%s)", [name])
    if name == "changed":
        run(
            module_database,
            name,
            """g.V(100..110).drop(); g.E(3000..3040).drop();
               g.V(200..210).property('age', 80L); g.V(300).property('age', 80.5d);
               g.V(301).property('score', 1e300d); g.V(302).property('score', 'none');
               g.addV('shop').property('age', 3).as('new').V(1, 2, 3).addE('a').to('new')""",
        )
    return name


def run(connection, graph, traversal, optimize="on"):
    connection.execute(f"SET graticule.optimize = {optimize}")
    return column(connection, "SELECT gremlin(%s, %s)", graph, traversal)


@pytest.mark.parametrize("traversal", UNORDERED + ORDERED)
def test_rewrites_keep_the_result(module_database, graph, traversal):
    fast, plain = (
        [json.dumps(row) for row in run(module_database, graph, traversal, optimize)]
        for optimize in ("on", "off")
    )
    assert plain not in ([], ["0"])
    assert fast == plain if traversal in ORDERED else sorted(fast) == sorted(plain)
