-- geometry_columns, and the functions that manage columns.
SET search_path = public, graticule;
CREATE TABLE "Odd ""name" (plain geometry);
SELECT AddGeometryColumn('Odd "name', 'a b', 4326, 'MULTIPOLYGON', 2);
SELECT AddGeometryColumn('public', 'Odd "name', 'track', 3857, 'LINESTRINGM', 3);
SELECT AddGeometryColumn('', '', 'Odd "name', 'peak', -1, 'POINT', 4);
SELECT UpdateGeometrySRID('Odd "name', 'track', 3395), Find_SRID('public', 'Odd "name', 'a b');
SELECT DropGeometryColumn('Odd "name', 'a b');
SELECT f_table_name, f_geometry_column, coord_dimension, srid, type FROM geometry_columns ORDER BY 2;
\set VERBOSITY sqlstate
SELECT AddGeometryColumn('Odd "name', 'x', 0, 'POINT); DROP TABLE t; --', 2);
SELECT AddGeometryColumn('Odd "name', 'x', 0, 'POINT', 5);
SELECT AddGeometryColumn('absent', 'x', 0, 'POINT', 2);
SELECT DropGeometryColumn('Odd "name', 'absent');

-- Another role neither sees nor changes them.
CREATE ROLE regress_geometry_stranger;
SET ROLE regress_geometry_stranger;
SELECT count(*) FROM geometry_columns;
SELECT AddGeometryColumn('Odd "name', 'x', 0, 'POINT', 2);
RESET ROLE;
DROP ROLE regress_geometry_stranger;
DROP TABLE "Odd ""name";
