"""The pieces that random traversals are made of; traversals.py explains the notation.

Kinds: vertex, edge, property, number (all of one type), string, list (sorted), map, path, any.
"""

from typing import NamedTuple


class Rule(NamedTuple):
    takes: str
    text: str
    gives: str = "="
    weight: float = 1
    outermost: bool = False


ELEMENT = "vertex edge"
SORTABLE = "vertex edge number string"

SOURCES = [""] * 20 + [
    ".withStrategies(ProductiveByStrategy)",
    ".withStrategies(new SubgraphStrategy(vertices: __.has('age', <numeric>)))",
    ".withStrategies(new SubgraphStrategy(edges: __.hasLabel(<elabel>, <elabel>)))",
    ".withStrategies(new PartitionStrategy(partitionKey: 'word', readPartitions: [<word>, 'bee']))",
]

STARTS = [
    Rule("*", "V()", "vertex", 10),
    Rule("*", "V(<id>)", "vertex"),
    Rule("*", "V(<id>, <id>, <id>)", "vertex"),
    Rule("*", "E()", "edge", 3),
    Rule("*", "inject(<int>, <int>, <int>)", "number", 0.3),
    # No null, which TinkerGraph's select(mixed) takes for a missing label. WHOLE has nulls.
    Rule("*", "inject(<value>, <value>, false)", "any", 0.3),
    Rule("*", "union(V(<id>), V().has('age', <numeric>))", "vertex", 0.5),
]

