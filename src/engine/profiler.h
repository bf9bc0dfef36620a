/* profiler.h: shares a query's time out among its parts, and lays out the lines of its plan. */
#ifndef ENGINE_PROFILER_H
#define ENGINE_PROFILER_H

#include "lib/stringinfo.h"

typedef struct Profiler Profiler;

extern Profiler *profiler_create(void);

/* Adds the time from now on to *milliseconds, or to nothing. Returns what was charged until now. */
extern double *profiler_charge(Profiler *profiler, double *milliseconds);

/* Indents a line of a pipeline that is depth levels inside others. An arrow marks its first line.
 */
extern void profiler_indent(StringInfo line, int depth, const char *arrow, bool is_first);

#endif
