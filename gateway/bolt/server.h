/* server.h: Bolt 5, the protocol of Neo4j's drivers. */
#ifndef BOLT_SERVER_H
#define BOLT_SERVER_H

/* Gives a waiting client a thread. */
extern void bolt_accept(int listener);

#endif