READS = [
    Rule("vertex", "<way>(<elabels>)", "vertex", 12),
    Rule("vertex", "<way>E(<elabels>)", "edge", 5),
    Rule("vertex", "<way>E(<elabels>).otherV()", "vertex"),
    Rule("vertex", "<way>E(<elabels>).has('weight', <numeric>).otherV()", "vertex"),
    Rule("edge", "<way>V()", "vertex", 10),
    Rule(ELEMENT, "has(<key>)"),
    Rule(ELEMENT, "hasNot(<key>)"),
    Rule(ELEMENT, "has('age', <numeric>)", weight=2),
    Rule(ELEMENT, "has('age', <number>)"),
    Rule(ELEMENT, "has(<key>, <general>)", weight=2),
    Rule(ELEMENT, "hasLabel(<labels>)", weight=2),
    Rule("vertex", "has('score', <numeric>)"),
    Rule("vertex", "has('word', <textual>)"),
    Rule("vertex", "has('mixed', <value>)"),
    Rule("vertex", "has(<vlabel>, 'name', <name>)", weight=0.5),
    Rule("vertex", "hasId(<ids>)", weight=0.5),
    Rule("vertex", "hasId(gt(<id>))", weight=0.5),
    Rule("vertex", "where(<way>(<elabels>).count().is(<counted>))"),
    Rule("vertex", "not(<way>E(<elabels>).count().is(<counted>))", weight=0.5),
    Rule("vertex", "local(<way>(<elabels>).count())", "number"),
    Rule("vertex", "map(<way>(<elabels>).dedup().count())", "number"),
    Rule("vertex", "local(<way>().order().by('name', <order>).limit(<some>))"),
    Rule("vertex", "values('name')", "string", 2),
    Rule("vertex", "values('word')", "string", 2),
    Rule("vertex", "values('score')", "number"),
    Rule("edge", "values('weight')", "number", 2),
    Rule(ELEMENT, "values('age')", "number", 2),
    Rule(ELEMENT, "values(<keys>)", "any"),
    Rule(ELEMENT, "id()", "number", 0.5),
    Rule(ELEMENT, "label()", "string"),
    Rule(ELEMENT, "properties(<keys>)", "property"),
    Rule(ELEMENT, "valueMap(<keys>)", "map", 0.5),
    Rule(ELEMENT, "valueMap(true).by(unfold())", "map", 0.3),
    Rule(ELEMENT, "elementMap(<keys>)", "map", 0.5),
    Rule(ELEMENT, "project('x', 'y').by(<key>).by(T.label)", "map"),
    Rule("property", "key()", "string", 4),
    Rule("property", "value()", "any", 4),
    Rule("property", "hasKey(<key>, <key>)", weight=3),
    Rule("property", "hasValue(<general>)", weight=3),
    Rule("property", "element().label()", "string", 2),
    Rule("number", "is(<numeric>)", weight=6),
    Rule("number", "math('_ * 2 - <int>')", weight=2),
    Rule("number", "asNumber(GType.LONG)"),
    Rule("number vertex edge", "asString()", "string", 0.5),
    Rule("string", "is(<textual>)", weight=5),
    Rule("string", "length()", "number", 2),
    Rule("string", "toUpper()"),
    Rule("string", "toLower()"),
    Rule("string", "trim()"),
    Rule("string", "reverse()"),
    Rule("string", "concat(<word>)"),
    Rule("string", "replace(<part>, <word>)"),
    Rule("string", "substring(<few>, <int>)"),
    Rule("string", "split(<part>).order(local)", "list"),
    Rule("any", "is(<general>)", weight=5),
    Rule("list map path", "count(local)", "number", 4),
    Rule("list path", "unfold()", "any", 3),
    Rule("list path", "limit(local, <few>)", "any"),
    Rule("list path", "tail(local, <few>)", "any"),
    Rule("list path", "range(local, <few>, <some>0)", "any"),
    Rule("list", "dedup(local).count(local)", "number"),
    Rule("list", "reverse()"),
    Rule("list", "index()", "any"),
    Rule("list", "any(<general>)"),
    Rule("list", "all(<general>)"),
    Rule("list", "none(<general>)"),
    Rule("list", "combine([<value>])"),
    Rule("list", "intersect([<value>, <value>, <word>])", "any"),
    Rule("list", "difference([<value>, <word>])", "any"),
    Rule("map", "unfold().select(keys)", "any", 2),
    Rule("map", "select('x')", "any"),
    Rule("*", "filter(<?>)"),
    Rule("*", "where(<?>)"),
    Rule("*", "not(<?>)"),
    Rule("*", "and(<?>, <?>)", weight=0.5),
    Rule("*", "or(<?>, <?>)"),
    Rule("*", "union(<=>, <=>)"),
    Rule("*", "coalesce(<=>, <=>)"),
    Rule("*", "optional(<=>)"),
    Rule("*", "choose(<?>, <=>, <=>)"),
    Rule("*", "choose(<?>, <=>)", weight=0.5),
    Rule("*", "flatMap(<=>)", weight=0.5),
    Rule("*", "local(<=>)", weight=0.5),
    Rule("*", "identity()", weight=0.2),
    Rule("*", "barrier()", weight=0.3),
    Rule("*", "constant(<word>)", "string", 0.2),
    Rule(ELEMENT, "choose(label()).option(<vlabel>, <=>).option(<elabel>, <=>)", weight=0.5),
    Rule(ELEMENT, "choose(values('age')).option(lt(3), <=>).option(Pick.none, <=>)", weight=0.5),
    Rule(ELEMENT, "map(<:number>.sum())", "number", 0.5),
    Rule(ELEMENT, "map(<:string>.order().fold())", "list", 0.5),
    Rule(ELEMENT, "project('x', 'y').by(<?>.count()).by(<:number>.max())", "map", 0.5),
    Rule("vertex", "repeat(<way>(<elabels>)).times(<few>)"),
    Rule("vertex", "repeat(<way>(<elabels>)).emit().times(<some>)"),
    # identity() keeps a leading modulator from joining a repeat() before it.
    Rule("vertex", "identity().emit(<?>).repeat(<way>(<elabels>)).times(2)"),
    Rule("vertex", "identity().times(<few>).repeat(<way>().filter(<?>)).emit()", weight=0.5),
    Rule("vertex", "repeat(<way>(<elabels>)).until(or(loops().is(2), <?>))"),
    Rule("vertex", "identity().until(or(loops().is(2), <?>)).repeat(<way>(<elabels>))", weight=0.5),
    Rule("vertex", "V().has('age', <numeric>)", weight=0.3),
    Rule("vertex", "filter(has('age', <numeric>).or().has('word', <textual>))", "=", 0.3, True),
    Rule("vertex", "to(<direction>, <elabel>)", weight=0.3),
    Rule("edge", "toV(<direction>)", "vertex"),
    Rule(ELEMENT, "propertyMap(<keys>)", "map", 0.3),
    Rule(ELEMENT, "has(T.label, <textual>)", weight=0.3),
    Rule(ELEMENT, "where(values(<key>).is(<general>))"),
    Rule(ELEMENT, "format('%{age} and %{_}').by(label())", "string", 0.3),
    Rule(ELEMENT, "math('_ / 2').by('age')", "number", 0.3),
    Rule(ELEMENT, "branch(label()).option(<vlabel>, <=>).option(Pick.any, <=>)", weight=0.3),
    Rule(ELEMENT, "choose(values('age')).option(<int>, <=>).option(Pick.unproductive, <=>)"),
    Rule(ELEMENT, "local(union(<?>.count(), <?>.count()).sum())", "number", 0.5),
    Rule("vertex", "local(<way>().groupCount().by(<key>))", "map", 0.5),
    Rule("vertex", "map(<way>E().values('weight').order().fold()).<reduce>(local)", "number"),
    Rule("vertex", "repeat(<=>).times(2)"),
    Rule("vertex", "repeat(<way>(<elabels>).filter(<?>)).emit(loops().is(<few>)).times(2)"),
    Rule("vertex", "repeat('r', out().repeat(in()).times(1)).until(loops('r').is(2))", weight=0.3),
    Rule(SORTABLE, "aggregate(<fresh>).<=>.where(without(<fresh>))", "=", 1, True),
    Rule(SORTABLE, "aggregate(<fresh>).<=>.where(within(<fresh>))", "=", 0.5, True),
]

