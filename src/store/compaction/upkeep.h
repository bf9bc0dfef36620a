/* upkeep.h: what the background worker does for one graph. */
#ifndef STORE_UPKEEP_H
#define STORE_UPKEEP_H

#include "datatype/timestamp.h"

#include "store/heap/tables.h"

/* What the worker remembers of a table. Zero all but the first field to begin. */
typedef struct GraphWatch
{
    Oid table;
    bool has_failed;
    RowOrigin idle_at;         /* the last row, when the graph was found to need nothing */
    TimestampTz removals_seen; /* first, since the last sweep; 0 if none */
    uint64 dead_bytes[TABLE_KINDS];
} GraphWatch;

typedef enum Upkeep
{
    UPKEEP_NONE,
    UPKEEP_LATER, /* there is work that is not due yet, or rows that are not committed */
    UPKEEP_DONE
} Upkeep;

/* Runs transactions of its own, and waits for no lock that a user may hold for long. */
extern Upkeep graph_tend(GraphWatch *watch);

#endif
