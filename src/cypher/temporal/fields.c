/* fields.c: makes a date or a time from the fields of a map. */
#include "graticule.h"

#include "access/xact.h"

#include "cypher/temporal/fields.h"

typedef enum Field
{
    FIELD_YEAR,
    FIELD_MONTH,
    FIELD_DAY,
    FIELD_WEEK,
    FIELD_DAY_OF_WEEK,
    FIELD_QUARTER,
    FIELD_DAY_OF_QUARTER,
    FIELD_ORDINAL_DAY,
    FIELD_HOUR,
    FIELD_MINUTE,
    FIELD_SECOND,
    FIELD_MILLISECOND,
    FIELD_MICROSECOND,
    FIELD_NANOSECOND,
    FIELD_EPOCH_SECONDS,
    FIELD_EPOCH_MILLIS,
    FIELD_TIMEZONE,
    FIELD_DATE,
    FIELD_TIME,
    FIELD_DATETIME,
    FIELD_COUNT
} Field;

#define BIT(field) (1 << FIELD_##field)
#define EPOCH_FIELDS (BIT(EPOCH_SECONDS) | BIT(EPOCH_MILLIS))
#define ALL_PARTS (CLOCK_DATE | CLOCK_TIME | CLOCK_OFFSET)

static const struct
{
    const char *name;
    int parts;   /* that a type needs to have it */
    Field needs; /* unless another value gives that part */
    int64 least;
    int64 greatest;
} field_defs[FIELD_COUNT] = {
    {"year", CLOCK_DATE, FIELD_YEAR, -CALENDAR_MAX_YEAR, CALENDAR_MAX_YEAR},
    {"month", CLOCK_DATE, FIELD_YEAR, 1, 12},
    {"day", CLOCK_DATE, FIELD_MONTH, 1, 31},
    {"week", CLOCK_DATE, FIELD_YEAR, 1, 53},
    {"dayOfWeek", CLOCK_DATE, FIELD_WEEK, 1, 7},
    {"quarter", CLOCK_DATE, FIELD_YEAR, 1, 4},
    {"dayOfQuarter", CLOCK_DATE, FIELD_QUARTER, 1, 92},
    {"ordinalDay", CLOCK_DATE, FIELD_YEAR, 1, 366},
    {"hour", CLOCK_TIME, FIELD_HOUR, 0, 23},
    {"minute", CLOCK_TIME, FIELD_HOUR, 0, 59},
    {"second", CLOCK_TIME, FIELD_MINUTE, 0, 59},
    {"millisecond", CLOCK_TIME, FIELD_SECOND, 0, 999},
    {"microsecond", CLOCK_TIME, FIELD_SECOND, 0, 999999},
    {"nanosecond", CLOCK_TIME, FIELD_SECOND, 0, 999999999},
    {"epochSeconds", ALL_PARTS, FIELD_EPOCH_SECONDS, PG_INT64_MIN, PG_INT64_MAX},
    {"epochMillis", ALL_PARTS, FIELD_EPOCH_MILLIS, PG_INT64_MIN, PG_INT64_MAX},
    {"timezone", 0},
    {"date", CLOCK_DATE},
    {"time", CLOCK_TIME},
    {"datetime", CLOCK_DATE | CLOCK_TIME},
};

/* What is known of a moment that is being made. */
typedef struct Fields
{
    ValueType type;
    int given; /* a bit for each Field */
    Value values[FIELD_COUNT];
    int selected;    /* the CLOCK_ parts that come from other values */
    CivilTime civil; /* with those parts */
    TimeZone zone;   /* of the same */
    bool is_truncation;
} Fields;

static const char *
type_name(ValueType type)
{
    return cypher_type_name(VALUE_OF(type));
}

static void
require_in_range(bool is_in_range, ValueType type)
{
    if (!is_in_range)
        cypher_fail(TEMPORAL_OUT_OF_RANGE, "there is no such %s", type_name(type));
}