# These look at where a traverser has been.
HISTORY = [
    Rule("*", "path()", "path", 1.5, True),
    Rule("*", "path().by(constant(<int>)).by()", "path", 0.3, True),
    Rule("*", "select(mixed, <label>)", "any", 0.5),
    Rule(ELEMENT, "select(<same>).by(<key>)", "any"),
    Rule(ELEMENT, "where(<same>, lte(<same>)).by('age').by(T.id)"),
    Rule("vertex", "where(__.not(__.as(<same>).<way>().hasLabel(<vlabel>)))", "=", 1, True),
    Rule(ELEMENT, "simplePath()", "=", 1, True),
    Rule(ELEMENT, "cyclicPath()", "=", 0.5, True),
    Rule("vertex", "repeat(out(<elabels>).simplePath()).emit()", "=", 1, True),
    Rule("vertex", "repeat(out().simplePath()).until(has('name', <name>))", "=", 1, True),
    Rule("*", "select(<same>)", weight=3),
    Rule("*", "select(<pop>, <label>)", "any", 2),
    Rule("*", "select(all, <label>)", "any"),
    Rule("*", "select(<label>, <label>)", "map", 2),
    Rule(SORTABLE, "where(neq(<same>))", weight=3),
    Rule(SORTABLE, "where(eq(<same>))"),
    Rule(ELEMENT, "where(gt(<same>)).by('age')", weight=2),
    Rule("vertex", "where(__.<way>().as(<same>))", "=", 2, True),
    Rule("*", "path().from(<label>)", "path", 1, True),
]

# After these, which of several traversers lives on is a matter of order.
FORGETTING = [
    Rule("*", "count()", "number", 2),
    Rule("vertex edge number string list", "dedup()", weight=2),
    Rule(SORTABLE, "order().by(<order>).limit(<few>)"),
    Rule(SORTABLE, "order().by(<order>).range(<few>, <some>0)", weight=0.5),
    Rule(SORTABLE, "order().tail(<some>)", weight=0.5),
    Rule(SORTABLE, "order().by(<order>).fold()", "list"),
    Rule(ELEMENT, "order().by('age', <order>).by(T.id).limit(<some>)"),
    Rule("vertex", "order().by(<way>E().count(), <order>).by('name').limit(<some>).fold()", "list"),
    Rule("vertex", "order().by('mixed', <order>).by('name').values('name').fold()", "list"),
    Rule("*", "limit(<few>).count()", "number", 0.5),
    Rule("*", "skip(<few>).count()", "number", 0.3),
    Rule(ELEMENT, "dedup().by(<key>).count()", "number", 0.5),
    Rule("number", "sum()", weight=2),
    Rule("number", "mean()"),
    Rule("map", "select(values).unfold()", "any", 2),
    Rule("number", "fold(<number>, max)"),
    Rule("vertex", "repeat(<way>(<elabels>).dedup()).emit()", "=", 1, True),
    Rule("vertex", "repeat(<way>().order().by(T.id).limit(<some>)).times(2)", "=", 0.5, True),
    Rule("vertex", "as(\"x\").<way>().as(\"y\").dedup('x', 'y').count()", "number", 0.5, True),
    Rule(ELEMENT, "union(<=>.count(), count())", "number", 0.5, True),
    Rule(
        ELEMENT,
        "groupCount().by(T.label).order(local).by(values, <order>).by(keys).limit(local, 1)",
        "map",
    ),
    Rule(
        ELEMENT, "group(<fresh>).by(<key>).by(values(<key>).count()).cap(<fresh>)", "map", 0.5, True
    ),
    Rule("number string", "min()"),
    Rule("number string", "max()"),
    Rule("vertex edge number string any", "groupCount()", "map"),
    Rule(ELEMENT, "groupCount().by(<key>)", "map"),
    Rule(ELEMENT, "groupCount().by(<?>.count())", "map", 0.5),
    Rule(ELEMENT, "group().by(T.label).by(values('age').sum())", "map", 0.5),
    Rule(ELEMENT, "group().by(<key>).by(count())", "map", 0.5),
    Rule(ELEMENT, "group().by(T.label).by(id().order().fold())", "map", 0.5),
    Rule(ELEMENT, "groupCount(<fresh>).by(T.label).<=>.cap(<fresh>)", "map", 0.5, True),
    Rule(SORTABLE, "aggregate(<fresh>).cap(<fresh>).unfold()", "=", 0.5, True),
    Rule(
        "vertex",
        "match(__.as('m').<way>(<elabels>).as('n'), __.as('n').<way>().as('o'),"
        " __.as('m').has(<key>), __.where('m', neq('o'))).select('m', 'o').by('name')",
        "map",
        0.5,
        True,
    ),
]

