/* temporal.c: makes, reads, orders and computes with dates, times and durations. */
#include "graticule.h"

#include "value/property/number.h"
#include "value/property/temporal.h"

int
moment_parts(ValueType type)
{
    static const int parts[VALUE_DURATION] = {
        [VALUE_DATETIME] = CLOCK_DATE | CLOCK_TIME | CLOCK_OFFSET,
        [VALUE_LOCAL_DATETIME] = CLOCK_DATE | CLOCK_TIME,
        [VALUE_DATE] = CLOCK_DATE,
        [VALUE_TIME] = CLOCK_TIME | CLOCK_OFFSET,
        [VALUE_LOCAL_TIME] = CLOCK_TIME,
    };

    return parts[type];
}

Value
value_moment(ValueType type, DateTime datetime)
{
    int parts = moment_parts(type);
    int64 local = datetime.seconds + datetime.offset;
    int64 time = floor_modulo(local, SECS_PER_DAY);
    int32 offset = parts & CLOCK_OFFSET ? datetime.offset : 0;
    Value value = value_datetime((DateTime){(parts & CLOCK_DATE ? local - time : 0) +
                                                (parts & CLOCK_TIME ? time : 0) - offset,
                                            parts & CLOCK_TIME ? datetime.nanos : 0, offset,
                                            type == VALUE_DATETIME ? datetime.zone : NULL});

    value.type = type;
    return value;
}

bool
temporal_parse(const char *text, size_t length, ValueType type, Value *result)
{
    DateTime datetime;
    Duration duration;

    if (type == VALUE_DURATION ? !duration_parse(text, length, &duration)
                               : !iso8601_parse(text, length, moment_parts(type), &datetime))
        return false;
    *result = type == VALUE_DURATION ? value_duration(duration) : value_moment(type, datetime);
    return true;
}

void
temporal_print(StringInfo out, Value value, TimeStyle style)
{
    if (value.type == VALUE_DURATION)
        duration_print(out, *value.duration);
    else
        iso8601_print(out, *value.datetime, moment_parts(value.type), style);
}

static const char *
zone_name(const DateTime *datetime)
{
    return datetime->zone != NULL ? time_zone_name(datetime->zone) : "";
}

int
temporal_order(Value left, Value right)
{
    if (left.type != right.type)
        return left.type < right.type ? -1 : 1;
    if (left.type == VALUE_DURATION)
        return duration_compare(*left.duration, *right.duration);

    int order = datetime_compare(*left.datetime, *right.datetime);

    if (order == 0)
        order = left.datetime->offset - right.datetime->offset;
    if (order == 0)
        order = strcmp(zone_name(left.datetime), zone_name(right.datetime));
    return (order > 0) - (order < 0);
}

static void
require_in_range(bool is_in_range, ValueType type)
{
    if (!is_in_range)
        ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
                errmsg("%s is out of range", type == VALUE_DURATION ? "the duration" : "the date"),
                errdetail("ArithmeticError: NumberOutOfRange."));
}

static bool
move_moment(DateTime *datetime, int parts, Duration duration, int sign)
{
    if (!(parts & CLOCK_DATE))
        return datetime_add(datetime, sign * (duration.seconds % SECS_PER_DAY),
                            sign * duration.nanos);
    if (duration.seconds == PG_INT64_MIN || !datetime_add_months(datetime, sign * duration.months))
        return false;
    if (!(parts & CLOCK_TIME))
        return datetime_add_days(datetime,
                                 sign * (duration.days + duration.seconds / SECS_PER_DAY));
    return datetime_add_days(datetime, sign * duration.days) &&
           datetime_add(datetime, sign * duration.seconds, sign * duration.nanos);
}

Value
temporal_add(Value value, Value duration, int sign)
{
    if (value.type == VALUE_DURATION)
    {
        Duration sum;

        require_in_range(duration_add(*value.duration, *duration.duration, sign, &sum), value.type);
        return value_duration(sum);
    }

    DateTime moved = *value.datetime;

    require_in_range(move_moment(&moved, moment_parts(value.type), *duration.duration, sign),
                     value.type);
    return value_moment(value.type, moved);
}

Value
temporal_multiply(Value duration, Value number)
{
    Duration product;

    require_in_range(
        value_is_integer(number)
            ? duration_multiply(*duration.duration, number.integer, &product)
            : duration_scale(*duration.duration, number_to_double(number), 1, &product),
        VALUE_DURATION);
    return value_duration(product);
}

Value
temporal_divide(Value duration, Value number)
{
    double divisor = number_to_double(number);
    Duration quotient;

    if (divisor == 0)
        ereport(ERROR, errcode(ERRCODE_DIVISION_BY_ZERO), errmsg("division by zero"),
                errdetail("ArithmeticError: DivisionByZero."));
    require_in_range(duration_scale(*duration.duration, 1, divisor, &quotient), VALUE_DURATION);
    return value_duration(quotient);
}
