/* connection.h: one Bolt connection, and what the files of this folder share. */
#ifndef BOLT_CONNECTION_H
#define BOLT_CONNECTION_H

#include <stdio.h>

#include "bolt/chunks.h"
#include "bolt/packstream.h"
#include "net/stream.h"
#include "postgres/pool.h"

typedef enum MessageTag
{
    MESSAGE_HELLO = 0x01,
    MESSAGE_GOODBYE = 0x02,
    MESSAGE_RESET = 0x0F,
    MESSAGE_RUN = 0x10,
    MESSAGE_BEGIN = 0x11,
    MESSAGE_COMMIT = 0x12,
    MESSAGE_ROLLBACK = 0x13,
    MESSAGE_DISCARD = 0x2F,
    MESSAGE_PULL = 0x3F,
    MESSAGE_TELEMETRY = 0x54,
    MESSAGE_ROUTE = 0x66,
    MESSAGE_LOGON = 0x6A,
    MESSAGE_LOGOFF = 0x6B,
    MESSAGE_SUCCESS = 0x70,
    MESSAGE_RECORD = 0x71,
    MESSAGE_IGNORED = 0x7E,
    MESSAGE_FAILURE = 0x7F
} MessageTag;

/* Bits, since a message may be allowed in several. */
typedef enum BoltState
{
    STATE_NEW = 1,
    STATE_LOGGED_OFF = 2,
    STATE_READY = 4,
    STATE_STREAMING = 8, /* the result of a query outside a transaction */
    STATE_TRANSACTION = 16,
    STATE_FAILED = 32,
    STATE_CLOSED = 64
} BoltState;

/* A query whose rows have not all been pulled. */
typedef struct Result
{
    struct Result *next;
    int64_t id;
    const char *type; /* Bolt's word for whether it reads or writes */
    FILE *spool;      /* its rows, once a later query has needed the backend; or NULL */
} Result;

typedef struct Bolt
{
    Stream stream;
    int minor_version;
    BoltState state;
    Login login;

    Dechunker dechunker;
    Inbox inbox;
    int resets; /* in the inbox */

    Backend *backend;
    Buffer graph;    /* of the transaction or the query */
    Result *results; /* the newest first */
    int result_count;
    int64_t next_id;
} Bolt;

/* messages.c: answers one message. If it fails, bolt_report answers instead. */
extern void bolt_answer(Bolt *bolt, Text message);
extern void bolt_report(Bolt *bolt, const Failure *failure);

/* Queue a message. The metadata is a plain JSON object, or NULL. */
extern void bolt_send(Bolt *bolt, const Buffer *message);
extern void bolt_succeed(Bolt *bolt, const Json *metadata);

/* queries.c: each takes the fields of its message. */
extern void bolt_run(Bolt *bolt, Json *const *fields);
extern void bolt_pull(Bolt *bolt, Json *const *fields);
extern void bolt_discard(Bolt *bolt, Json *const *fields);
extern void bolt_begin(Bolt *bolt, Json *const *fields);
extern void bolt_commit(Bolt *bolt, Json *const *fields);

/* Cancels and rolls back whatever is open. */
extern void bolt_abandon(Bolt *bolt);

/* The graph that a message's extra fields ask for. */
extern Text bolt_graph(const Json *extra);

/* errors.c: Neo4j's code for it. */
extern const char *bolt_error_code(const Failure *failure);

#endif
