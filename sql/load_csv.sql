-- The Gremlin load format: types, the forms that spreadsheets save, and errors.
SET search_path = public, graticule;
\pset format unaligned
\pset tuples_only on

-- Loads a document into a new graph, and shows that graph.
CREATE FUNCTION pg_temp.loaded(data text) RETURNS SETOF text LANGUAGE sql AS $$
    SELECT graph_drop('g', true), graph_create('g'), graph_load('g', data, 'csv');
    SELECT graph_export('g', 'csv')
$$;
\set SHOW_CONTEXT never

-- Vertices, then edges.
SELECT graph_create('g');
SELECT graph_load('g', E'~id,~label,name,age:Int\n1,person,Ann,31\nb,,"Bo, Jr.",', 'csv');
SELECT graph_load('g', E'~id,~from,~to,~label,since:Short\n7,1,b,knows,2020', 'csv');
SELECT graph_export('g', 'csv_vertices');
SELECT graph_export('g', 'csv_edges');

-- A failed load changes nothing.
SELECT graph_load('g', E'~id\n2\n3\n1', 'csv');
SELECT graph_load('g', E'~id,~from,~to\n8,1,1\n7,1,1', 'csv');
SELECT graph_load('g', E'~from,~to\n1,b\n1,nobody', 'csv');
SELECT graph_export('g', 'csv');

-- Every type.
SELECT pg_temp.loaded($$~id,a:Bool,b:Byte,c:Long,d:Float,e:Double,f:BigInteger,g:BigDecimal
1,TRUE,-128,9007199254740993,0.1,-Infinity,123456789012345678901234567890,1.50$$);
SELECT pg_temp.loaded($$~id,a:Date,b:Datetime,c:UUID,d:Geometry,e:JSON
1,2024-02-29,2024-02-29 10:30:00+02:00,123e4567-e89b-12d3-a456-426614174000,SRID=4326;POINT(1 2),"[1, ""x""]"$$);

-- An id is a number if it is spelt as a Long prints.
SELECT graph_drop('g'), graph_create('g');
SELECT graph_load('g', E'~id\n9223372036854775807\n9223372036854775808\n-5\n+5\n05\n-0', 'csv');
SELECT gremlin_graphson('g', 'g.V().id().order()');

-- A line of one point has no WKT that reads back.
SELECT pg_temp.loaded(E'~id,g:Geometry\n1,' || ST_MakeLine(ARRAY[ST_Point(1, 2)])::text);

-- Several values; an empty string against no value; escapes.
SELECT pg_temp.loaded($$~id,tags:String[],n:Int(set)[],note,a\:b:Int
1,x;y\;z;x,1;2;1,"",5
2,,,,
3,,,"two
lines and ""quotes""",$$);

-- One table as different programs save it.
SELECT pg_temp.loaded(E'\uFEFF~ID;~Label;name;n:INT\r\n1;person;Ann;5\r\n;;;\r\n\r\n2;person;;\r\n');
SELECT pg_temp.loaded(E'People, as of May,,\n,,\n~id,~label,name,n:Int,,\n1, person , "Ann", 5.0,,\n2,person,,');
SELECT pg_temp.loaded(E'name\t~id\t~label\tn:Int\rAnn\t1\tperson\t5\r\t2\tperson\t');
SELECT pg_temp.loaded(E'"~id","~label","name","n:Int"\n"1","person","Ann","5"\n"2","person","",""');
SELECT pg_temp.loaded('');

-- A row of totals is refused. One with a label or other text is data, as is any but the last in a file without labels.
SELECT pg_temp.loaded(E'~id,~label,n:Int\na,firm,1\nb,firm,2\nTOTAL,,3\n,,');
SELECT pg_temp.loaded(E'~id,~label,n:Int\na,firm,1\nSubtotal:,,1\nb,firm,2');
SELECT pg_temp.loaded(E'~label,name,n\nfirm,a,1\n,Summe,"1,0"');
SELECT pg_temp.loaded(E'~id,n:Int\na,1\nTotal (1 row),1\n~id,~from,~to\ne,a,a');
SELECT pg_temp.loaded(E'~id,name,n:Int\na,Acme,1\nTotal,TotalEnergies,2');
SELECT pg_temp.loaded(E'~id,~label,n:Int\na,firm,1\nTotal,firm,2');
SELECT pg_temp.loaded(E'~id,n:Int\nTotal,1\nb,2');

-- Errors say where and why.
SELECT pg_temp.loaded(E'name,label\n1,person');
SELECT pg_temp.loaded(E'~id,~from\n1,2');
SELECT pg_temp.loaded(E'~id,~lable\n1,2');
SELECT pg_temp.loaded(E'~id,n:Number\n1,2');
SELECT pg_temp.loaded(E'~id,n,n\n1,2,3');
SELECT pg_temp.loaded(E'~id,n:Int\n1,2\né,3000000000');
SELECT pg_temp.loaded(E'~id;n:Double\n1;2,5');
SELECT pg_temp.loaded(E'~id,n:Float\n1,1e60');
SELECT pg_temp.loaded(E'~id,d:Date\n1,01/02/2024');
SELECT pg_temp.loaded(E'~id,g:Geometry\n1,POINT(1)');
SELECT pg_temp.loaded(E'~id,n\n1,2,3');
SELECT pg_temp.loaded(E'~id,n\n1');
SELECT pg_temp.loaded(E'~id,n\n,2');
SELECT pg_temp.loaded(E'~id,,n\n1,lost,2');
SELECT pg_temp.loaded(E'~id,n\n1,"open\n2,x');
SELECT pg_temp.loaded(E'~id,n\n1,"a "b" c"');
SELECT pg_temp.loaded(E'~id,n\n1,"a\nb"\n1,c');
SELECT graph_load('g', convert_to(E'~id,name\n9,Zoë,', 'LATIN1'), 'csv');

SELECT graph_drop('g');
