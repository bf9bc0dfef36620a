/* number_ranges.h: where among the ids the numbers of an interval lie, whatever their types. */
#ifndef SPARQL_NUMBER_RANGES_H
#define SPARQL_NUMBER_RANGES_H

#include "value/term.h"

#define MAX_OBJECT_RANGES 6

/* Ascending ranges that hold every object that can pass some filter. None means no limit. */
typedef struct ObjectRanges
{
    int count;
    TermRange ranges[MAX_OBJECT_RANGES];
} ObjectRanges;

typedef struct NumberInterval
{
    double low;
    double high;
} NumberInterval;

/* The numbers that may compare as equal to a term, once either is rounded to the other's type.
 * False unless the term is an inline number. */
extern bool interval_around(TermId id, NumberInterval *interval);

/* The ranges may hold other numbers too. */
extern ObjectRanges interval_ranges(NumberInterval interval);

#endif
