ALTER FUNCTION graph_check SET search_path = pg_catalog, pg_temp;
ALTER FUNCTION graph_summary_or_null SET search_path = pg_catalog, pg_temp;

