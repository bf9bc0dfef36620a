/* message.h: Gremlin Server's requests and responses, in GraphBinary or GraphSON 3. */
#ifndef GREMLIN_MESSAGE_H
#define GREMLIN_MESSAGE_H

#include "base/failure.h"
#include "base/json.h"

typedef enum Status
{
    STATUS_SUCCESS = 200,
    STATUS_NO_CONTENT = 204,
    STATUS_PARTIAL_CONTENT = 206,
    STATUS_UNAUTHORIZED = 401,
    STATUS_FORBIDDEN = 403,
    STATUS_AUTHENTICATE = 407,
    STATUS_MALFORMED = 498,
    STATUS_INVALID_ARGUMENTS = 499,
    STATUS_SERVER_ERROR = 500,
    STATUS_TEMPORARY = 596,
    STATUS_EVALUATION_ERROR = 597,
    STATUS_TIMEOUT = 598
} Status;

typedef struct Request
{
    bool is_binary; /* GraphBinary */
    char id[37];    /* a UUID; empty until that is read */
    Text operation;
    Text processor;
    const Json *arguments;
} Request;

/* Fills in the request as it goes, so that after a failure there is enough to answer with. */
extern void request_read(Request *request, Text message, bool is_text);

/* Results for one response, already encoded. */
typedef struct Batch
{
    const Request *request;
    bool gives_traversers;
    bool omits_properties;
    bool gives_metrics; /* each result is that of profile() */
    Buffer items;       /* lasting */
    int64_t count;
} Batch;

/* Takes a row of gremlin_graphson. */
extern void batch_add(Batch *batch, Text row);

/* In request memory. batch and failure may be NULL. */
extern Text response_write(const Request *request, Status status, const Batch *batch,
                           const Failure *failure);

extern Status status_of_failure(const Failure *failure);

#endif
