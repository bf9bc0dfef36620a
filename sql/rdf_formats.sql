-- Loading and exporting RDF.
SET search_path = graticule;
\pset format unaligned
\pset tuples_only on
SELECT graph_create('library', 'rdf');

-- Literals keep their spelling, and Turtle keeps its prefixes.
SELECT graph_load('library', $$
    PREFIX : <http://example.org/>
    PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
    :book a :Book; :pages 1, 01, 1.50, 1e0, "+01"^^xsd:int, "many"^^xsd:integer;
          :title "Emma"@EN-gb, "إيما"@ar--rtl, "a\u0000b\n\"c\"" .
    :book :by :austen ~ :claim {| :source <catalogue> |} .
$$, 'turtle', 'http://example.org/shelf/');
SELECT graph_export('library', 'turtle');
SELECT line FROM graph_export('library', 'ntriples') line ORDER BY line COLLATE "C";

-- Only new quads count, and blank nodes are new at each load.
SELECT graph_drop('library'), graph_create('library', 'rdf');
SELECT graph_load('library', '<urn:a> <urn:p> <urn:b>, <urn:b>, _:x .', 'turtle') FROM generate_series(1, 2);

-- named_graph receives the document's default graph.
SELECT graph_drop('library'), graph_create('library', 'rdf');
SELECT graph_load('library', '<urn:a> <urn:p> 1, 2 . <urn:h> { <urn:a> <urn:p> 3 }', 'trig',
                  named_graph => 'urn:g');
SELECT graph_export('library', 'trig');
SELECT graph_export('library', 'nquads');
SELECT graph_export('library', 'turtle');

-- An XML literal is in exclusive canonical form.
SELECT graph_drop('library'), graph_create('library', 'rdf');
SELECT graph_load('library', $$<!DOCTYPE r [<!ENTITY e "http://example.org/">]>
    <rdf:Description xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="&e;"
                     xmlns:h="urn:h" rdf:about="&e;book">
      <e:blurb rdf:parseType="Literal"><h:p z='"' e:a="1"><h:b/>&lt;<!--c--></h:p><h:p/></e:blurb>
    </rdf:Description>$$, 'rdfxml');
SELECT graph_export('library', 'turtle');

-- A graph keeps all its prefixes.
SELECT graph_drop('library'), graph_create('library', 'rdf');
SELECT graph_load('library', string_agg(format('PREFIX p%1$s: <urn:%1$s:> p%1$s:a a p%1$s:b .', n), ' '),
                  'turtle')
FROM generate_series(1, 1100) n;
SELECT count(*) FROM graph_export('library', 'turtle') line WHERE line LIKE '@prefix%';
SELECT graph_drop('library'), graph_create('library', 'rdf');

-- An error gives the line, the column and the cause, and nothing is loaded.
CREATE FUNCTION pg_temp.refusal(data text, format text, base text DEFAULT NULL) RETURNS text AS $$
BEGIN
    RETURN 'loaded ' || graticule.graph_load('library', data, format, base);
EXCEPTION WHEN OTHERS THEN
    RETURN SQLSTATE || ' ' || SQLERRM;
END $$ LANGUAGE plpgsql;

SELECT pg_temp.refusal(data, format) FROM (VALUES
    (E'<urn:é> <urn:p> 1 .\n<urn:é> x:p 1 .', 'turtle'),
    ('<a> <urn:p> 1 .', 'turtle'),
    ('<urn:a b> <urn:p> 1 .', 'turtle'),
    ('<urn:a> <urn:p> """open', 'turtle'),
    ('<urn:a> <urn:p> "\q" .', 'turtle'),
    ('<urn:a> <urn:p> "\uD800" .', 'turtle'),
    ('<urn:a> <urn:p> "x"@en--up .', 'turtle'),
    ('<urn:a> <urn:p> 1', 'turtle'),
    ('"a" <urn:p> 1 .', 'turtle'),
    ('<urn:g> { <urn:a> <urn:p> 1 }', 'turtle'),
    ('<urn:a> <urn:p> 1 .', 'ntriples'),
    ('<urn:a> <urn:p> <urn:b> <urn:g> .', 'ntriples'),
    (E'<urn:a> <urn:p> <urn:b>\n<urn:a> <urn:p> <urn:c> .', 'nquads'),
    ('<e:a xmlns:e="urn:">text</e:a>', 'rdfxml'),
    ('<a/>', 'rdfxml'),
    ('<!DOCTYPE a [<!ENTITY x SYSTEM "absent.xml">]><a xmlns="urn:"><p>&x;</p></a>', 'rdfxml')
) AS documents(data, format);
SELECT pg_temp.refusal('<a> <b> <c> .', 'turtle', 'relative/');

-- The limits of nesting.
SELECT pg_temp.refusal('<urn:a> <urn:p> ' || repeat('(', 100000), 'turtle');
SELECT pg_temp.refusal(repeat('<urn:a> <urn:p> <<( ', depth) || '<urn:a> <urn:p> 1'
                       || repeat(' )>>', depth) || '.', 'turtle')
FROM unnest(ARRAY[256, 257]) depth;
SELECT count(*) FROM graph_export('library', 'ntriples');

SELECT graph_drop('library');
