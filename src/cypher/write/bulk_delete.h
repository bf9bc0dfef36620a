/* bulk_delete.h: gathers what a DELETE clause deletes, and removes it all at the clause's end. */
#ifndef CYPHER_BULK_DELETE_H
#define CYPHER_BULK_DELETE_H

#include "cypher/exec/execution.h"

typedef struct BulkDelete BulkDelete;

extern BulkDelete *bulk_delete_create(Execution *execution, bool detaches);

/* False for an id that must go through cypher_delete instead. */
extern bool bulk_delete_take(BulkDelete *bulk, TermId id);

/* is_read_later says that rows may still hold the elements. */
extern void bulk_delete_finish(BulkDelete *bulk, bool is_read_later);

#endif
