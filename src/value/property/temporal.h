/*
 * temporal.h: dates, times and durations as values.
 *
 * The five types for which value_is_moment() holds are each a DateTime that lacks some parts. Only
 * a VALUE_DATETIME may have a named zone. value_same() is Cypher's equality for all six types.
 */
#ifndef VALUE_TEMPORAL_H
#define VALUE_TEMPORAL_H

#include "value/property/value.h"

/* The CLOCK_ flags of a type of moment. */
extern int moment_parts(ValueType type);

/* A value of a type of moment, from what the clock shows. Parts that the type lacks are dropped. */
extern Value value_moment(ValueType type, DateTime datetime);

/* Reads any spelling that iso8601_parse or duration_parse does. */
extern bool temporal_parse(const char *text, size_t length, ValueType type, Value *result);

/* Cypher's toString() is TIME_STYLE_TRIMMED. */
extern void temporal_print(StringInfo out, Value value, TimeStyle style);

/*
 * Cypher's total order. Types order as they are listed in ValueType. Moments order by instant, then
 * from west to east, then by the name of the zone. Cypher's < is this order for two moments of one
 * type, and null for durations.
 */
extern int temporal_order(Value left, Value right);

/*
 * A moment or a duration, plus or minus a duration: sign is 1 or -1. A time wraps at midnight, and
 * a date takes only whole days of the duration's seconds. This and the next two raise 22008 for a
 * result out of range.
 */
extern Value temporal_add(Value value, Value duration, int sign);

/* A duration times, or divided by, a number of any type. Division by zero raises 22012. */
extern Value temporal_multiply(Value duration, Value number);
extern Value temporal_divide(Value duration, Value number);

#endif
