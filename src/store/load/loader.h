/*
 * loader.h: adds or removes many facts at once, within maintenance_work_mem and half of
 * graticule.memory_limit.
 *
 * Cursors do not see the facts before loader_finish. Terms come from dictionary_add as usual. A
 * small load joins the recent changes. A large one is sorted and written as packed blocks, for
 * which it makes its transaction the graph's only writer.
 */
#ifndef STORE_LOADER_H
#define STORE_LOADER_H

#include "store/graph.h"

typedef struct FactLoader FactLoader;

extern FactLoader *loader_begin(Graph *graph);

/* For facts to be taken out. It is the only writer no sooner than if they went one by one. */
extern FactLoader *loader_begin_removing(Graph *graph);

extern void loader_add(FactLoader *loader, const Fact *fact);

/* Frees the loader. Returns how many of the facts changed the graph. */
extern int64 loader_finish(FactLoader *loader);

#endif
