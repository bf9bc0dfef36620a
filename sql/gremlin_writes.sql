-- Adding, changing, merging and dropping elements.
SET search_path = public, graticule;
\pset format unaligned
\pset tuples_only on
SELECT graph_create('g');

-- Ids keep their type, and are known by their text.
SELECT gremlin('g', $$g.addV('person').property(T.id, 1L).property('name', 'Ann').id()$$);
SELECT gremlin_graphson('g', $$g.V('1').id()$$);
SELECT gremlin('g', $$g.addV().property(T.id, '1')$$);
SELECT gremlin('g', $$g.addV().property(T.id, 1.5)$$);
SELECT gremlin('g', $$g.V(1).property(T.label, 'robot')$$);
SELECT gremlin('g', $$g.addV('~hidden')$$);

-- Cardinalities, and null.
SELECT gremlin('g', $$g.V(1).property('n', 1).property('n', 2).values('n').fold()$$);
SELECT gremlin('g', $$g.V(1).property(list, 'n', 2).property(set, 'n', 2).property(set, 'n', 1).values('n').fold()$$);
SELECT gremlin('g', $$g.V(1).property('n', null).values('n').fold()$$);
SELECT gremlin('g', $$g.V(1).property('city', 'Oslo', 'since', 2001).properties('city').valueMap()$$);

-- An upsert sees what the same traversal has made, and numbers match by value.
SELECT gremlin('g', $$g.inject([name: 'x'], [name: 'x']).mergeV().dedup().count()$$);
SELECT gremlin('g', $$g.mergeV([k: 1]).option(onCreate, [(T.id): 'k']).id()$$);
SELECT gremlin('g', $$g.mergeV([k: 1.0d]).option(onMatch, [seen: true]).elementMap()$$);
SELECT gremlin('g', $$g.mergeE([(T.label): 'has', (from): 1, (to): 'k']).count()$$) FROM generate_series(1, 2);
SELECT gremlin('g', $$g.E().count()$$);

-- No edge is without its ends, and nothing is written to what has been dropped.
SELECT gremlin('g', $$g.V(1).addE('has').to(__.constant('nobody'))$$);
SELECT gremlin('g', $$g.V('k').sideEffect(drop()).addE('has').to(V(1))$$);
SELECT gremlin('g', $$g.V('k').sideEffect(drop()).property('a', 1)$$);
SELECT gremlin('g', $$g.V('k', 'k').drop(); g.E().count()$$);
SELECT gremlin('g', $$g.inject(1).drop()$$);
SELECT count(*) FROM graph_check('g');

-- Partitions.
\set a 'g.withStrategies(PartitionStrategy(partitionKey: "tenant", writePartition: "a", readPartitions: ["a"]))'
SELECT gremlin('g', :'a' || $$.mergeV([name: 'x']).valueMap()$$);
SELECT gremlin('g', :'a' || $$.V().count()$$), gremlin('g', $$g.V().has('name', 'x').count()$$);
\set meta 'g.withStrategies(PartitionStrategy(partitionKey: "tenant", writePartition: "a", readPartitions: ["a"], includeMetaProperties: true))'
SELECT gremlin('g', :'meta' || $$.addV().property(T.id, 'm').property('seen', 1).count()$$);
SELECT gremlin('g', $$g.V('m').property('unseen', 2).count()$$);
SELECT gremlin('g', :'meta' || $$.V('m').valueMap()$$);


SELECT graph_drop('g');
