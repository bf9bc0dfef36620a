-- SVG and GML.
SET search_path = public, graticule;
\pset tuples_only on
\pset format unaligned
SELECT ST_AsSVG(g), ST_AsSVG(g, 1, 1)
FROM unnest(ARRAY['POINT(1 2)', 'LINESTRING(0.14 0,1.26 1,2 0)', 'POLYGON((0 0,4 0,4 4,0 0))']::geometry[]) g;

SELECT ST_AsGML('SRID=4326;POLYGON((0 0,4 0,4 4,0 0))');
SELECT ST_AsGML(3, 'SRID=4326;MULTILINESTRING((1 2 3,4 5 6))', options => 21);
SELECT ST_AsGML(3, 'POINT(1 2)', nprefix => '', id => '"<&');
SELECT ST_AsGML(3, 'POINT(1 2)', nprefix => 'a><b');

-- The URN of a CRS stands for its authority's order of axes.
SELECT ST_AsEWKT(ST_GeomFromGML(format('<gml:Point srsName="%s"><gml:pos>1 2</gml:pos></gml:Point>', name)))
FROM unnest(ARRAY['EPSG:4326', 'urn:ogc:def:crs:EPSG::4326', 'urn:ogc:def:crs:EPSG::3857']) name;
SELECT ST_AsEWKT(ST_GeomFromGML(gml)) FROM unnest(ARRAY[
    '<Point><coord><X>1</X><Y>2</Y></coord></Point>',
    '<LineString><coordinates decimal="," cs=";" ts="|">1,5;2|3;4</coordinates></LineString>',
    '<LineString srsDimension="3"><name>A road</name><posList>1 2 3 4 5 6</posList></LineString>',
    '<Curve><segments><LineStringSegment><posList>0 0 1 1</posList></LineStringSegment>
     <LineStringSegment><posList>1 1 2 0</posList></LineStringSegment></segments></Curve>',
    '<Surface><patches><PolygonPatch><exterior><LinearRing><posList>0 0 1 0 1 1 0 0</posList>
     </LinearRing></exterior></PolygonPatch></patches></Surface>',
    '<Envelope><lowerCorner>0 0</lowerCorner><upperCorner>1 2</upperCorner></Envelope>']) gml;

SELECT ST_GeomFromGML('<Point><pos>1 north</pos></Point>');
SELECT ST_GeomFromGML('<Point><coord><X>1</X><Z>2</Z></coord></Point>');
SELECT ST_GeomFromGML('<Point><coord><Y>2</Y><X>1</X></coord></Point>');
SELECT ST_GeomFromGML('<Point><coord><X>1</X></coord></Point>');
SELECT ST_GeomFromGML('<Point><coord><X>1 2</X><Y>3</Y></coord></Point>');
SELECT ST_GeomFromGML('<Point><coord><X/><Y>1</Y><Z>2</Z></coord></Point>');
SELECT ST_GeomFromGML('<Point><pos><X>1</X><Y>2</Y></pos></Point>');
SELECT ST_GeomFromGML('<LineString><coord><X>1</X><Y>1</Y><Z>1</Z></coord><coord><X>2</X><Y>2</Y></coord></LineString>');
SELECT ST_GeomFromGML('<Point>1 2</Point>');
SELECT ST_GeomFromGML('<LineString><posList>1 2 3 4 5</posList></LineString>');
SELECT ST_GeomFromGML('<MultiPoint><LineString/></MultiPoint>');
SELECT ST_GeomFromGML('<Curve><segments><Arc/></segments></Curve>');
SELECT ST_GeomFromGML('<Point><pos>1 2</pos>');
DO $$ BEGIN
    PERFORM ST_GeomFromGML('<!DOCTYPE Point [<!ENTITY x "1 2">]><Point><pos>&x;</pos></Point>');
EXCEPTION WHEN invalid_text_representation THEN
    RAISE NOTICE '%', split_part(SQLERRM, ': ', 2);
END $$;
SELECT ST_GeomFromGML(repeat('<MultiGeometry>', 100000));
