/* child.h: computes in a child process, which an interrupt kills and whose memory is limited. */
#ifndef GEOS_CHILD_H
#define GEOS_CHILD_H

/*
 * Returns a varlena, or NULL for a failure of GEOS. It may allocate and raise errors, but must not
 * reach the catalogs, a toasted value or anything else in shared memory.
 */
typedef const void *(*ChildCall)(const void *argument);

/*
 * Gives what the call returns or raises, and after NULL, geos_last_error. Nothing else that the
 * call changes is kept. Raises 53200 if it needs more than graticule.memory_limit.
 */
extern void *call_in_child(ChildCall call, const void *argument);

#endif
