-- SPARQL's operators, functions, casts, ordering and aggregates.
SET search_path = graticule;
\pset format unaligned
\pset tuples_only on
SELECT graph_create('nothing', 'rdf');

-- The rows of a query as Turtle writes their terms, with "xsd:" for that namespace.
CREATE FUNCTION pg_temp.answer(query text) RETURNS text LANGUAGE sql RETURN
    regexp_replace(rtrim(regexp_replace(
        sparql_document('nothing', 'PREFIX xsd: <http://www.w3.org/2001/XMLSchema#> ' || query, 'tsv'),
        '^[^\n]*\n', ''), E'\n'), '<http://www.w3.org/2001/XMLSchema#(\w+)>', 'xsd:\1', 'g');

-- The value of each line of expressions.
CREATE FUNCTION pg_temp.show(expressions text) RETURNS SETOF text LANGUAGE sql BEGIN ATOMIC
    SELECT line || '  =>  ' || coalesce(nullif(pg_temp.answer('SELECT (' || line || ' AS ?v) {}'), ''), 'error')
    FROM regexp_split_to_table(btrim(expressions, E' \n'), '\s*\n\s*') line;
END;

-- Integers and decimals are exact at any size.
SELECT pg_temp.show($$
    9223372036854775807 + 1
    -(-9223372036854775808)
    4503599627370495 + 1 - 1
    0.1 + 0.2
    1.50 * 2
    1 / 3
    1 / 8
    1 / 0
    1e0 / 0
    1e6 * 1
    xsd:float(0.1) + 1
    "NaN"^^xsd:double = "NaN"^^xsd:double
    9007199254740993 > 9007199254740992.5
    ROUND(-2.5)
    ROUND(0.49999999999999994e0)
    ROUND(-100000000000000000000.5)
    CEIL(-0.5e0)
    ABS("-01"^^xsd:byte)
    isNumeric("128"^^xsd:byte)
    isNumeric("18446744073709551615"^^xsd:unsignedLong)
    isNumeric("18446744073709551616"^^xsd:unsignedLong)
$$);

-- Errors are values.
SELECT pg_temp.show($$
    1 / 0 || true
    1 / 0 && false
    1 / 0 || false
    2 IN (1 / 0, 2)
    2 NOT IN (1 / 0, 3)
    ?unbound IN ()
    COALESCE(?unbound, 1 / 0, 01)
    1 = "1"
    1 = "1"^^<urn:unknown>
    sameTerm(1 + 0, 1)
    TRIPLE(<urn:s>, <urn:p>, 1) = TRIPLE(<urn:s>, <urn:p>, 1.0)
$$);

-- Strings are sequences of characters.
SELECT pg_temp.show($$
    STRLEN("a\u0000😀")
    SUBSTR("12345", 1.5, 2.6)
    SUBSTR("12345", 0, 3)
    SUBSTR("12345", -1e0 / 0, 1e0 / 0)
    UCASE("straße"@de)
    STRAFTER("a-b"@ar--rtl, "-")
    STRBEFORE("a"@en, "z")
    CONTAINS("a"@en, "a"@fr)
    ENCODE_FOR_URI("é /~")
    STRLANG("a", "not a tag")
    IRI("urn:a b")
    REGEX("a\n", "^a$")
    REGEX("a\rb", "a.b")
    REGEX("a b#", "a [ ] b #", "x")
    REGEX("a", "(")
    REGEX("a", "a", "z")
    REPLACE("banana", "[a-z-[aeiou]]", "_")
    REPLACE("aβc", "\\p{IsGreek}", "[$0]")
    REPLACE("a.b", ".", "$", "q")
    REPLACE("a", "b*", "x")
$$);

