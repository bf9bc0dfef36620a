/* team.c: briefs and starts the workers, reads their queues, and sees that none was lost. */
#include "graticule.h"

#include "access/parallel.h"
#include "access/xact.h"
#include "storage/latch.h"
#include "storage/proc.h"
#include "utils/snapmgr.h"
#include "utils/wait_event.h"

#include "engine/parallel/board.h"
#include "engine/parallel/copy_file.h"
#include "engine/parallel/team.h"
#include "engine/parallel/transfer.h"
#include "engine/plan/estimate.h"
#include "engine/source/relations.h"
#include "store/view.h"

struct Team
{
    const Job *job;
    List *operators;
    ParallelContext *context;
    Board *board;
    Ring *ring;
    File copies;
    List *queues; /* of the workers that have not finished */
    int turn;     /* among those */
};

bool
team_is_possible(const Engine *engine)
{
    return IsUnderPostmaster && !IsInParallelMode() && !engine->is_volatile;
}

static StringInfo
write_brief(const Job *job, const Engine *engine)
{
    const SqlCall *call = job->call;
    StringInfo brief = makeStringInfo();

    board_write_text(brief, call->graph_name, strlen(call->graph_name));
    board_write_text(brief, call->query, VARSIZE_ANY(call->query));
    board_write_text(brief, call->params, VARSIZE(call->params));
    board_write_text(brief, job->option, job->option != NULL ? strlen(job->option) : 0);
    estimate_degrees_write(brief);
    view_write(call->graph, brief);
    relation_verdicts_write(engine, brief);
    return brief;
}

static Size
board_size(const Team *team)
{
    return offsetof(Board, rows) + list_length(team->operators) * sizeof(pg_atomic_uint64);
}

static void
create_context(Team *team, Size brief_size, int workers)
{
    ParallelContext *context = CreateParallelContext("graticule", team->job->entry, workers);
    Size sizes[] = {board_size(team), brief_size, ring_size(), (Size) workers * QUEUE_BYTES};

    for (size_t i = 0; i < lengthof(sizes); i++)
        shm_toc_estimate_chunk(&context->estimator, sizes[i]);
    shm_toc_estimate_keys(&context->estimator, lengthof(sizes));

    /* The workers get the active snapshot, and the graph's may be another. */
    PushActiveSnapshot(view_snapshot(team->job->call->graph));
    InitializeParallelDSM(context);
    PopActiveSnapshot();
    team->context = context;
}

static void *
share(const Team *team, BoardKey key, Size size)
{
    void *memory = shm_toc_allocate(team->context->toc, size);

    shm_toc_insert(team->context->toc, key, memory);
    return memory;
}

static void
create_board(Team *team, const Engine *engine, const StringInfoData *brief)
{
    Board *board = team->board = share(team, KEY_BOARD, board_size(team));

    *board = (Board){brief->len, board_hash_plan(team->operators), engine->profiler != NULL};
    pg_atomic_init_u32(&board->unfinished, 0);
    pg_atomic_init_u32(&board->has_stirred, false);
    for (int i = 0; i < list_length(team->operators); i++)
        pg_atomic_init_u64(&board->rows[i], 0);
    memcpy(share(team, KEY_BRIEF, brief->len), brief->data, brief->len);
}

static void
start_workers(Team *team)
{
    ParallelContext *context = team->context;
    char *queues = share(team, KEY_QUEUES, (Size) context->nworkers * QUEUE_BYTES);

    for (int i = 0; i < context->nworkers; i++)
        shm_mq_set_receiver(shm_mq_create(queues + (Size) i * QUEUE_BYTES, QUEUE_BYTES), MyProc);
    LaunchParallelWorkers(context);
    for (int i = 0; i < context->nworkers_launched; i++)
        team->queues =
            lappend(team->queues, shm_mq_attach((shm_mq *) (queues + (Size) i * QUEUE_BYTES),
                                                context->seg, context->worker[i].bgwhandle));
}

Team *
team_launch(const Job *job, Operator *last, int width, int workers)
{
    StringInfo brief = write_brief(job, last->engine);
    Team *team = palloc(sizeof(Team));

    *team = (Team){job, board_operators(last), .copies = -1};
    EnterParallelMode();
    create_context(team, brief->len, workers);
    create_board(team, last->engine, brief);
    pfree(brief->data);
    team->ring = ring_create(share(team, KEY_RING, ring_size()), width);
    start_workers(team);
    if (team->queues == NIL)
    {
        team_end(team);
        return NULL;
    }

    /* Meanwhile the workers start, and plan. */
    team->copies = copy_file_write(last->engine);
    if (team->copies >= 0)
        strlcpy(team->board->copy_file, FilePathName(team->copies), MAXPGPATH);
    return team;
}

Ring *
team_ring(const Team *team)
{
    return team->ring;
}

int
team_size(const Team *team)
{
    return team->context->nworkers_launched;
}

bool
team_has_stirred(Team *team)
{
    WaitForParallelWorkersToAttach(team->context);
    return pg_atomic_read_u32(&team->board->has_stirred);
}

/* Asks each queue once, starting after the one that gave rows last. */
static bool
receive_any(Team *team, Operator *taker)
{
    for (int asked = list_length(team->queues); asked > 0; asked--)
    {
        int turn = team->turn = (team->turn + 1) % list_length(team->queues);
        Size length;
        void *bytes;
        shm_mq_result result = shm_mq_receive(list_nth(team->queues, turn), &length, &bytes, true);

        if (result == SHM_MQ_SUCCESS)
        {
            transfer_read(team->job, taker, &(StringInfoData){bytes, (int) length});
            return true;
        }
        if (result == SHM_MQ_DETACHED)
        {
            shm_mq_detach(list_nth(team->queues, turn));
            team->queues = list_delete_nth_cell(team->queues, team->turn--);
        }
    }
    return false;
}

bool
team_receive(Team *team, Operator *taker, bool waits)
{
    while (!receive_any(team, taker))
    {
        if (!waits || team->queues == NIL)
            return false;
        (void) WaitLatch(MyLatch, WL_LATCH_SET | WL_EXIT_ON_PM_DEATH, 0, PG_WAIT_EXTENSION);
        ResetLatch(MyLatch);
        CHECK_FOR_INTERRUPTS();
    }
    return true;
}

void
team_end(Team *team)
{
    WaitForParallelWorkersToFinish(team->context);
    if (pg_atomic_read_u32(&team->board->unfinished) != 0)
        fail(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE, "lost connection to parallel worker");
    for (int i = 0; i < list_length(team->operators); i++)
    {
        Operator *step = list_nth(team->operators, i);
        uint64 rows = pg_atomic_read_u64(&team->board->rows[i]);

        step->rows = count_plus(step->rows, (int64) Min(rows, COUNTLESS));
    }
    DestroyParallelContext(team->context);
    ExitParallelMode();
    if (team->copies >= 0)
        FileClose(team->copies);
}
