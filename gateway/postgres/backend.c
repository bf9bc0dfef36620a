/* backend.c: runs prepared statements a row at a time, while it watches the client. */
#include "base/log.h"
#include "base/memory.h"
#include "postgres/backend.h"

#define ARGUMENT_LIMIT 8

/* A cancel that arrives before the statement has started is ignored, so it is repeated. */
#define CANCEL_INTERVAL 1000

static const char *
field_line(const PGresult *result, int field)
{
    const char *text = PQresultErrorField(result, field);

    return text == NULL ? "" : memory_format("\n%s", text);
}

/* Takes over the result, which may be NULL, and leaves the connection ready for more. */
static _Noreturn void
fail_with(Backend *backend, PGresult *result)
{
    const char *sqlstate = PQresultErrorField(result, PG_DIAG_SQLSTATE);

    PQclear(backend->row);
    backend->row = result;
    for (PGresult *rest; (rest = PQgetResult(backend->connection)) != NULL;)
        PQclear(rest);
    if (sqlstate == NULL)
        fail(CONNECTION_FAILED, "the connection to PostgreSQL was lost");
    fail(sqlstate, "%s%s%s", PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY),
         field_line(result, PG_DIAG_MESSAGE_DETAIL), field_line(result, PG_DIAG_MESSAGE_HINT));
}

static void
expect_success(Backend *backend, PGresult *result)
{
    if (PQresultStatus(result) != PGRES_COMMAND_OK)
        fail_with(backend, result);
    PQclear(result);
}

static void
prepare(Backend *backend, const Statement *statement)
{
    int i = 0;

    while (backend->prepared[i] != NULL && backend->prepared[i] != statement)
        i++;
    if (backend->prepared[i] == NULL)
        expect_success(backend,
                       PQprepare(backend->connection, statement->name, statement->sql, 0, NULL));
    backend->prepared[i] = statement;
}

static void
check_deadline(const Backend *backend)
{
    if (backend->deadline != 0 && clock_now() >= backend->deadline)
        fail(CANCELED, "the time that the client allowed has passed");
}

/* Text goes in binary, so that the server sees all its bytes, and checks their encoding. */
void
backend_send(Backend *backend, const Statement *statement, const Text *arguments)
{
    const char *values[ARGUMENT_LIMIT];
    int lengths[ARGUMENT_LIMIT];
    int formats[ARGUMENT_LIMIT];
    int count = (int) strlen(statement->arguments);

    prepare(backend, statement);
    for (int i = 0; i < count; i++)
    {
        if (arguments[i].length > INT32_MAX / 2)
            fail(TOO_LARGE, "a request is too large for PostgreSQL");
        formats[i] = statement->arguments[i] == 'b';
        values[i] = formats[i] || arguments[i].data == NULL ? arguments[i].data
                                                            : text_to_string(arguments[i]);
        lengths[i] = (int) arguments[i].length;
    }
    if (!PQsendQueryPrepared(backend->connection, statement->name, count, values, lengths, formats,
                             0))
        fail_with(backend, NULL);
    PQsetSingleRowMode(backend->connection);
}

static void
cancel(const Backend *backend)
{
    PGcancel *request = PQgetCancel(backend->connection);
    char problem[256];

    if (request != NULL && !PQcancel(request, problem, sizeof problem))
        log_line("could not cancel a query: %s", problem);
    PQfreeCancel(request);
}

/* Returns how long to wait before doing so again. */
static int
enforce_deadline(const Backend *backend)
{
    if (backend->deadline == 0)
        return WAIT_FOREVER;

    int64_t left = backend->deadline - clock_now();

    if (left <= 0)
        cancel(backend);
    return left > 0 && left < CANCEL_INTERVAL ? (int) left : CANCEL_INTERVAL;
}

/* After a cancel it reads on, since only the server knows whether the statement was committed. */
static PGresult *
next_result(Backend *backend)
{
    while (PQisBusy(backend->connection))
        if (client_wait_for(backend->client, PQsocket(backend->connection),
                            enforce_deadline(backend)) &&
            !PQconsumeInput(backend->connection))
            break;
    return PQgetResult(backend->connection);
}

bool
backend_next(Backend *backend, Text *row)
{
    while (!backend->repeats_row)
    {
        PQclear(backend->row);
        backend->row = NULL;

        PGresult *result = next_result(backend);

        if (result == NULL)
            return false;
        if (PQresultStatus(result) != PGRES_SINGLE_TUPLE &&
            PQresultStatus(result) != PGRES_TUPLES_OK)
            fail_with(backend, result);
        backend->row = result;
        if (PQntuples(result) > 0)
            break;
    }
    backend->repeats_row = false;
    *row = (Text){PQgetvalue(backend->row, 0, 0), PQgetlength(backend->row, 0, 0)};
    return true;
}

void
backend_put_back(Backend *backend)
{
    backend->repeats_row = true;
}

Text
backend_run(Backend *backend, const Statement *statement, const Text *arguments)
{
    Text last = {0};

    backend_send(backend, statement, arguments);
    for (Text row; backend_next(backend, &row);)
        last = (Text){memory_copy(row), row.length};
    return last;
}

void
backend_begin(Backend *backend, bool is_read_only)
{
    expect_success(backend,
                   PQexec(backend->connection, is_read_only ? "BEGIN READ ONLY" : "BEGIN"));
}

void
backend_commit(Backend *backend)
{
    if (PQtransactionStatus(backend->connection) != PQTRANS_INTRANS)
        fail(TRANSACTION_FAILED, "the transaction had failed, so it was rolled back");
    check_deadline(backend);
    client_mark_waiting(backend->client);

    PGresult *result = PQexec(backend->connection, "COMMIT");

    client_mark_active(backend->client);

    /* This must not look transient, or a driver would write the same again. */
    if (PQstatus(backend->connection) == CONNECTION_BAD)
    {
        PQclear(result);
        fail(COMMIT_UNKNOWN, "the connection to PostgreSQL was lost, and the transaction may or "
                             "may not be committed");
    }
    expect_success(backend, result);
}

void
backend_limit_time(Backend *backend, int64_t milliseconds)
{
    backend->deadline =
        milliseconds > 0 && milliseconds < INT64_MAX / 2 ? clock_now() + milliseconds : 0;
}

bool
backend_reset(Backend *backend)
{
    PGTransactionStatusType status = PQtransactionStatus(backend->connection);

    PQclear(backend->row);
    backend->row = NULL;
    backend->repeats_row = false;
    backend->deadline = 0;
    if (status == PQTRANS_ACTIVE)
        cancel(backend);
    else if (status == PQTRANS_INTRANS || status == PQTRANS_INERROR)
        PQclear(PQexec(backend->connection, "ROLLBACK"));
    return PQtransactionStatus(backend->connection) == PQTRANS_IDLE;
}
