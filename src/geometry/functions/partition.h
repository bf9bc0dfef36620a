/* partition.h: window functions that work out all the rows of a partition at once. */
#ifndef GEOMETRY_PARTITION_H
#define GEOMETRY_PARTITION_H

#include "windowapi.h"

#include "geometry/functions/arguments.h"

typedef struct Partition
{
    WindowObject window;
    int argument_count;
    Geometries geometries;  /* the first argument of the rows where it is not NULL, of one SRID and
                               any type */
    NullableDatum *results; /* one for each of those, at first NULL */
} Partition;

/* Another argument, as the partition's first row has it. Raises 22023 if it is NULL. */
extern Datum partition_argument(const Partition *partition, int index);

/* The current row's result. On the first row it calls compute, if there is any geometry. */
extern Datum partition_result(FunctionCallInfo fcinfo, void (*compute)(Partition *partition));

#endif