# These need the whole path to consist of elements, or a sack, so they stand alone.
WHOLE = [
    Rule("*", "V().<way>(<elabels>).<way>().tree().by(<key>)"),
    Rule("*", "V().<way>E(<elabels>).otherV().path().by(<key>).by(T.label)"),
    Rule("*", "V().<way>().<way>().simplePath().by(T.label).path()"),
    Rule(
        "*",
        "withSack(<wide>).V().sack(<operator>).by('age').<way>E().sack(sum).by('weight').sack()",
    ),
    Rule("*", "withSack(1, sum).V().<way>().barrier().<way>().barrier().sack()"),
    Rule("*", "withSideEffect('x', <wide>, sum).V().<way>().aggregate('x').by('age').cap('x')"),
    Rule("*", "withSack(<wide>).inject(<wide>).sack(<operator>).sack()", weight=4),
    Rule("*", "inject(<wide>, <wide>, <wide>).<reduce>()", weight=3),
    Rule("*", "inject([<wide>, <wide>, null]).<reduce>(local)"),
    Rule("*", "inject(<literal>, <literal>, <literal>).is(<literally>)", weight=6),
    Rule(
        "*",
        "inject(0).constant([<literal>, <literal>, <literal>]).unfold().order().by(<order>).fold()",
        weight=4,
    ),
    Rule("*", "inject(<literal>, <literal>, <literal>).dedup()"),
    Rule("*", "inject(<literal>, <literal>).is(typeOf(GType.<type>))"),
    Rule("*", "inject(0).constant(<literal>).<scalar>", weight=20),
]

# A write is given each object once, and only after all reading is done.
EACH = "dedup().fold().unfold()."
WRITES = [
    Rule("vertex edge property", EACH + "sideEffect(drop())", weight=2),
    Rule(ELEMENT, EACH + "sideEffect(properties(<keys>).drop())"),
    Rule(ELEMENT, EACH + "property(<key>, <value>)", weight=2),
    Rule(ELEMENT, EACH + "property(<key>, null)"),
    Rule(ELEMENT, EACH + "property('copy', label()).property(['age': <int>, 'word': <word>])"),
    Rule("vertex", EACH + "property(list, <key>, <value>)"),
    Rule("vertex", EACH + "property(set, 'age', <int>, 'since', <int>)"),
    Rule("vertex", EACH + "property(single, 'degree', bothE().count())"),
    Rule("vertex", EACH + "addE(<elabel>).to(__.V(<id>)).property('weight', <number>)"),
    Rule("vertex", EACH + "addE(<elabel>).from(__.V().has('name', <name>))"),
    Rule("vertex", EACH + 'as("from").addV(<vlabel>).addE(<elabel>).from("from")'),
    Rule("*", "count().addV(<vlabel>).property(<key>, <value>).property(<key>, <value>)"),
    Rule("*", "count().addV().property(T.id, <id>).property(single, <key>, <value>)", weight=0.5),
    Rule("*", "count().mergeV([(T.label): <vlabel>, 'age': <number>])"),
    Rule("*", "count().mergeV([(T.id): <id>]).option(onMatch, [<key>: <value>])"),
    Rule(
        "*",
        "count().mergeV([<key>: <value>]).option(onCreate, [(T.label): <vlabel>, 'new': true])"
        ".option(onMatch, ['age': Cardinality.list(<int>), 'seen': <word>])",
    ),
    Rule("*", "count().mergeE([(T.label): <elabel>, (OUT): <id>, (IN): <id>])"),
    Rule("*", "count().mergeE(['age': <int>]).option(onMatch, ['weight': <number>])"),
    Rule(
        "vertex",
        EACH + "mergeE([(T.label): <elabel>, (OUT): Merge.outV, (IN): 1])"
        ".option(Merge.outV, __.identity()).option(onCreate, ['age': <int>])",
    ),
]
