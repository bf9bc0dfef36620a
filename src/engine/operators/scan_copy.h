/* scan_copy.h: the state of a scan, and its way of joining rows once it has a copy of its facts. */
#ifndef ENGINE_SCAN_COPY_H
#define ENGINE_SCAN_COPY_H

#include "engine/operators/copy_walk.h"
#include "engine/operators/operators.h"
#include "engine/source/id_filter.h"
#include "engine/source/lazy_copy.h"

typedef struct Scan
{
    Operator base;
    ScanPlan plan;
    SourceScan *facts;
    int wanted;                      /* the columns to read, where a row leaves them open */
    int same_as[FACT_COLUMNS];       /* an earlier column with the same variable, or -1 */
    InputRef inputs[FACT_COLUMNS];   /* of the given and the optional columns */
    OutputRef outputs[FACT_COLUMNS]; /* NULL where it binds nothing */
    bool repeats_variable;
    LazyCopy lazy;
    bool may_walk;    /* it gives all the facts that lazy names */
    IdFilter *filter; /* empty between calls */

    /* The current row's matches. */
    bool is_seeking; /* or else they are in the copy */
    Fact sought;
    int open; /* the columns of sought that are read */
    int range;
    FactBatch batch;
    int64 position; /* in that batch, or in the copy */
    CopyWalk walk;
} Scan;

/* As an operator's expand, for a row that has a key. */
extern void scan_join_with_copy(Scan *scan, const FactCopy *copy);

#endif
