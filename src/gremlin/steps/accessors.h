/* accessors.h: what several steps read of values and of the graph. */
#ifndef GREMLIN_ACCESSORS_H
#define GREMLIN_ACCESSORS_H

#include "gremlin/access/view.h"
#include "gremlin/exec/stage.h"

/* The part that a T or a Column names. Raises an error for a value that has none. */
extern Value value_part(Run *run, Value value, Token part);

/* Whether a step goes from a vertex to its edges or its neighbours, as out() and inE() do. */
extern bool step_is_hop(const Step *step);

/* Whether it is such a step that gives vertices. */
extern bool step_is_vertex_hop(const Step *step);

/* What a bound hop reads, or else a step whose arguments are property keys. */
extern Access *step_access(Run *run, const Step *step);

/* Hides the vertex properties that fail any of the step's visible() modulators. */
extern void access_restrict_for(Stage *stage, Access *access);

#endif
