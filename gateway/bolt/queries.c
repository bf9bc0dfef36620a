/*
 * queries.c: queries and transactions. cypher_stream gives a heading, then rows, which are arrays,
 * and then counts. Rows that the client has not pulled wait in PostgreSQL's socket.
 */
#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/options.h"
#include "bolt/connection.h"

#define OPEN_RESULT_LIMIT 1000
#define LAST_QUERY (-1)

#define CYPHER_CALL "SELECT graticule.cypher_stream($1, $2, $3)"

static const Statement any_query = {"cypher", "bbs", CYPHER_CALL};
static const Statement reading_query = {
    "cypher_read", "bbs", CYPHER_CALL " FROM set_config('transaction_read_only', 'on', true)"};

Text
bolt_graph(const Json *extra)
{
    const Json *name = json_get(extra, "db");

    if (json_get(extra, "imp_user") != NULL)
        fail(NO_PRIVILEGE, "impersonation is not supported");
    if (name != NULL && json_text(name).length > 0)
        return name->text;
    return text_of(options.default_graph != NULL ? options.default_graph : "neo4j");
}

static bool
only_reads(const Json *extra)
{
    const Json *mode = json_get(extra, "mode");

    return mode != NULL && text_is(json_text(mode), "r");
}

static void
acquire(Bolt *bolt, const Json *extra)
{
    const Json *timeout = json_get(extra, "tx_timeout");

    buffer_clear(&bolt->graph);
    buffer_add(&bolt->graph, bolt_graph(extra));
    bolt->backend = pool_acquire(&bolt->login, bolt->stream.client);
    bolt->next_id = 0;
    if (timeout != NULL)
        backend_limit_time(bolt->backend, json_to_integer(timeout));
}

static void
close_result(Bolt *bolt, Result **link)
{
    Result *result = *link;

    *link = result->next;
    bolt->result_count--;
    if (result->spool != NULL)
        fclose(result->spool);
    free(result);
}

void
bolt_abandon(Bolt *bolt)
{
    while (bolt->results != NULL)
        close_result(bolt, &bolt->results);
    pool_release(&bolt->backend);
}

static void
check_spool(bool holds)
{
    if (!holds)
        fail(SYSTEM_ERROR, "could not keep a result in a temporary file: %m");
}

/* A transaction may have several results open, but a backend only one. */
static void
spool(Bolt *bolt, Result *result)
{
    check_spool((result->spool = tmpfile()) != NULL);
    for (Text row; backend_next(bolt->backend, &row);)
        check_spool(fwrite(&row.length, sizeof row.length, 1, result->spool) == 1 &&
                    fwrite(row.data, row.length, 1, result->spool) == 1);
    check_spool(fseek(result->spool, 0, SEEK_SET) == 0);
}

static Text
next_row(Bolt *bolt, Result *result)
{
    Text row;

    if (result->spool == NULL)
    {
        if (!backend_next(bolt->backend, &row))
            fail(SYSTEM_ERROR, "a result ended too soon");
        return row;
    }
    check_spool(fread(&row.length, sizeof row.length, 1, result->spool) == 1);

    char *data = memory_take(row.length);

    check_spool(fread(data, row.length, 1, result->spool) == 1);
    return (Text){data, row.length};
}

static void
put_back(Bolt *bolt, Result *result, Text row)
{
    if (result->spool == NULL)
        backend_put_back(bolt->backend);
    else
        check_spool(fseek(result->spool, -(long) (sizeof row.length + row.length), SEEK_CUR) == 0);
}

static Text
parameters_text(const Json *map)
{
    Buffer text = {0};

    if (!json_has_type(map, "g:Map"))
        fail(MALFORMED, "the parameters must be a map");
    buffer_add_byte(&text, '{');
    for (const Json *key = map->first; key != NULL; key = key->next->next)
    {
        buffer_add_string(&text, key == map->first ? "" : ",");
        json_write_string(&text, key->text);
        buffer_add_byte(&text, ':');
        json_write_parameter(&text, key->next);
    }
    buffer_add_byte(&text, '}');
    return buffer_text(&text);
}

static Result *
open_result(Bolt *bolt)
{
    if (bolt->result_count == OPEN_RESULT_LIMIT)
        fail(TOO_LARGE, "a transaction may have at most %d results that are not read to their end",
             OPEN_RESULT_LIMIT);
    if (bolt->results != NULL && bolt->results->spool == NULL)
        spool(bolt, bolt->results);

    Result *result = malloc(sizeof(Result));

    if (result == NULL)
        fail(OUT_OF_MEMORY, "the gateway is out of memory");
    *result = (Result){bolt->results, bolt->next_id++};
    bolt->results = result;
    bolt->result_count++;
    return result;
}

