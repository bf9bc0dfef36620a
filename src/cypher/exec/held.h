/* held.h: passes the values that a statement holds from a parallel worker to its leader. */
#ifndef CYPHER_HELD_H
#define CYPHER_HELD_H

#include "lib/stringinfo.h"

#include "value/term.h"

/* For a Job, whose state is the Execution. The key of a value arrives as that value's key. */
extern void cypher_write_held(void *execution, TermId id, StringInfo message);
extern TermId cypher_read_held(void *execution, StringInfo message);

#endif
