/* driver.c: runs libFuzzer in a backend. Only the sanitized build links it in. */
#include "graticule.h"

#include <signal.h>
#include <sys/time.h>

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/resowner.h"

#include "store/btree/block.h"
#include "store/cache.h"
#include "store/graph.h"
#include "store/model/value_codec.h"

/* An input is cancelled after one tick of CPU time, and has hung if it lasts this many. */
#define TICK_MICROSECONDS 100000
#define HANG_TICKS 100

extern int LLVMFuzzerRunDriver(int *argc, char ***argv, int (*try)(const uint8 *, size_t));

static SPIPlanPtr statement;
static volatile sig_atomic_t ticks;

static void
on_tick(int signal_number)
{
    if (++ticks == HANG_TICKS)
        abort();
    QueryCancelPending = true;
    InterruptPending = true;
}

static void
set_timer(int microseconds)
{
    struct itimerval timer = {{0, microseconds}, {0, microseconds}};

    setitimer(ITIMER_PROF, &timer, NULL);
    ticks = 0;
    QueryCancelPending = false;
}

/* Any error will do but an internal one. Whatever the statement wrote is rolled back. */
static int
try_input(const uint8 *bytes, size_t length)
{
    MemoryContext context = CurrentMemoryContext;
    ResourceOwner owner = CurrentResourceOwner;
    bytea *input = malloc(VARHDRSZ + length);
    Datum argument = PointerGetDatum(input);

    SET_VARSIZE(input, VARHDRSZ + length);
    memcpy(VARDATA(input), bytes, length);
    BeginInternalSubTransaction(NULL);
    PG_TRY();
    {
        set_timer(TICK_MICROSECONDS);
        SPI_execute_plan(statement, &argument, NULL, false, 0);
    }
    PG_CATCH();
    {
        if (geterrcode() == ERRCODE_INTERNAL_ERROR)
        {
            EmitErrorReport();
            abort();
        }
        FlushErrorState();
    }
    PG_END_TRY();
    set_timer(0);
    RollbackAndReleaseCurrentSubTransaction();
    MemoryContextSwitchTo(context);
    CurrentResourceOwner = owner;
    free(input);
    return 0;
}

/* Takes a statement whose $1 is the input, and libFuzzer's command line. Ends the backend. */
SQL_FUNCTION(fuzz)
{
    Oid input_type = BYTEAOID;
    Datum *words;
    int count;

    deconstruct_array(PG_GETARG_ARRAYTYPE_P(1), TEXTOID, -1, false, TYPALIGN_INT, &words, NULL,
                      &count);
    char **command = palloc0((count + 1) * sizeof *command);

    for (int i = 0; i < count; i++)
        command[i] = TextDatumGetCString(words[i]);
    SPI_connect();
    statement = SPI_prepare(TextDatumGetCString(PG_GETARG_DATUM(0)), 1, &input_type);
    pqsignal(SIGPROF, on_tick);
    PG_RETURN_INT32(LLVMFuzzerRunDriver(&count, &command, try_input));
}

/* Reads a stored block of as many columns as the first byte says, or else a stored value. */
SQL_FUNCTION(fuzz_block)
{
    bytea *input = PG_GETARG_BYTEA_P(0);
    ByteReader reader = {VARDATA(input), (const char *) input + VARSIZE(input)};
    int columns = (int) bytes_number(&reader, 1);

    if (columns < 1 || columns > BLOCK_MAX_COLUMNS)
    {
        value_decode(reader.next, reader.end - reader.next);
        PG_RETURN_VOID();
    }

    PackedBlock *block = block_read(&reader, columns, 0, CurrentMemoryContext);

    block_unpack(block, columns, palloc(sizeof(uint64) * columns * block->count));
    for (int bound = 0; columns >= FACT_COLUMNS && bound < FACT_COLUMNS; bound++)
    {
        Key key = block_key(block, block->count / 2);

        block_find(block, &key, &key, bound);
    }
    PG_RETURN_VOID();
}

/* Replaces a row of a graph, under a good checksum. The input is a table, a row id, and the bytes.
 */
SQL_FUNCTION(fuzz_row)
{
    bytea *input = PG_GETARG_BYTEA_P(1);
    ByteReader reader = {VARDATA(input), (const char *) input + VARSIZE(input)};
    TableKind kind = bytes_number(&reader, 1) % TABLE_KINDS;
    int16 id = (int16) bytes_number(&reader, 2);
    Graph *graph = graph_open(text_to_cstring(PG_GETARG_TEXT_PP(0)), GRAPH_WRITE);
    StringInfoData row;

    row_begin(&row);
    appendBinaryStringInfo(&row, reader.next, reader.end - reader.next);
    tables_delete(&graph->tables, kind, id);
    tables_insert(&graph->tables, kind, id, &row);
    tables_advance(&graph->tables);
    cache_clear(graph->cache);
    recent_clear(graph->cache);
    graph_close(graph);
    PG_RETURN_VOID();
}

/* Takes bytes for a stored geometry, as they are. */
SQL_FUNCTION(fuzz_geometry)
{
    return PG_GETARG_DATUM(0);
}
