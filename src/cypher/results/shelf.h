/* shelf.h: where a cached script keeps one plan between calls. */
#ifndef CYPHER_SHELF_H
#define CYPHER_SHELF_H

typedef struct PlanShelf PlanShelf;

/* It and its plan last until the current memory context goes. */
extern PlanShelf *shelf_create(void);

/* The plan or NULL. Its memory becomes a child of the current context. */
extern void *shelf_take(PlanShelf *shelf);

/* Whether more than one call has come to take. Many texts come only once. */
extern bool shelf_is_wanted(const PlanShelf *shelf);

/* Takes over the plan's memory, unless that is large or the shelf is in use. */
extern void shelf_put(PlanShelf *shelf, void *plan, MemoryContext memory);

#endif
