/* coroutine.h: runs a function on a stack of its own, so that it can stop midway and go on later.
 */
#ifndef ENGINE_SQL_COROUTINE_H
#define ENGINE_SQL_COROUTINE_H

typedef struct Coroutine Coroutine;

/*
 * It lasts as long as the current memory context, which is also the one that body starts in. A body
 * that has not ended by then is left as an error would leave it.
 */
extern Coroutine *coroutine_create(void (*body)(void *argument), void *argument);

/* Runs the body until it yields, or returns false if it ends. An error in it is raised here. */
extern bool coroutine_resume(Coroutine *coroutine);

/*
 * For the body: goes back to coroutine_resume. Any SQL may run before this returns, so the body
 * must hold no buffer, table scan, subtransaction or error context callback.
 */
extern void coroutine_yield(Coroutine *coroutine);

#endif
