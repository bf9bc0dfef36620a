
-- Views and indexes depend on a cast's function and not on the cast, so they stay as they are.
DROP CAST (geometry AS text);
DROP CAST (geometry AS bytea);
CREATE CAST (geometry AS text) WITH FUNCTION geometry_to_text(geometry) AS ASSIGNMENT;
CREATE CAST (geometry AS bytea) WITH FUNCTION geometry_send(geometry) AS ASSIGNMENT;