Zone
zone_of_text(Value text)
{
    Zone zone = {0};

    if (text.type != VALUE_STRING)
        cypher_fail(TYPE_ERROR(InvalidArgumentType), "a time zone must be a STRING, not %s",
                    cypher_type_name(text));
    if (!offset_parse(text.string, text.length, &zone.offset) &&
        (zone.named = time_zone_find(text.string, text.length)) == NULL)
        ereport(ERROR, errkind(BAD_TEMPORAL),
                errmsg("unknown time zone \"%s\"", value_excerpt(text, NULL)),
                errhint("Give an offset such as \"+01:00\", or a name in pg_timezone_names."));
    return zone;
}

Value
moment_at(ValueType type, DateTime instant, Zone zone)
{
    require_in_range(datetime_move(&instant, zone.named, zone.offset), type);
    return value_moment(type, instant);
}

DateTime
statement_instant(void)
{
    return datetime_from_timestamp(GetCurrentStatementStartTimestamp());
}

WeekDate
week_date_of(CivilTime civil)
{
    int64 day = calendar_day_number(civil.year, civil.month, civil.day);
    int64 year = civil.year + 1;

    while (day < calendar_first_monday(year))
        year--;
    return (WeekDate){year, (int) (day - calendar_first_monday(year)) / 7 + 1,
                      calendar_weekday(day)};
}

static Field
field_named(ValueType type, Value key)
{
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (string_is_word(key, field_defs[field].name) &&
            (field_defs[field].parts & ~moment_parts(type)) == 0)
            return field;

    Spelling spelling = spelling_start(value_excerpt(key, NULL));

    for (Field field = 0; field < FIELD_COUNT; field++)
        if ((field_defs[field].parts & ~moment_parts(type)) == 0)
            spelling_consider(&spelling, field_defs[field].name);
    ereport(ERROR, errkind(BAD_TEMPORAL),
            errmsg("a %s has no field \"%s\"", type_name(type), spelling.given),
            errhint_spelling(&spelling));
}

static void
select_parts(Fields *fields, Value other, int parts)
{
    if (!value_is_moment(other) || (parts & ~moment_parts(other.type)) != 0)
        cypher_fail(TYPE_ERROR(InvalidArgumentType), "cannot take a %s from %s",
                    parts == CLOCK_DATE   ? "date"
                    : parts == CLOCK_TIME ? "time"
                                          : "date and a time",
                    cypher_type_name(other));
    if (fields->selected & parts)
        cypher_fail(BAD_TEMPORAL, "datetime cannot be given with date or time");

    CivilTime from = datetime_to_civil(*other.datetime);
    CivilTime date = parts & CLOCK_DATE ? from : fields->civil;

    if (parts & CLOCK_TIME)
    {
        fields->civil = from;
        fields->zone = other.datetime->zone;
        parts |= moment_parts(other.type) & CLOCK_OFFSET;
    }
    fields->civil.year = date.year;
    fields->civil.month = date.month;
    fields->civil.day = date.day;
    fields->selected |= parts;
}

static void
read_field(Fields *fields, Field field, Value value)
{
    const char *name = field_defs[field].name;

    if (fields->given & 1 << field)
        cypher_fail(BAD_TEMPORAL, "%s is given twice", name);
    fields->given |= 1 << field;
    fields->values[field] = value;
    if (field > FIELD_TIMEZONE)
        select_parts(fields, value, field_defs[field].parts);
    else if (field < FIELD_TIMEZONE && value.type != VALUE_LONG)
        cypher_fail(TYPE_ERROR(InvalidArgumentType), "%s must be an INTEGER, not %s", name,
                    cypher_type_name(value));
    else if (field < FIELD_TIMEZONE && (value.integer < field_defs[field].least ||
                                        value.integer > field_defs[field].greatest))
        cypher_fail(TEMPORAL_OUT_OF_RANGE, "%s must be from %lld to %lld, not %lld", name,
                    (long long) field_defs[field].least, (long long) field_defs[field].greatest,
                    (long long) value.integer);
}

