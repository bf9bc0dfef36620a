/* update.h: applies the operations of an update request. */
#ifndef SPARQL_UPDATE_H
#define SPARQL_UPDATE_H

#include "sparql/execution.h"

typedef struct Modification Modification;

/* Plans an UPDATE_MODIFY. That needs no more than GRAPH_READ. */
extern Modification *modification_prepare(SparqlCall *call, const Update *update);

extern Execution *modification_execution(const Modification *modification);

/* This and the next return how many quads they removed and added. */
extern int64 modification_apply(Modification *modification);

/* Any other kind of operation. It may open call->graph anew. */
extern int64 management_apply(SparqlCall *call, const Update *update);

#endif