-- Dates, times and durations.
SELECT pg_temp.show($$
    "2020-01-31"^^xsd:date + "P1M"^^xsd:yearMonthDuration
    "2020-03-01T00:00:00Z"^^xsd:dateTime - "2020-02-28T23:59:59.5+01:00"^^xsd:dateTime
    "23:00:00"^^xsd:time + "PT2H"^^xsd:dayTimeDuration
    "PT1S"^^xsd:dayTimeDuration - "PT1.5S"^^xsd:dayTimeDuration
    "P1M"^^xsd:duration > "P27D"^^xsd:duration
    "P1M"^^xsd:duration > "P30D"^^xsd:duration
    "2020-01-01T00:00:00"^^xsd:dateTime = "2020-01-01T01:00:00+01:00"^^xsd:dateTime
    "2020-01-01"^^xsd:date = "2020-01-01Z"^^xsd:date
    YEAR("1999-12-31T24:00:00"^^xsd:dateTime)
    YEAR("-0044-03-15"^^xsd:date)
    DAY("2021-02-29"^^xsd:date)
    SECONDS("10:00:01.250"^^xsd:time)
    TIMEZONE("2020-01-01-05:30"^^xsd:date)
    ADJUST("2002-03-07T10:00:00-07:00"^^xsd:dateTime, "PT10H"^^xsd:dayTimeDuration)
$$);

-- Casts.
SELECT pg_temp.show($$
    xsd:integer(" +01 ")
    xsd:integer("1.5")
    xsd:integer(-1.9e0)
    xsd:integer(1e20)
    xsd:decimal(1e0 / 0)
    xsd:byte(127.9)
    xsd:byte(128)
    xsd:boolean("1")
    xsd:string(1.0e0)
    xsd:date("2020-02-29T23:00:00-05:00"^^xsd:dateTime)
    xsd:gMonthDay("2020-02-29"^^xsd:date)
    xsd:gDay("---05Z")
    xsd:time("2020-02-29"^^xsd:date)
    xsd:duration("P14MT36H")
    xsd:yearMonthDuration("P1D"^^xsd:duration)
$$);

-- ORDER BY puts every kind of term in one order.
SELECT pg_temp.answer($$SELECT ?v { VALUES ?v {
    <<( <urn:s> <urn:p> 1 )>> "b" "a"@en "a" "x"^^xsd:integer true 10 9.5 "-INF"^^xsd:float 1e1000
    9007199254740993 9007199254740992 "2020-01-01T00:30:00+01:00"^^xsd:dateTime
    "2019-12-31T23:45:00Z"^^xsd:dateTime <urn:a> UNDEF } } ORDER BY ?v$$);

-- Aggregates: over values, over none, and over one that does not fit.
SELECT pg_temp.answer(format(
    'SELECT (SUM(?v) AS ?sum) (AVG(?v) AS ?mean) (MIN(?v) AS ?least) (MAX(?v) AS ?most)
            (STRLEN(GROUP_CONCAT(?v)) AS ?length) { VALUES ?v { %s } }', members))
FROM unnest(ARRAY['01 2.5 9223372036854775807', '', '1 "a"', '1 UNDEF']) members;

-- The four formats of results.
SELECT sparql_document('nothing', $$SELECT ?a ?b { VALUES (?a ?b) {
    (<urn:a&b> "x,\"y\"\n"@en--ltr) (UNDEF 1.50) (<<( <urn:s> <urn:p> "o" )>> UNDEF) } }$$, format)
FROM unnest(ARRAY['json', 'xml', 'tsv']) format;
SELECT replace(sparql_document('nothing', $$SELECT ?a ?b { VALUES (?a ?b) {
    (<urn:a&b> "x,\"y\"\n"@en--ltr) (UNDEF 1.50) (<<( <urn:s> <urn:p> "o" )>> UNDEF) } }$$, 'csv'),
    E'\r', '<CR>');
SELECT sparql_document('nothing', 'SELECT ("\u0000" AS ?v) {}', 'csv');
SELECT sparql_document('nothing', 'SELECT ("\u0000" AS ?v) {}', 'xml');

SELECT graph_drop('nothing');
