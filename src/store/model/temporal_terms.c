/* temporal_terms.c: packs dates and times into term ids. */
#include "graticule.h"

#include "store/model/temporal_terms.h"
#include "value/property/temporal.h"

#define QUARTER_HOUR (15 * SECS_PER_MINUTE)
#define MOST_QUARTERS 63

/* An id counts ticks from a first second, above the bits of the offset. */
typedef struct Packing
{
    TermTag tag;
    int64 first; /* in seconds since 1970 */
    int64 span;  /* in seconds */
    int64 tick_seconds;
    int32 ticks_per_second;
    int offset_bits;
} Packing;

#define DAYS(count) (INT64CONST(count) * SECS_PER_DAY)

static const Packing packings[VALUE_DURATION] = {
    /* The years 1700 to 2269. */
    [VALUE_DATETIME] = {TAG_DATETIME, -DAYS(98615), DAYS(208188), 1, 1000000, 7},

    /* The years 1000 to 2999. */
    [VALUE_LOCAL_DATETIME] = {TAG_LOCAL_DATETIME, -DAYS(354285), DAYS(730485), 1, 1000000},
    [VALUE_DATE] = {TAG_DATE, -DAYS(0x8000000000), DAYS(0x10000000000), SECS_PER_DAY, 1},
    [VALUE_LOCAL_TIME] = {TAG_LOCAL_TIME, 0, DAYS(1), 1, NANOS_PER_SECOND},
};

static bool
holds(const Packing *packing, int64 seconds)
{
    return seconds >= packing->first && seconds - packing->first < packing->span;
}

/* Rounds down to a tick, and keeps within the span. */
static TermId
term_at(const Packing *packing, DateTime datetime)
{
    if (datetime.seconds < packing->first)
        datetime = (DateTime){packing->first};
    else if (!holds(packing, datetime.seconds))
        datetime = (DateTime){packing->first + packing->span - 1, NANOS_PER_SECOND - 1};

    uint64 ticks =
        (datetime.seconds - packing->first) / packing->tick_seconds * packing->ticks_per_second +
        datetime.nanos / (NANOS_PER_SECOND / packing->ticks_per_second);

    return term_make(packing->tag, ticks << packing->offset_bits);
}

TermId
term_from_moment(Value moment)
{
    const Packing *packing = &packings[moment.type];
    DateTime datetime = *moment.datetime;
    int quarters = datetime.offset / QUARTER_HOUR;

    if (!holds(packing, datetime.seconds) || datetime.zone != NULL ||
        datetime.nanos % (NANOS_PER_SECOND / packing->ticks_per_second) != 0 ||
        datetime.offset % QUARTER_HOUR != 0 || abs(quarters) > MOST_QUARTERS)
        return TERM_NONE;
    return term_at(packing, datetime) | (packing->offset_bits > 0 ? quarters + MOST_QUARTERS : 0);
}

Value
term_moment(TermId term)
{
    ValueType type = VALUE_DATETIME;

    while (packings[type].tag != term_tag(term))
        type++;

    const Packing *packing = &packings[type];
    int64 ticks = (int64) (term - term_make(packing->tag, 0)) >> packing->offset_bits;
    int64 whole = ticks / packing->ticks_per_second;
    DateTime datetime = {packing->first + Min(whole, packing->span / packing->tick_seconds) *
                                              packing->tick_seconds,
                         (int32) (ticks % packing->ticks_per_second) *
                             (NANOS_PER_SECOND / packing->ticks_per_second)};

    if (packing->offset_bits > 0)
        datetime.offset = ((int) (term & TERM_OFFSET_MASK) - MOST_QUARTERS) * QUARTER_HOUR;
    if (!holds(packing, datetime.seconds) || !datetime_is_valid(datetime))
        fail(ERRCODE_DATA_CORRUPTED, "a stored date is damaged");
    return value_moment(type, datetime);
}

TermRange
moment_term_range(ValueType type, const DateTime *low, const DateTime *high)
{
    const Packing *packing = &packings[type];

    if (packing->span == 0)
        return (TermRange){TERM_MAX, TERM_NONE};
    return (TermRange){
        term_at(packing, low != NULL ? *low : (DateTime){PG_INT64_MIN}),
        term_at(packing, high != NULL ? *high : (DateTime){packing->first + packing->span}) |
            ((1 << packing->offset_bits) - 1)};
}
