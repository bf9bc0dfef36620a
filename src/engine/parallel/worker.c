/* worker.c: takes on the leader's view of the graph, and sends it what is left of some rows. */
#include "graticule.h"

#include "access/parallel.h"
#include "storage/proc.h"
#include "utils/builtins.h"
#include "utils/guc.h"

#include "engine/parallel/board.h"
#include "engine/parallel/copy_file.h"
#include "engine/parallel/exchange.h"
#include "engine/parallel/transfer.h"
#include "engine/parallel/worker.h"
#include "engine/plan/estimate.h"
#include "engine/source/relations.h"
#include "store/view.h"

static shm_mq_handle *
attach_queue(dsm_segment *segment, shm_toc *toc)
{
    char *queues = shm_toc_lookup(toc, KEY_QUEUES, false);
    shm_mq *queue = (shm_mq *) (queues + (Size) ParallelWorkerNumber * QUEUE_BYTES);

    shm_mq_set_sender(queue, MyProc);
    return shm_mq_attach(queue, segment, NULL);
}

static SqlCall *
begin_call(StringInfo brief)
{
    LOCAL_FCINFO(fcinfo, 3);

    fcinfo->args[0] = (NullableDatum){CStringGetTextDatum(board_read_text(brief))};
    fcinfo->args[1] = (NullableDatum){PointerGetDatum(board_read_text(brief))};
    fcinfo->args[2] = (NullableDatum){PointerGetDatum(board_read_text(brief))};
    return sql_call_begin(fcinfo, 2, CurrentMemoryContext);
}

/* What it takes on stays in the cache, where the language's own handle finds it. */
static bool
adopt_view(const char *name, StringInfo brief)
{
    Graph *graph = graph_open(name, GRAPH_READ_STABLE);
    bool is_same = view_adopt(graph, brief);

    if (is_same)
        relation_verdicts_read(graph, brief);
    graph_close(graph);
    return is_same;
}

Worker *
worker_begin(dsm_segment *segment, shm_toc *toc)
{
    Board *board = shm_toc_lookup(toc, KEY_BOARD, false);
    StringInfoData brief = {shm_toc_lookup(toc, KEY_BRIEF, false), board->brief_length};
    Worker *worker = palloc(sizeof(Worker));

    *worker = (Worker){.toc = toc,
                       .board = board,
                       .queue = attach_queue(segment, toc),
                       .message_level = client_min_messages};
    worker->call = begin_call(&brief);
    worker->option = board_read_text(&brief);
    if (*worker->option == '\0')
        worker->option = NULL;
    estimate_degrees_read(&brief);

    /* The leader has already said whatever there is to say about the query. */
    client_min_messages = ERROR;
    if (!ring_is_spent(shm_toc_lookup(toc, KEY_RING, false)) &&
        adopt_view(worker->call->graph_name, &brief))
        return worker;
    worker_end(worker);
    return NULL;
}

static Operator *
prepare_reducer(const Exchange *exchange)
{
    Operator *reducer = exchange->consumer->class->reducer(exchange->consumer);

    operator_prepare(reducer, exchange->gather->layout);
    operator_reset(reducer);
    return reducer;
}

static void
send_rows(const Worker *worker, const Job *job, Operator *last)
{
    StringInfoData message;

    initStringInfo(&message);
    while (operator_next(last))
        for (int row = 0; row < last->batch.size;)
        {
            row = transfer_write(job, last, row, &message);
            pg_atomic_write_u32(&worker->board->has_stirred, true);
            if (shm_mq_send(worker->queue, message.len, message.data, false, true) !=
                SHM_MQ_SUCCESS)
                fail(ERRCODE_ADMIN_SHUTDOWN, "the leader of a graph query has gone");
        }
}

/* The leader counts all that passes its Gather, which comes first. */
static void
report_rows(Board *board, const List *operators)
{
    for (int i = 1; i < list_length(operators); i++)
        pg_atomic_fetch_add_u64(&board->rows[i], ((const Operator *) list_nth(operators, i))->rows);
}

void
worker_run(Worker *worker, Engine *engine)
{
    Board *board = worker->board;
    Exchange *exchange = engine->exchange;
    List *operators = exchange != NULL ? board_operators(exchange->gather) : NIL;

    client_min_messages = worker->message_level;
    if (exchange == NULL || board_hash_plan(operators) != board->plan_hash)
        return;
    exchange->ring = shm_toc_lookup(worker->toc, KEY_RING, false);
    if (!ring_wait(exchange->ring))
        return;

    MemoryContext outer = MemoryContextSwitchTo(engine->context);

    pg_read_barrier();
    if (board->copy_file[0] != '\0')
        copy_file_map(engine, board->copy_file);
    engine->profiler = board->is_measured ? profiler_create() : NULL;
    pg_atomic_fetch_add_u32(&board->unfinished, 1);
    send_rows(worker, &exchange->job, prepare_reducer(exchange));
    report_rows(board, operators);
    pg_atomic_fetch_sub_u32(&board->unfinished, 1);
    engine->copies = NIL;
    engine_close(engine);
    MemoryContextSwitchTo(outer);
}

void
worker_end(Worker *worker)
{
    pg_atomic_write_u32(&worker->board->has_stirred, true);
    shm_mq_detach(worker->queue);
    client_min_messages = worker->message_level;
    sql_call_end(worker->call);
}
