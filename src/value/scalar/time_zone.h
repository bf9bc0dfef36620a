/* time_zone.h: named time zones, from the server's own zone data. */
#ifndef VALUE_TIME_ZONE_H
#define VALUE_TIME_ZONE_H

#include "pgtime.h"

/* A zone lasts as long as the process, and each name has one address. */
typedef const pg_tz *TimeZone;

/* By a name such as "Europe/Stockholm", in any letter case. NULL if there is none. */
extern TimeZone time_zone_find(const char *name, size_t length);
extern const char *time_zone_name(TimeZone zone);

/* Seconds east of UTC at an instant, which is in seconds since 1970. */
extern int32 time_zone_offset(TimeZone zone, int64 instant);

/*
 * The offset at which the zone's clocks show a time, which is in seconds since 1970. For a time
 * that they show twice it is the preferred one if that is either, else the earlier. For a time that
 * they skip it is the offset before the jump.
 */
extern int32 time_zone_local_offset(TimeZone zone, int64 local, const int32 *preferred);

#endif
