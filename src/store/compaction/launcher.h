/*
 * launcher.h: starts the background worker that compacts a database's graphs.
 *
 * It is registered when it is needed, so nothing has to be preloaded.
 */
#ifndef STORE_LAUNCHER_H
#define STORE_LAUNCHER_H

/* Sees to it that the worker is running when this transaction commits. */
extern void compactor_request(bool by_writer);

/* Whether the server had no room for it, the last time that this backend asked. */
extern bool compactor_is_unavailable(void);

/* For the worker: the lock that shows it to be the database's only one. */
extern bool compactor_claim(void);
extern void compactor_resign(void);

#endif
