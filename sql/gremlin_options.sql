-- Gremlin's strategies and options: each one that could change an answer works or is refused.
SET search_path = public, graticule;
\pset format unaligned
\pset tuples_only on
SELECT graph_create('town');
SELECT gremlin('town', $$
    g.addV('person').property(id, 1).property('part', 'a').
      property(list, 'name', 'ann', 'part', 'a').property(list, 'name', 'anna', 'part', 'b').
      property(list, 'age', 30, 'part', 'a').iterate()
$$);

-- Elements without their properties.
SELECT gremlin('town', $$ g.withStrategies(ReferenceElementStrategy).V() $$);
SELECT gremlin('town', $$ g.with('materializeProperties', 'tokens').V().project('v', 'age').by().by('age') $$);
SELECT gremlin('town', $$ g.with('materializeProperties', 'all').V() $$) -> 'properties' -> 'age';

-- Two strategies both hide vertex properties.
SELECT gremlin('town', $$
    g.withStrategies(
        PartitionStrategy(partitionKey: 'part', readPartitions: ['a'], includeMetaProperties: true),
        SubgraphStrategy(vertexProperties: hasKey('name'))).V().values()
$$);

-- What is not supported.
SELECT gremlin('town', $$ g.withStrategies(ElementIdStrategy).V().label() $$);
SELECT gremlin('town', $$ g.withStrategies(ElementIdStrategy).V(1) $$);
SELECT gremlin('town', $$ g.withStrategies(ElementIdStrategy).V().map(id()) $$);
SELECT gremlin('town', $$ g.withStrategies(ElementIdStrategy).addV() $$);
SELECT gremlin('town', $$ g.withStrategies(VertexProgramStrategy(vertices: hasLabel('shop'))).V() $$);
SELECT gremlin('town', $$ g.with('evaluationTimeout', 500).V() $$);
\echo :LAST_ERROR_SQLSTATE

-- Misspelt and misplaced options. Those of other providers pass.
SELECT gremlin('town', $$ g.withStrategies(SubgraphStrategy(vertex: hasLabel('shop'))).V() $$);
SELECT gremlin('town', $$ g.V().shortestPath().with('maxDistance', 2) $$);
SELECT gremlin('town', $$ g.V().pageRank().with(PeerPressure.times, 2) $$);
SELECT gremlin('town', $$ g.V().values().with(WithOptions.tokens) $$);
SELECT gremlin('town', $$ g.with('hint').V().with('hint', 1).count() $$);

SELECT graph_drop('town');
