/*
 * far_ends.h: the only vertices that a hop need reach, as the filters after it tell.
 *
 * The filters still run, so this may name too many vertices but never too few.
 */
#ifndef GREMLIN_FAR_ENDS_H
#define GREMLIN_FAR_ENDS_H

#include "gremlin/exec/stage.h"

typedef struct FarEnds FarEnds;

/* For a hop that gives vertices or else edges. In the run's memory; NULL if any vertex may pass. */
extern FarEnds *far_ends_find(const Stage *hop, Token direction, bool gives_vertices);

/*
 * The vertices for one traverser that the hop is given, ascending and valid until the next call.
 * Returns how many, or -1 if they are unknown or more than most.
 */
extern int64 far_ends_terms(FarEnds *ends, const Traverser *traverser, int64 most,
                            const TermId **terms);

#endif
