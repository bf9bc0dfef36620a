-- GraphSON, GraphML and dot.
SET search_path = public, graticule;
\pset format unaligned
\pset tuples_only on
\set SHOW_CONTEXT never

CREATE FUNCTION pg_temp.load(data text, format text) RETURNS bigint LANGUAGE sql AS $$
    SELECT graph_drop('g', true), graph_create('g');
    SELECT graph_load('g', data, format)
$$;

-- An edge may be listed under either end or both, and before its other vertex.
SELECT pg_temp.load($$
{"id":1,"label":"person","outE":{"knows":[{"id":7,"inV":"b","properties":{"weight":0.5}}]},"properties":{"city":[{"id":0,"value":"Oslo","properties":{"since":2001}},{"id":1,"value":"A & \"B\" <c>"}]}}
{"id":"b","inE":{"knows":[{"id":7,"outV":1,"properties":{"weight":0.5}}],"likes":[{"id":{"@type":"g:Int64","@value":8},"outV":1}]}}
$$, 'graphson');
SELECT graph_export('g', 'graphson');
SELECT graph_export('g', 'graphml');
SELECT graph_export('g', 'csv');
SELECT graph_create('copy'), graph_load('copy', string_agg(line, E'\n'), 'graphml') FROM graph_export('g', 'graphml') AS line;
SELECT gremlin('copy', $$g.V(1).properties('city').has('since', 2001).value()$$);
SELECT graph_drop('copy');
SELECT graph_export('g', 'dot');

-- Either listing may carry the properties. JanusGraph has its own type for ids.
SELECT pg_temp.load($$
{"id":2,"inE":{"e":[{"id":"4r-6c","outV":1}]}}
{"id":1,"outE":{"e":[{"id":{"@type":"janusgraph:RelationIdentifier","@value":{"relationId":"4r-6c"}},"inV":2,"properties":{"w":5}}]}}
$$, 'graphson');
SELECT graph_export('g', 'csv_edges');

SELECT pg_temp.load('{"id":1,"properties":{"city":[{"value":"Oslo","since":2001}]}}', 'graphson');
SELECT pg_temp.load('<graphml><key id="d" attr.name="note"/><graph><node id="1"><data key="d">a <b>b</b></data></node></graph></graphml>', 'graphml');
SELECT pg_temp.load('<graphml><key id="d"/><graph><node id="1"><graph/><data key="d">a</data></node></graph></graphml>', 'graphml');
SELECT pg_temp.load(E'{"id":1,"name":"Ann"}\n{"id":2,"name":"Bo"}', 'graphson');
SELECT pg_temp.load(E'{\n  "id": 1\n}', 'graphson');
\set SHOW_CONTEXT errors
SELECT graph_load('g', E'{"id":3}\n{"id":{"@type":"x:Y","@value":1}}', 'graphson');
\set SHOW_CONTEXT never
SELECT pg_temp.load(E'{"id":1}\n{"id":1}', 'graphson');
SELECT pg_temp.load(E'{"id":1}\n{"id":2,"outE":{"e":[{"id":1,"inV":3}]}}', 'graphson');
SELECT pg_temp.load(E'{"id":1,"outE":{"e":[{"id":5,"inV":2}]}}\n{"id":2,"inE":{"e":[{"id":5,"outV":2}]}}', 'graphson');
SELECT pg_temp.load(E'{"id":1}\n{"id":2,,}', 'graphson');
SELECT pg_temp.load('{"label":"x"}', 'graphson');
SELECT pg_temp.load('{"id":1.5}', 'graphson');
SELECT pg_temp.load('{"id":1,"properties":{"name":"Ann"}}', 'graphson');
SELECT pg_temp.load('{"vertices":[{"id":1},{"id":2}]}', 'graphson');
SELECT pg_temp.load('{"vertices":[],"edges":[]}', 'graphson');

-- Defaults, an edge before its nodes, a nested graph, and an editor's drawing data.
SELECT pg_temp.load($$<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="urn:y">
  <key id="c" for="node" attr.name="colour" attr.type="string"><default>red</default></key>
  <key id="w" for="edge" attr.name="weight" attr.type="double"/>
  <key id="labelV" for="node" attr.name="labelV" attr.type="string"/>
  <key id="g" for="node" yfiles.type="nodegraphics"/>
  <graph edgedefault="undirected">
    <edge id="e" source="a" target="b"><data key="w"> 1.5 </data></edge>
    <node id="a"><data key="g"><y:Shape/></data><data key="labelV">box</data>
      <graph><node id="b"><data key="c">blue</data></node></graph>
    </node>
  </graph>
</graphml>$$, 'graphml');
SELECT graph_export('g', 'csv');

SELECT pg_temp.load('<html/>', 'graphml');
SELECT pg_temp.load(E'<graphml>\n <node id="1">\n</graphml>', 'graphml');
SELECT pg_temp.load(E'<graphml>\n <node id="1"/> <node id="1"/></graphml>', 'graphml');
SELECT pg_temp.load(E'<graphml>\n <edge source="1" target="2"/><node id="1"/></graphml>', 'graphml');
SELECT pg_temp.load('<graphml><node id="1"><data key="k"/></node></graphml>', 'graphml');
SELECT pg_temp.load('<graphml><hyperedge/></graphml>', 'graphml');
SELECT pg_temp.load('<!DOCTYPE g [<!ENTITY e SYSTEM "other.xml">]><graphml>&e;</graphml>', 'graphml');
SELECT pg_temp.load('<graphml>' || repeat('<a>', 10000), 'graphml');

-- A format must suit the graph and the direction.
SELECT pg_temp.load('', 'xlsx');
SELECT pg_temp.load('', 'dot');
SELECT pg_temp.load('', 'turtle');
SELECT graph_load('g', '', 'csv', named_graph => 'urn:x');
SELECT graph_load('g', NULL::text, 'csv');

SELECT graph_drop('g');
