/* value_json.h: Gremlin's values to and from plain JSON, typed GraphSON 3 and records. */
#ifndef FORMATS_VALUE_JSON_H
#define FORMATS_VALUE_JSON_H

#include "formats/element_view.h"
#include "value/record.h"

#define JSON_MAX_DEPTH 1000

/* Plain JSON, in which a vertex is {"id", "label", "properties"}. */
extern Jsonb *value_to_jsonb(Value value, const ElementView *view);

/* Appends typed GraphSON 3. view may be NULL where no element can occur. */
extern void value_write_graphson(StringInfo out, Value value, const ElementView *view);

/* A list of one fills a column as its item does. */
extern void value_fill_column(RecordColumn *column, Value value, const ElementView *view);

/*
 * Makes a row: a map fills columns by key, a map entry fills two columns, and anything else fills
 * the only column.
 */
extern void value_fill_record(Record *record, Value value, const ElementView *view);

/*
 * Reads plain JSON, typed GraphSON or a mix. An untyped object is a map with its keys in the order
 * given. A whole number is the first of Integer, Long and BigInteger that holds it. Any other is a
 * Double, or a BigDecimal if a Double would lose digits. A typed vertex or edge is looked up in
 * graph; where that is NULL or lacks it, its id stands in. Malformed input raises 22P02. The result
 * does not point into the input.
 */
extern Value value_from_json(const char *text, Size length, Graph *graph);
extern Value value_from_jsonb(JsonbValue *item, Graph *graph);

/* The same, but an object is a map even if it looks typed, as one of JSON-LD may. */
extern Value value_from_plain_json(const char *text, Size length);

/* Decodes the inside of a string that the server's lexer has passed. False for a lone surrogate. */
extern bool json_unescape(Value *string);

#endif
