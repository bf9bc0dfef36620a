/* temporal.c: reads and writes ISO 8601, on the C library's calendar. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "base/buffer.h"
#include "base/failure.h"
#include "base/memory.h"
#include "base/temporal.h"

#define YEAR_LIMIT 999999999

static void
require_range(bool holds)
{
    if (!holds)
        fail("22008", "a date, a time or a duration is out of range");
}

static bool
accept_mark(const char **next, char mark)
{
    bool found = **next == mark;

    *next += found;
    return found;
}

static int64_t
read_number(const char **next, int64_t limit)
{
    char *end;
    int64_t number = strtoll(*next, &end, 10);

    require_range(end != *next && number >= -limit && number <= limit);
    *next = end;
    return number;
}

static int64_t
read_fraction(const char **next)
{
    int64_t nanos = 0;

    if (accept_mark(next, '.'))
        for (int64_t worth = NANOS_PER_SECOND / 10; isdigit((unsigned char) **next); worth /= 10)
            nanos += worth * (*(*next)++ - '0');
    return nanos;
}

/* Hours, and then minutes and seconds if they are there. */
static int64_t
read_clock(const char **next)
{
    int64_t seconds = 3600 * read_number(next, 24);

    for (int worth = 60; worth > 0 && accept_mark(next, ':'); worth /= 60)
        seconds += worth * read_number(next, 60);
    return seconds;
}

Moment
moment_parse(Text text, int parts)
{
    const char *next = text.data;
    Moment moment = {1970, 1, 1};

    if (parts & MOMENT_DATE)
    {
        moment.year = read_number(&next, YEAR_LIMIT);
        moment.month = (int) -read_number(&next, 12);
        moment.day = (int) -read_number(&next, 31);
        accept_mark(&next, 'T');
    }
    if (parts & MOMENT_TIME)
    {
        moment.nanos = read_clock(&next) * NANOS_PER_SECOND;
        moment.nanos += read_fraction(&next);
    }
    if (accept_mark(&next, '+'))
        moment.offset = read_clock(&next);
    else if (accept_mark(&next, '-'))
        moment.offset = -read_clock(&next);
    accept_mark(&next, 'Z');
    if (accept_mark(&next, '['))
        moment.zone = (Text){next, strcspn(next, "]")};
    return moment;
}

static void
add_scaled(int64_t *total, int64_t count, int64_t worth)
{
    require_range(!__builtin_mul_overflow(count, worth, &count) &&
                  !__builtin_add_overflow(*total, count, total));
}

/* Leaves nanos from 0 to a second. */
static Duration
carry_nanos(Duration duration)
{
    add_scaled(&duration.seconds,
               duration.nanos / NANOS_PER_SECOND - (duration.nanos % NANOS_PER_SECOND < 0), 1);
    duration.nanos = (duration.nanos % NANOS_PER_SECOND + NANOS_PER_SECOND) % NANOS_PER_SECOND;
    return duration;
}

Duration
duration_parse(Text text)
{
    const char *next = text.data;
    Duration duration = {0};
    bool in_time = false;

    require_range(accept_mark(&next, 'P'));
    while (*next != '\0')
    {
        in_time |= accept_mark(&next, 'T');

        bool is_negative = *next == '-';
        int64_t count = read_number(&next, INT64_MAX);
        int64_t nanos = read_fraction(&next);
        char unit = *next;

        require_range(unit != '\0');
        next++;
        duration.nanos = is_negative ? -nanos : nanos;
        if (in_time)
            add_scaled(&duration.seconds, count, unit == 'H' ? 3600 : unit == 'M' ? 60 : 1);
        else if (unit == 'D')
            add_scaled(&duration.days, count, 1);
        else
            add_scaled(&duration.months, count, unit == 'Y' ? 12 : 1);
    }
    return carry_nanos(duration);
}

static char *
format_clock(int64_t seconds)
{
    return memory_format("%02d:%02d:%02d", (int) (seconds / 3600), (int) (seconds / 60 % 60),
                         (int) (seconds % 60));
}

char *
moment_format(const Moment *moment, int parts)
{
    Buffer out = {0};

    require_range(moment->nanos >= 0 && moment->nanos < SECONDS_PER_DAY * NANOS_PER_SECOND &&
                  moment->offset > -SECONDS_PER_DAY && moment->offset < SECONDS_PER_DAY);
    if (parts & MOMENT_DATE)
        buffer_add_string(&out, memory_format("%s%04" PRId64 "-%02d-%02d%s",
                                              moment->year < 0      ? "-"
                                              : moment->year > 9999 ? "+"
                                                                    : "",
                                              imaxabs(moment->year), moment->month, moment->day,
                                              parts & MOMENT_TIME ? "T" : ""));
    if (parts & MOMENT_TIME)
        buffer_add_string(&out, memory_format("%s.%09" PRId64,
                                              format_clock(moment->nanos / NANOS_PER_SECOND),
                                              moment->nanos % NANOS_PER_SECOND));
    if (parts & MOMENT_OFFSET)
        buffer_add_string(&out, memory_format("%c%.*s", moment->offset < 0 ? '-' : '+',
                                              moment->offset % 60 == 0 ? 5 : 8,
                                              format_clock(imaxabs(moment->offset))));
    if (moment->zone.data != NULL)
        buffer_add_string(&out, memory_format("[%s]", text_to_string(moment->zone)));
    return memory_copy(buffer_text(&out));
}

char *
duration_format(Duration duration)
{
    duration = carry_nanos(duration);

    bool is_negative = duration.seconds < 0;
    uint64_t seconds = is_negative ? -(uint64_t) duration.seconds - (duration.nanos > 0)
                                   : (uint64_t) duration.seconds;
    int64_t nanos =
        is_negative && duration.nanos > 0 ? NANOS_PER_SECOND - duration.nanos : duration.nanos;

    return memory_format("P%" PRId64 "M%" PRId64 "DT%s%" PRIu64 ".%09" PRId64 "S", duration.months,
                         duration.days, is_negative ? "-" : "", seconds, nanos);
}

int64_t
moment_days(const Moment *moment)
{
    struct tm date = {
        .tm_year = (int) moment->year - 1900, .tm_mon = moment->month - 1, .tm_mday = moment->day};

    return timegm(&date) / SECONDS_PER_DAY;
}

int64_t
moment_seconds(const Moment *moment)
{
    return moment_days(moment) * SECONDS_PER_DAY + moment->nanos / NANOS_PER_SECOND;
}

Moment
moment_from_seconds(int64_t seconds, int64_t nanos)
{
    struct tm date;

    require_range(nanos >= 0 && nanos < NANOS_PER_SECOND &&
                  gmtime_r(&(time_t){seconds}, &date) != NULL);
    return (Moment){date.tm_year + INT64_C(1900), date.tm_mon + 1, date.tm_mday,
                    (date.tm_hour * 3600 + date.tm_min * 60 + date.tm_sec) * NANOS_PER_SECOND +
                        nanos};
}

Moment
moment_from_days(int64_t days)
{
    int64_t seconds = 0;

    add_scaled(&seconds, days, SECONDS_PER_DAY);
    return moment_from_seconds(seconds, 0);
}