void
bolt_run(Bolt *bolt, Json *const *fields)
{
    Text query = json_text(fields[0]);
    Text parameters = parameters_text(fields[1]);
    bool stands_alone = bolt->state == STATE_READY;

    if (stands_alone)
    {
        acquire(bolt, fields[2]);
        bolt->state = STATE_STREAMING;
    }

    Result *result = open_result(bolt);

    backend_send(bolt->backend, stands_alone && only_reads(fields[2]) ? &reading_query : &any_query,
                 (Text[]){buffer_text(&bolt->graph), query, parameters});

    const Json *heading = json_parse(next_row(bolt, result));
    Json *metadata = json_create(JSON_OBJECT, NULL);
    bool writes = json_is_true(json_get(heading, "writes"));
    const Json *columns = json_add(metadata, "fields", json_require(heading, "columns"));

    result->type = !writes ? "r" : columns->count > 0 ? "rw" : "w";
    json_add(metadata, "t_first", json_integer(NULL, 0));
    if (!stands_alone)
        json_add(metadata, "qid", json_integer(NULL, result->id));
    bolt_succeed(bolt, metadata);
}

static void
send_record(Bolt *bolt, Text row)
{
    const Json *values = json_parse(row);
    Buffer message = {0};

    pack_structure(&message, MESSAGE_RECORD, 1);
    pack_list(&message, values->count);
    json_foreach (value, values)
        pack_result(&message, value);
    bolt_send(bolt, &message);
}

/* Passes on or drops that many rows, or all for -1. Returns the counts, or NULL if rows remain. */
static Json *
consume(Bolt *bolt, Result *result, int64_t count, bool sends)
{
    for (MemoryMark mark = memory_mark();; memory_release(mark))
    {
        Text row = next_row(bolt, result);

        if (row.data[0] != '[')
        {
            Json *counts = json_parse(row);

            /* Outside a transaction, this waits for the commit. */
            while (result->spool == NULL && backend_next(bolt->backend, &row))
                continue;
            return counts;
        }
        if (count-- == 0)
        {
            put_back(bolt, result, row);
            return NULL;
        }
        if (sends)
            send_record(bolt, row);
    }
}

static Json *
summary_of(const Bolt *bolt, const Result *result, Json *counts)
{
    Json *summary = json_create(JSON_OBJECT, NULL);

    if (counts == NULL)
    {
        json_add(summary, "has_more", json_boolean(true));
        return summary;
    }
    json_add(summary, "type", json_string(NULL, result->type));
    json_add(summary, "t_last", json_integer(NULL, 0));
    json_add(summary, "db", json_scalar(JSON_STRING, NULL, buffer_text(&bolt->graph)));
    if (counts->count > 0)
        json_add(json_add(summary, "stats", counts), "contains-updates", json_boolean(true));
    return summary;
}

static void
pull_or_discard(Bolt *bolt, const Json *extra, bool sends)
{
    int64_t count = json_to_integer(json_require(extra, "n"));
    int64_t id =
        json_get(extra, "qid") == NULL ? LAST_QUERY : json_to_integer(json_get(extra, "qid"));
    Result **link = &bolt->results;

    while (*link != NULL && (*link)->id != (id == LAST_QUERY ? bolt->next_id - 1 : id))
        link = &(*link)->next;
    if (*link == NULL || count == 0 || count < -1)
        fail(MALFORMED, "%s",
             *link == NULL ? "there is no such result" : "n must be positive, or -1");

    Json *counts = consume(bolt, *link, count, sends);
    const Json *summary = summary_of(bolt, *link, counts);

    if (counts != NULL)
        close_result(bolt, link);
    if (counts != NULL && bolt->state == STATE_STREAMING)
    {
        pool_release(&bolt->backend);
        bolt->state = STATE_READY;
    }
    bolt_succeed(bolt, summary);
}

void
bolt_pull(Bolt *bolt, Json *const *fields)
{
    pull_or_discard(bolt, fields[0], true);
}

void
bolt_discard(Bolt *bolt, Json *const *fields)
{
    pull_or_discard(bolt, fields[0], false);
}

void
bolt_begin(Bolt *bolt, Json *const *fields)
{
    acquire(bolt, fields[0]);
    backend_begin(bolt->backend, only_reads(fields[0]));
    bolt->state = STATE_TRANSACTION;
    bolt_succeed(bolt, NULL);
}

void
bolt_commit(Bolt *bolt, Json *const *fields)
{
    if (bolt->results != NULL && bolt->results->spool == NULL)
        consume(bolt, bolt->results, -1, false);
    backend_commit(bolt->backend);
    bolt_abandon(bolt);
    bolt->state = STATE_READY;
    bolt_succeed(bolt, NULL);
}
