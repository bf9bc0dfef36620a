/* time_zone.c: looks up named time zones and their offsets. */
#include "graticule.h"

#include "datatype/timestamp.h"

#include "value/scalar/time_zone.h"

/* 400 years. */
#define CYCLE_SECONDS (INT64CONST(146097) * SECS_PER_DAY)

/* The server also takes POSIX rules such as "UTC+1", whose sign is the reverse of ISO 8601's. */
static bool
is_zone_with_digits(const char *name)
{
    static const char *const names[] = {"EST5EDT", "CST6CDT", "MST7MDT", "PST8PDT", "GMT0"};

    for (size_t i = 0; i < lengthof(names); i++)
        if (pg_strcasecmp(name, names[i]) == 0)
            return true;
    return pg_strncasecmp(name, "Etc/GMT", strlen("Etc/GMT")) == 0 &&
           strlen(name) <= strlen("Etc/GMT+12");
}

TimeZone
time_zone_find(const char *name, size_t length)
{
    char copy[TZ_STRLEN_MAX + 1];

    if (length == 0 || length > TZ_STRLEN_MAX)
        return NULL;
    for (size_t i = 0; i < length; i++)
        if (!isalnum((uint8) name[i]) && (name[i] == '\0' || strchr("/_+-", name[i]) == NULL))
            return NULL;
    memcpy(copy, name, length);
    copy[length] = '\0';
    if (strpbrk(copy, "0123456789") != NULL && !is_zone_with_digits(copy))
        return NULL;

    pg_tz *zone = pg_tzset(copy);

    /* The name of a rule comes back in capitals, and that of a file as the file has it. */
    if (zone == NULL || strncmp(pg_get_timezone_name(zone), "ETC/", strlen("ETC/")) == 0)
        return NULL;
    return pg_tz_acceptable(zone) ? zone : NULL;
}

const char *
time_zone_name(TimeZone zone)
{
    return pg_get_timezone_name(unconstify(pg_tz *, zone));
}

int32
time_zone_offset(TimeZone zone, int64 instant)
{
    /* Long before and long after our time, a zone's offsets repeat with the calendar. */
    pg_time_t near = instant % CYCLE_SECONDS;

    if (near != instant)
        near += instant < 0 ? -CYCLE_SECONDS : CYCLE_SECONDS;

    const struct pg_tm *shown = pg_localtime(&near, zone);

    return shown == NULL ? 0 : (int32) shown->tm_gmtoff;
}

static bool
shows(TimeZone zone, int64 local, int32 offset)
{
    return time_zone_offset(zone, local - offset) == offset;
}

int32
time_zone_local_offset(TimeZone zone, int64 local, const int32 *preferred)
{
    if (preferred != NULL && shows(zone, local, *preferred))
        return *preferred;

    int32 before = time_zone_offset(zone, local - SECS_PER_DAY);
    int32 after = time_zone_offset(zone, local + SECS_PER_DAY);

    return before != after && !shows(zone, local, before) && shows(zone, local, after) ? after
                                                                                       : before;
}