static void
read_fields(Fields *fields, const ValueMap *map)
{
    for (int i = 0; i < map_count(map); i++)
        read_field(fields, field_named(fields->type, map_key(map, i)), map->values[i]);
}

static int64
field_or(const Fields *fields, Field field, int64 fallback)
{
    return fields->given & 1 << field ? fields->values[field].integer : fallback;
}

static void
select_epoch(Fields *fields)
{
    DateTime instant = {0};
    int64 millis = field_or(fields, FIELD_EPOCH_MILLIS, 0);

    if ((fields->given & EPOCH_FIELDS) == EPOCH_FIELDS || fields->selected != 0)
        cypher_fail(BAD_TEMPORAL, "the instant is given twice");
    require_in_range(datetime_add(&instant, field_or(fields, FIELD_EPOCH_SECONDS, millis / 1000),
                                  millis % 1000 * 1000000),
                     fields->type);
    select_parts(fields, value_datetime(instant), CLOCK_DATE | CLOCK_TIME);
}

static void
require_larger_fields(const Fields *fields)
{
    int parts = moment_parts(fields->type);
    Field first = parts & CLOCK_DATE ? FIELD_YEAR : FIELD_HOUR;

    for (Field field = 0; field < FIELD_TIMEZONE; field++)
        if (fields->given & 1 << field && !(fields->given & 1 << field_defs[field].needs) &&
            !(fields->selected & field_defs[field].parts))
            cypher_fail(BAD_TEMPORAL, "%s cannot be given without %s", field_defs[field].name,
                        field_defs[field_defs[field].needs].name);
    if (!(fields->given & 1 << first) && !(fields->selected & field_defs[first].parts))
        cypher_fail(BAD_TEMPORAL, "a %s needs the field %s", type_name(fields->type),
                    field_defs[first].name);
}

static bool
set_week_date(Fields *fields)
{
    CivilTime *civil = &fields->civil;
    WeekDate old = fields->selected & CLOCK_DATE ? week_date_of(*civil) : (WeekDate){0, 1, 1};

    civil->year = field_or(fields, FIELD_YEAR, old.year);
    return civil_set_week(civil, field_or(fields, FIELD_WEEK, old.week),
                          field_or(fields, FIELD_DAY_OF_WEEK, old.day));
}

/* False if there is no such day. A day that comes from another value stops at its month's end. */
static bool
set_date(Fields *fields)
{
    CivilTime *civil = &fields->civil;
    bool by_week = fields->given & (BIT(WEEK) | BIT(DAY_OF_WEEK));
    bool by_quarter = fields->given & (BIT(QUARTER) | BIT(DAY_OF_QUARTER));
    bool by_month = fields->given & (BIT(MONTH) | BIT(DAY));
    bool by_day = fields->given & BIT(ORDINAL_DAY);
    int quarter = (int) field_or(fields, FIELD_QUARTER, (civil->month + 2) / 3);

    if (by_week + by_quarter + by_month + by_day > 1)
        cypher_fail(BAD_TEMPORAL, "a date goes by only one of month, week, quarter and ordinalDay");
    if (by_week)
        return set_week_date(fields);
    civil->year = field_or(fields, FIELD_YEAR, civil->year);
    if (by_day)
        return civil_set_ordinal_day(civil, fields->values[FIELD_ORDINAL_DAY].integer);
    if (fields->given & BIT(DAY_OF_QUARTER))
        return civil_set_quarter(civil, quarter, fields->values[FIELD_DAY_OF_QUARTER].integer);
    civil->month = (int) field_or(fields, FIELD_MONTH, quarter * 3 - 2 + (civil->month - 1) % 3);
    civil->day = (int) field_or(fields, FIELD_DAY,
                                Min(civil->day, calendar_month_length(civil->year, civil->month)));
    return true;
}

