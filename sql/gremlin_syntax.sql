-- Gremlin's text: literals, parameters, statements, and what is said of mistakes.
SET search_path = public, graticule;
\pset format unaligned
\pset tuples_only on
SELECT graph_create('town');
CREATE FUNCTION pg_temp.g(query text, params jsonb DEFAULT '{}') RETURNS jsonb LANGUAGE sql
    RETURN (SELECT jsonb_agg(result) FROM gremlin('town', query, params) AS result);

-- Literals.
SELECT gremlin_graphson('town', $$ g.inject(1b, 1s, 1, 1L, 1n, 1f, 1.0, 1.50m, 3_000_000_000) $$);
SELECT pg_temp.g($$ g.inject([0x1F, -017, 1e2, .5, -Infinity, NaN, 99999999999999999999]) $$);
SELECT pg_temp.g($$ g.inject('it\'s', "\u00e9\t\101", '\ud83d\ude00') // a comment $$);
SELECT pg_temp.g($$ g.inject([a: 1, 'b c': {2, 2}, (T.id): 3..1, 4: 'xa'..'xc'], [:], []) $$);
SELECT pg_temp.g($$ g.inject(1L..3L, 2..1L, 9223372036854775806..9223372036854775807) $$);
SELECT pg_temp.g($$ g.inject(-9223372036854775808..9223372036854775807) $$);
SELECT pg_temp.g($$ g.withSideEffect('s', [] as Set).inject(1, 1, 2).aggregate('s').cap('s') $$);
SELECT pg_temp.g($$ g.inject([1, 1] as Set, [1, 1] as List, 1..2 as Set) $$);
SELECT pg_temp.g($$ g.inject([] as Map) $$);
SELECT pg_temp.g($$ g.inject(0x10m, VertexProperty.Cardinality.set, SackFunctions.Barrier.normSack) $$);

-- Parameters are values, never text, and may have the name of a token, which never stands in.
SELECT pg_temp.g($$ g.inject(x).is(within(xs)) $$, '{"x": "g.V()", "xs": ["g.V()", 2]}');
SELECT pg_temp.g($$ g.inject([k: id], [[id]]) $$, '{"id": 7}');
SELECT pg_temp.g($$ g.inject([k: id], [[id]]) $$);
SELECT pg_temp.g($$ g.inject(1, 2, 3).limit(n) $$, jsonb_build_object('n', n))
FROM generate_series(1, 2) AS n;

-- Statements and terminal methods.
SELECT pg_temp.g($$ g.addV('a').iterate(); g.addV('b'); g.V().label() $$);
SELECT pg_temp.g('g.inject(3, 4, 3).' || method)
FROM unnest('{next(),next(2),tryNext(),hasNext(),toList(),toSet(),iterate(),toList().toString()}'::text[])
    AS method;
SELECT pg_temp.g($$ g.inject(g.V().count().next(), g.V().label().toList()) $$);
SELECT gremlin('town', $$ g.V().hasLabel('c').next() $$);

-- Mistakes in the text.
SELECT gremlin('town', E'g.V()\n  .has("x").outt()');
SELECT gremlin('town', $$ g.V().has('age', P.gtt(3)) $$);
SELECT gremlin('town', $$ g.V().order().by(Order.dsc) $$);
SELECT gremlin('town', $$ g.withStrategies(ReadonlyStrategy).V() $$);
SELECT gremlin('town', $$ g.V().limit('ten') $$);
SELECT gremlin('town', $$ g.V().out().by('name') $$);
SELECT gremlin('town', $$ g.out() $$);
SELECT gremlin('town', $$ g.V().where(g.V()) $$);
SELECT gremlin('town', $$ g.V().has('é', 'x) $$);
SELECT gremlin('town', $$ g.V().out( $$);
SELECT gremlin('town', $$ g.V().as('a').addE('x').to('a').to('b') $$);
SELECT gremlin('town', $$ g.V().fold().dedup(local).by('name') $$);
SELECT gremlin('town', $$ g.inject(300b) $$);
SELECT gremlin('town', '');
\echo :LAST_ERROR_SQLSTATE

-- Other mistakes.
SELECT gremlin('town', $$ g.V(orign) $$, '{"origin": 1}');
SELECT gremlin('town', $$ g.V().limit(n) $$, '{"n": "ten"}');
SELECT gremlin('town', $$ g.V() $$, '[]');
\echo :LAST_ERROR_SQLSTATE
SELECT gremlin('town', $$ g.inject(1).out() $$);
\echo :LAST_ERROR_SQLSTATE
SELECT gremlin('town', $$ g.tx().commit() $$);
\echo :LAST_ERROR_SQLSTATE
SELECT gremlin('town', 'g.inject(' || repeat('[', 300) || repeat(']', 300) || ')');
\echo :LAST_ERROR_SQLSTATE

-- Lambdas are valid Gremlin, which is not supported. A set may still hold a parameter named it.
SELECT gremlin('town', $$ g.V().map{ it.get() } $$);
\set VERBOSITY sqlstate
SELECT gremlin('town', $$ g.V().filter({ it }) $$);
SELECT gremlin('town', $$ g.V().filter(t -> true) $$);
SELECT gremlin('town', $$ g.V().map(Traverser::get) $$);
SELECT gremlin('town', $$ g.V().fold(0) { a, b } $$);
SELECT gremlin('town', $$ g.V().map(Lambda.function('x')) $$);
SELECT pg_temp.g($$ g.inject([a: {it}]) $$, '{"it": 1}');

SELECT graph_drop('town');
