/* ring.c: copies rows in and out column by column, and takes no lock. */
#include "graticule.h"

#include "port/atomics.h"
#include "storage/condition_variable.h"
#include "utils/wait_event.h"

#include "engine/parallel/ring.h"

/* Enough that workers seldom run dry while the leader is busy with rows of its own. */
#define RING_IDS (128 * 1024)

struct Ring
{
    pg_atomic_uint64 taken;
    pg_atomic_uint64 given;
    pg_atomic_uint32 is_closed;
    ConditionVariable changed;
    int width;
    int capacity;
    TermId ids[RING_IDS]; /* each column, and then the counts */
};

Size
ring_size(void)
{
    return sizeof(Ring);
}

Ring *
ring_create(void *memory, int width)
{
    Ring *ring = memory;

    pg_atomic_init_u64(&ring->taken, 0);
    pg_atomic_init_u64(&ring->given, 0);
    pg_atomic_init_u32(&ring->is_closed, false);
    ConditionVariableInit(&ring->changed);
    ring->width = width;
    ring->capacity = RING_IDS / (width + 1);
    return ring;
}

static TermId *
place_of(Ring *ring, int column, uint64 row)
{
    return &ring->ids[(Size) column * ring->capacity + row % ring->capacity];
}

/* No copy goes round the end. */
static int
rows_before_end(const Ring *ring, uint64 row, int64 wanted)
{
    return (int) Min(wanted, ring->capacity - (int64) (row % ring->capacity));
}

int
ring_put(Ring *ring, const Batch *batch, int start)
{
    uint64 given = pg_atomic_read_u64(&ring->given);
    int64 room = ring->capacity - (int64) (given - pg_atomic_read_u64(&ring->taken));
    int count = rows_before_end(ring, given, Min(room, batch->size - start));

    if (count == 0)
        return 0;
    pg_memory_barrier();
    for (int column = 0; column < ring->width; column++)
        memcpy(place_of(ring, column, given), batch->columns[column] + start,
               count * sizeof(TermId));
    memcpy(place_of(ring, ring->width, given), batch->counts + start, count * sizeof(int64));
    pg_atomic_fetch_add_u64(&ring->given, count);
    ConditionVariableBroadcast(&ring->changed);
    return count;
}

void
ring_close(Ring *ring)
{
    if (!pg_atomic_exchange_u32(&ring->is_closed, true))
        ConditionVariableBroadcast(&ring->changed);
}

static bool
are_all_ones(const int64 *counts, int size)
{
    return memcmp(counts, counts_of_one, size * sizeof(int64)) == 0;
}

/*
 * Rows are copied first and claimed afterwards. The leader writes only over rows that have been
 * claimed, so if the claim succeeds, the copy is whole.
 */
bool
ring_take(Ring *ring, Operator *taker, int most)
{
    uint64 first = pg_atomic_read_u64(&ring->taken);
    int count;

    operator_begin_batch(taker, most);
    do
    {
        pg_read_barrier();

        int64 waiting = (int64) (pg_atomic_read_u64(&ring->given) - first);

        if (waiting == 0)
            return false;
        count = rows_before_end(ring, first, Min(waiting, most));
        pg_read_barrier();
        for (int column = 0; column < ring->width; column++)
            memcpy(taker->storage[column], place_of(ring, column, first), count * sizeof(TermId));
        memcpy(taker->counts, place_of(ring, ring->width, first), count * sizeof(int64));
    } while (!pg_atomic_compare_exchange_u64(&ring->taken, &first, first + count));
    taker->batch.size = count;
    if (are_all_ones(taker->counts, count))
        taker->batch.counts = counts_of_one;
    return true;
}

static bool
is_empty(Ring *ring)
{
    uint64 taken = pg_atomic_read_u64(&ring->taken);

    pg_read_barrier();
    return taken == pg_atomic_read_u64(&ring->given);
}

bool
ring_is_spent(Ring *ring)
{
    bool is_closed = pg_atomic_read_u32(&ring->is_closed);

    pg_read_barrier();
    return is_closed && is_empty(ring);
}

bool
ring_wait(Ring *ring)
{
    while (is_empty(ring) && !ring_is_spent(ring))
        ConditionVariableSleep(&ring->changed, PG_WAIT_EXTENSION);
    ConditionVariableCancelSleep();
    return !ring_is_spent(ring);
}
