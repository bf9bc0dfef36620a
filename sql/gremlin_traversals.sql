-- Gremlin's structural steps, on three friends and a shop.
SET search_path = public, graticule;
\pset format unaligned
\pset tuples_only on
SELECT graph_create('town');
CREATE FUNCTION pg_temp.g(query text, params jsonb DEFAULT '{}') RETURNS jsonb LANGUAGE sql
    RETURN (SELECT jsonb_agg(result) FROM gremlin('town', query, params) AS result);
SELECT pg_temp.g($$
    g.addV('person').property(id, 1).property('name', 'ann').property('age', 30).as('ann').
      addV('person').property(id, 2).property('name', 'bob').property('age', 25).as('bob').
      addV('person').property(id, 3).property('name', 'cy').property('age', 41).as('cy').
      addV('shop').property(id, 4).property('name', 'deli').as('deli').
      addE('knows').from('ann').to('bob').property('since', 2010).
      addE('knows').from('bob').to('cy').property('since', 2020).
      addE('knows').from('cy').to('ann').property('since', 2015).
      addE('visits').from('ann').to('deli').addE('visits').from('bob').to('deli').iterate()
$$);

-- The shapes of results.
SELECT gremlin('town', $$ g.V(1) $$);
SELECT gremlin_graphson('town', $$ g.V(1).values('age') $$);
SELECT * FROM gremlin_rows('town', $$ g.V().valueMap() $$) AS t(name text, age int);

-- Filters.
SELECT pg_temp.g($$ g.V().has('person', 'age', between(25, 41)).values('name') $$);
SELECT pg_temp.g($$ g.V().where(hasNot('age').or().has('name', 'cy')).values('name') $$);
SELECT pg_temp.g($$ g.V().as('a').out('knows').as('b').where('a', gt('b')).by('age').
                      select('a', 'b').by('name') $$);
SELECT pg_temp.g($$ g.V().as('a').out('knows').where(out('visits').in('visits').as('a')).values('name') $$);

-- Paths and loops.
SELECT pg_temp.g($$ g.V(1).repeat(out('knows').simplePath()).emit().path().by('name') $$);
SELECT pg_temp.g($$ g.V(3).repeat(bothE().otherV().simplePath()).until(hasLabel('shop')).
                      limit(1).path().by('name').by(label) $$);
SELECT pg_temp.g($$ g.withSack(0).V(1).repeat(outE('knows').sack(max).by('since').inV()).times(3).sack() $$);
SELECT pg_temp.g($$ g.V(1).out().tree().by('name') $$);

-- Branches and patterns.
SELECT pg_temp.g($$ g.V().choose(label).option('shop', constant('closed')).option(none, values('age')) $$);
SELECT pg_temp.g($$ g.V().values('age').union(min(), max(), count()) $$);
SELECT pg_temp.g($$ g.V().match(as('a').out('knows').as('b'), as('a').out('visits').as('s'),
                                as('b').out('visits').as('s')).select('a', 'b').by('name') $$);

-- Groups, order and side effects.
SELECT pg_temp.g($$ g.V().group().by(label).by(values('name').order().by(desc).fold()) $$);
SELECT pg_temp.g($$ g.V().order().by(both().count(), desc).by('name').limit(3).values('name') $$);
SELECT pg_temp.g($$ g.V(1).out('knows').aggregate('near').out('knows').both('knows').
                      where(without('near')).values('name') $$);

-- Equal traversers travel as one: there are 3 * 2^60 such walks.
SELECT pg_temp.g($$ g.V().repeat(both('knows')).times(60).count() $$);
SELECT gremlin('town', $$ g.V().repeat(both('knows')).times(70).count() $$);

-- Strategies.
SELECT pg_temp.g($$ g.withStrategies(SubgraphStrategy(edges: has('since', lt(2016)))).V(3).
                      repeat(out()).emit().values('name') $$);
SELECT gremlin('town', $$ g.withStrategies(ReadOnlyStrategy).V().drop() $$);

-- profile() counts what each step gives.
SELECT jsonb_path_query(pg_temp.g($$ g.V().hasLabel('person').out().profile() $$),
                        '$.metrics.counts.elementCount');

SELECT graph_drop('town');