/* False if one part of the fraction runs into a larger one that is given too. */
static bool
set_time(Fields *fields)
{
    CivilTime *civil = &fields->civil;
    int64 nanos = fields->is_truncation ? civil->nanos : 0;
    int64 room = nanos == 0 ? NANOS_PER_SECOND : nanos % 1000000 == 0 ? 1000000 : 1000;
    int64 unit = 1000000;

    civil->hour = (int) field_or(fields, FIELD_HOUR, civil->hour);
    civil->minute = (int) field_or(fields, FIELD_MINUTE, civil->minute);
    civil->second = (int) field_or(fields, FIELD_SECOND, civil->second);
    for (Field field = FIELD_MILLISECOND; field <= FIELD_NANOSECOND; field++, unit /= 1000)
        if (fields->given & 1 << field)
        {
            if (fields->values[field].integer * unit >= room)
                return false;
            nanos += fields->values[field].integer * unit;
            civil->nanos = (int32) nanos;
            room = unit;
        }
    return true;
}

/* A time of day has no date from which a named zone could tell its offset, so it takes today's. */
static Zone
given_zone(const Fields *fields)
{
    Zone zone = {0};

    if (fields->given & BIT(TIMEZONE))
        zone = zone_of_text(fields->values[FIELD_TIMEZONE]);
    if (zone.named != NULL && fields->type == VALUE_TIME)
        return (Zone){NULL, time_zone_offset(zone.named, statement_instant().seconds)};
    return zone;
}

static Value
finish(Fields *fields)
{
    ValueType type = fields->type;
    bool changes_zone = fields->given & BIT(TIMEZONE);
    Zone zone = given_zone(fields);
    DateTime datetime = {0};

    if (changes_zone && !(moment_parts(type) & CLOCK_OFFSET))
        cypher_fail(BAD_TEMPORAL, "a %s takes timezone only as its one field", type_name(type));
    require_larger_fields(fields);
    require_in_range(set_date(fields) && set_time(fields) &&
                         datetime_from_civil(&fields->civil, &datetime),
                     type);
    if (!(moment_parts(type) & CLOCK_OFFSET))
        return value_moment(type, datetime);
    if (!(fields->selected & CLOCK_OFFSET) || (changes_zone && fields->is_truncation))
    {
        require_in_range(datetime_place(&datetime, zone.named, zone.named ? NULL : &zone.offset),
                         type);
        return value_moment(type, datetime);
    }
    require_in_range(datetime_place(&datetime, type == VALUE_DATETIME ? fields->zone : NULL,
                                    &fields->civil.offset),
                     type);
    return changes_zone ? moment_at(type, datetime, zone) : value_moment(type, datetime);
}

static Fields
start(ValueType type)
{
    return (Fields){type, .civil = {1970, 1, 1}};
}

Value
moment_of_fields(ValueType type, const ValueMap *map)
{
    Fields fields = start(type);

    read_fields(&fields, map);
    if (fields.given == BIT(TIMEZONE))
        return moment_at(type, statement_instant(), given_zone(&fields));
    if (fields.given & EPOCH_FIELDS)
        select_epoch(&fields);
    return finish(&fields);
}

Value
moment_of_moment(ValueType type, Value other)
{
    Fields fields = start(type);

    select_parts(&fields, other, moment_parts(type) & ~CLOCK_OFFSET);
    return finish(&fields);
}

Value
moment_of_truncated(ValueType type, DateTime truncated, const ValueMap *changes)
{
    Fields fields = start(type);

    fields.is_truncation = true;
    select_parts(&fields, value_datetime(truncated), moment_parts(type) & ~CLOCK_OFFSET);
    if (changes != NULL)
        read_fields(&fields, changes);
    return finish(&fields);
}
