-- Gremlin's values: their types, arithmetic, comparison, and the forms they are returned in.
SET search_path = public, graticule;
\pset format unaligned
\pset tuples_only on
SELECT graph_create('kinds');

-- Every kind of value is stored and comes back with its type.
CREATE TEMP TABLE literals (literal text);
INSERT INTO literals VALUES
    ('true'), ('-128b'), ('7s'), ('7'), ('7L'), ('9223372036854775807L'), ('7n'),
    ('123456789012345678901234567890n'), ('0.1f'), ('0.1d'), ('1e40d'), ('-0.0d'), ('NaN'),
    ('-Infinity'), ('1.50m'), ('0.00000012m'), ('"naïve \"q\"\n"'),
    ('UUID("b46d37e9-755c-477e-9ab6-44aabea51d50")'), ('datetime("2024-02-29T23:59:00.5-03:30")'),
    ('[1, "a", [null]]'), ('{2, 1}'), ('[(T.id): 1, 2: Direction.OUT]'),
    ('geometry("SRID=4326;POINT(0.1 2)")');
SELECT gremlin_graphson('kinds', format('g.addV().property("v", %s).values("v")', literal))
FROM literals;
SELECT gremlin('kinds', format('g.inject(0).constant(%s)', literal)) FROM literals;
SELECT gremlin('kinds', 'g.V().values("v").order().asString()');

-- GraphSON that was returned is read back as a parameter, and finds the same value.
SELECT count(*), count(*) FILTER (WHERE again::jsonb = typed::jsonb)
FROM gremlin_graphson('kinds', 'g.V().values("v")') AS typed,
    gremlin_graphson('kinds', 'g.inject(0).constant(x)', jsonb_build_object('x', typed)) AS again;

-- Plain parameters take the narrowest of Integer, Long and Double.
SELECT gremlin_graphson('kinds', 'g.inject(a, b, c)', '{"a": 1, "b": 3000000000, "c": 1.0}');
SELECT gremlin('kinds', 'g.inject(x)', '{"x": {"@type": "g:Int32", "@value": 3000000000}}');
SELECT gremlin('kinds', 'g.inject(x)', '{"x": {"@type": "g:Lambda", "@value": {}}}');

-- Numbers are equal across types, also through the index, but distinct in a set.
SELECT gremlin('kinds', 'g.V().has("v", 7.0d).count()');
SELECT gremlin('kinds', 'g.V().has("v", between(0, 2)).values("v").order().asString()');
SELECT gremlin('kinds', 'g.V().has("v", gt(1e18d)).values("v").order().asString()');
SELECT gremlin('kinds', 'g.V().has("v", NaN).count()');
SELECT gremlin('kinds', 'g.V().has("v", {1L, 2.0d}).count()');
SELECT gremlin('kinds', 'g.V().has("v", datetime("2024-03-01T03:29:00.5Z")).count()');
SELECT gremlin('kinds', 'g.inject(1, 1L, 1.0d, 1, NaN, NaN).dedup().count()');

-- Arithmetic widens where it would overflow, up to a Long.
SELECT gremlin_graphson('kinds', 'g.inject(127b, 1b).sum()');
SELECT gremlin_graphson('kinds', 'g.inject(2147483647, 1).sum()');
SELECT gremlin_graphson('kinds', 'g.inject(3e38f, 3e38f).sum()');
SELECT gremlin_graphson('kinds', 'g.inject(1.10m, 2).sum()');
SELECT gremlin_graphson('kinds', 'g.inject(1n, 1n, 2n).mean()');
SELECT gremlin_graphson('kinds', 'g.inject(1.00m, 2m).mean()');
SELECT gremlin('kinds', 'g.inject(9223372036854775807L, 1).sum()');
SELECT gremlin('kinds', 'g.inject(1, "a").max()');

-- Records: by key, exactly or else ignoring case, and converted to the column's type.
SELECT * FROM gremlin_rows('kinds', $$
    g.inject([Name: 'x', n: [3], r: 2.0d, tags: ['a', null], at: datetime('2020-01-02T03:04Z'),
              where: geometry('POINT(1 2)'), doc: [k: [1]]])
$$) AS t(name varchar(3), n smallint, r integer, tags text[], at date, "where" text, doc jsonb,
         absent text);
SELECT * FROM gremlin_rows('kinds', 'g.inject("a", "b", "a").groupCount().unfold()')
    AS t(letter text, n integer);
SELECT ST_AsEWKT(g) FROM gremlin_rows('kinds', 'g.V().values("v").is(typeOf("Geometry"))')
    AS t(g geometry(Point, 4326));
SELECT * FROM gremlin_rows('kinds', 'g.inject(1.5d)') AS t(n integer);
SELECT * FROM gremlin_rows('kinds', 'g.inject([n: [1, 2]])') AS t(n integer);
SELECT * FROM gremlin_rows('kinds', 'g.inject([n: [1, null]])') AS t(n int2vector);
SELECT * FROM gremlin_rows('kinds', 'g.inject(1)') AS t(a integer, b integer);

-- Text is counted in characters, and cased by Unicode's rules.
SELECT gremlin('kinds', $$g.inject('straße ΟΔΟΣ 😀').union(length(), toUpper(), toLower(), reverse(),
                                                          substring(-6, -2), split(null))$$);
SELECT gremlin('kinds', $$g.inject('0x1F', '017', '5L', '1.5', '0.1234567890123', '1e400')
                           .asNumber().asString().substring(0, 16)$$);
SELECT gremlin('kinds', $$g.inject(2).math('-_ ^ 2 + sqrt(16) * 3 % 5')$$);
SELECT gremlin('kinds', $$g.inject(2).math('_ +* 2')$$);
SELECT gremlin('kinds', $$g.inject('a').is(regex('(a'))$$);

SELECT gremlin('kinds', $$g.inject('été', 'ete').is(regex('(*NO_JIT)^é.é$'))$$);

-- A pattern that backtracks without end is stopped.
\set VERBOSITY sqlstate
SELECT gremlin('kinds', $$g.inject(x).is(regex('^(a|aa)+$'))$$,
               jsonb_build_object('x', repeat('a', 100) || 'b'));

SELECT graph_drop('kinds');
