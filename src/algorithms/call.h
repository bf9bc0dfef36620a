/* call.h: what the SQL functions of the algorithms share. The graph is always the first argument.
 */
#ifndef ALGORITHMS_CALL_H
#define ALGORITHMS_CALL_H

#include "nodes/execnodes.h"

#include "algorithms/edges.h"

#define MOST_COLUMNS 6

typedef struct AlgorithmCall
{
    FunctionCallInfo fcinfo;
    Graph *graph;
    MemoryContext memory; /* counts against the memory limit */
    MemoryContext outer;

    int column; /* the next of the row that is being made */
    Datum values[MOST_COLUMNS];
    bool nulls[MOST_COLUMNS];
    bool is_text[MOST_COLUMNS];
} AlgorithmCall;

/* False if one of the first so many arguments is null, for which there are no rows. */
extern bool algorithm_begin(AlgorithmCall *call, FunctionCallInfo fcinfo, int required);
extern Datum algorithm_end(AlgorithmCall *call);

/* From the arguments at these places; -1 for one that the function lacks. */
extern EdgeChoice edge_choice_of(FunctionCallInfo fcinfo, int weight, int reverse_weight,
                                 int labels);

/* The texts of an array that are not null. */
extern List *texts_of(FunctionCallInfo fcinfo, int argument);

/* Raises 22023 for a null, or a number below least. */
extern int integer_of(FunctionCallInfo fcinfo, int argument, const char *name, int least);

/* These add the row's columns in turn, and give the row with the last. TERM_NONE is a null. */
extern void put_value(AlgorithmCall *call, Datum value);
extern void put_element(AlgorithmCall *call, TermId element);

#endif
