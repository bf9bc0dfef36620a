/* holes.c: keeps the holes of a cache, and looks into those that may have changed. */
#include "graticule.h"

#include "access/xact.h"
#include "utils/snapmgr.h"

#include "store/log/holes.h"

/* Stepping over this many rows costs as much as a new descent of the index. */
#define LONGEST_STEP 8

void
holes_add(Holes *holes, Hole hole)
{
    Hole *last = holes->count == 0 ? NULL : &holes->items[holes->count - 1];

    if (hole.first > hole.last)
        return;
    if (last != NULL && last->last + 1 == hole.first && last->writer == hole.writer)
    {
        last->last = hole.last;
        return;
    }
    if (holes->count == holes->capacity)
    {
        Size size = Max(2 * (Size) holes->count, 32) * sizeof(Hole);

        holes->items = holes->items == NULL ? MemoryContextAlloc(holes->memory, size)
                                            : repalloc(holes->items, size);
        holes->capacity = size / sizeof(Hole);
    }
    holes->items[holes->count++] = hole;
}

static int
compare_holes(const void *left, const void *right)
{
    int64 left_id = ((const Hole *) left)->first;
    int64 right_id = ((const Hole *) right)->first;

    return (left_id > right_id) - (left_id < right_id);
}

void
holes_sort(Holes *holes)
{
    qsort(holes->items, holes->count, sizeof(Hole), compare_holes);
}

void
holes_fill_last(Holes *holes, int64 id)
{
    while (holes->count > 0 && holes->items[holes->count - 1].first >= id)
        holes->count--;
    if (holes->count > 0)
        holes->items[holes->count - 1].last = Min(holes->items[holes->count - 1].last, id - 1);
    holes_add(holes, (Hole){holes->last_known + 1, id - 1});
    holes->last_known = id;
}

static Hole
hole_at(const Holes *holes, int index)
{
    return index < holes->count ? holes->items[index] : (Hole){holes->last_known + 1, PG_INT64_MAX};
}

/* Moves to the next row of one hole. Holes must be taken in order. */
static bool
next_in_hole(HoleScan *scan, Hole hole)
{
    if (scan->is_open && scan->rows.tuple != NULL && scan->origin.id < hole.first - LONGEST_STEP)
        hole_scan_end(scan);
    if (!scan->is_open)
    {
        scan->rows = row_scan_all(scan->tables, hole.first, ForwardScanDirection);
        scan->is_open = true;
        scan->is_at_row = row_scan_step(&scan->rows, &scan->origin);
    }
    while (scan->rows.tuple != NULL && (!scan->is_at_row || scan->origin.id < hole.first))
        scan->is_at_row = row_scan_step(&scan->rows, &scan->origin);
    if (!scan->is_at_row || scan->origin.id > hole.last)
        return false;
    scan->is_at_row = false;
    return true;
}

bool
hole_scan_next(HoleScan *scan)
{
    for (; scan->next_hole <= scan->holes->count; scan->next_hole++)
    {
        Hole hole = hole_at(scan->holes, scan->next_hole);

        if (scan->skips_screened)
            hole.first = Max(hole.first, hole.screened + 1);
        if (hole.first <= hole.last && next_in_hole(scan, hole))
            return true;
    }
    return false;
}

void
hole_scan_end(HoleScan *scan)
{
    if (scan->is_open)
        row_scan_end(&scan->rows);
    scan->is_open = false;
}

static bool
is_hidden(TransactionId writer, CommandId command, Snapshot snapshot)
{
    if (TransactionIdIsCurrentTransactionId(writer))
        return command >= snapshot->curcid;
    return XidInMVCCSnapshot(writer, snapshot);
}

bool
row_is_unseen(const RowOrigin *origin, Snapshot snapshot)
{
    return !origin->is_frozen && is_hidden(origin->writer, origin->command, snapshot);
}

static bool
is_taken_by_another(HoleScan *scan, Hole hole)
{
    bool is_taken = false;

    while (next_in_hole(scan, (Hole){hole.first, hole.first}))
        is_taken |= scan->origin.writer != hole.writer;
    if (is_taken)
        hole_scan_end(scan);
    return is_taken;
}

/*
 * The ids of rows that were rolled back may be taken again, by this very transaction too. A standby
 * is not told of the transactions that a crash rolled back, and has to look.
 */
static bool
stays_hidden(HoleScan *scan, Hole hole)
{
    Snapshot snapshot = scan->tables->snapshot;

    return TransactionIdIsValid(hole.writer) && is_hidden(hole.writer, hole.command, snapshot) &&
           !TransactionIdDidAbort(hole.writer) &&
           !(snapshot->takenDuringRecovery && is_taken_by_another(scan, hole));
}

/* On a standby, two rows may so have one id. False if the other is the one that was applied. */
static bool
reopen_id(Holes *left, int64 id)
{
    Hole *last = left->count == 0 ? NULL : &left->items[left->count - 1];

    if (last == NULL || last->last != id)
        return false;
    if (--last->last < last->first)
        left->count--;
    return true;
}

/* Adds to left what remains of a hole. */
static bool
read_hole(HoleScan *scan, Hole hole, Holes *left, RowVisitor visit, void *context)
{
    Snapshot snapshot = scan->tables->snapshot;
    int64 next = hole.first;

    while (next_in_hole(scan, hole))
    {
        RowOrigin origin = scan->origin;
        bool is_unseen = row_is_unseen(&origin, snapshot);

        if ((!is_unseen && !row_is_visible(&scan->rows, snapshot)) ||
            (origin.id < next && !reopen_id(left, origin.id)))
            continue;
        if (origin.id > (int64) TERM_PAYLOAD_MAX)
            fail_damaged("a row of table \"recent\" has an id out of range");
        holes_add(left, (Hole){next, origin.id - 1});
        if (is_unseen)
            holes_add(left, (Hole){origin.id, origin.id,
                                   origin.id < next ? InvalidTransactionId : origin.writer,
                                   origin.command});
        else if (!visit(context, scan))
            return false;
        next = origin.id + 1;
    }
    if (hole.last == PG_INT64_MAX)
        left->last_known = next - 1;
    else
        holes_add(left, (Hole){next, hole.last});
    return true;
}

static void
keep_open_holes(Holes *holes, const Holes *left)
{
    holes->count = 0;
    holes->last_known = left->last_known;
    for (int i = 0; i < left->count; i++)
    {
        Hole hole = left->items[i];

        if (!TransactionIdIsValid(hole.writer) && hole.last == left->last_known)
            holes->last_known = hole.first - 1;
        else if (TransactionIdIsValid(hole.writer) || hole.last >= holes->settled)
            holes_add(holes, hole);
    }
}

bool
holes_read(Holes *holes, Tables *tables, RowVisitor visit, void *context)
{
    HoleScan scan = hole_scan_begin(tables, holes, false);
    Holes left = {CurrentMemoryContext};
    bool goes_on = true;

    for (int i = 0; i <= holes->count && goes_on; i++)
    {
        Hole hole = hole_at(holes, i);

        CHECK_FOR_INTERRUPTS();
        if (stays_hidden(&scan, hole))
            holes_add(&left, hole);
        else
            goes_on = read_hole(&scan, hole, &left, visit, context);
    }
    hole_scan_end(&scan);
    keep_open_holes(holes, &left);
    if (left.items != NULL)
        pfree(left.items);
    return goes_on;
}
