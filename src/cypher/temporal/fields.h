/* fields.h: the maps from which Cypher makes a date or a time, such as {year: 2024, week: 9}. */
#ifndef CYPHER_TEMPORAL_FIELDS_H
#define CYPHER_TEMPORAL_FIELDS_H

#include "cypher/functions/function.h"
#include "value/property/temporal.h"

#define BAD_TEMPORAL                                                                               \
    ERROR_KIND(ERRCODE_INVALID_PARAMETER_VALUE, ArgumentError, InvalidArgumentValue)
#define TEMPORAL_OUT_OF_RANGE                                                                      \
    ERROR_KIND(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE, ArgumentError, NumberOutOfRange)

/* A named zone, or with NULL a fixed offset. Zeroed, it is UTC. */
typedef struct Zone
{
    TimeZone named;
    int32 offset;
} Zone;

/* From "+01:00", "Europe/Stockholm" and the like. */
extern Zone zone_of_text(Value text);

/* A type of moment, at an instant in a zone. */
extern Value moment_at(ValueType type, DateTime instant, Zone zone);

extern DateTime statement_instant(void);

extern Value moment_of_fields(ValueType type, const ValueMap *map);

/* Takes what a type needs from another moment, as date(datetime()) does. */
extern Value moment_of_moment(ValueType type, Value other);

/*
 * The same from a date-time that has been truncated, with the changes of a map, which may be NULL.
 * A new zone keeps the time on the clock, and a fraction of a second adds to what is left of one.
 */
extern Value moment_of_truncated(ValueType type, DateTime truncated, const ValueMap *changes);

/* ISO 8601's year of weeks, and the week and the day in it. */
typedef struct WeekDate
{
    int64 year;
    int week;
    int day;
} WeekDate;

extern WeekDate week_date_of(CivilTime civil);

static inline bool
string_is_word(Value string, const char *word)
{
    return string.length == strlen(word) && pg_strncasecmp(string.string, word, string.length) == 0;
}

#endif
