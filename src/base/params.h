/* params.h: the argument params, in which a graph query is given its variables. */
#ifndef BASE_PARAMS_H
#define BASE_PARAMS_H

#include "nodes/pg_list.h"
#include "utils/jsonb.h"

/* Its members as JsonbPairs, which point into it. Raises 22023 unless it is an object. */
extern List *params_members(Jsonb *params);

#endif
