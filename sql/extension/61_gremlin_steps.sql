
CREATE FUNCTION gremlin_steps(OUT name text, OUT forms text, OUT modulators text) RETURNS SETOF record
    AS 'MODULE_PATHNAME', 'graticule_gremlin_steps' LANGUAGE c IMMUTABLE PARALLEL SAFE ROWS 150;
COMMENT ON FUNCTION gremlin_steps IS 'lists the Gremlin steps, with the arguments and modulators that each takes';
