/*
 * nearest.c: goes depth first through a GiST index, keeping to the rules of PostgreSQL's own scan.
 *
 * One page is locked at a time, and never during a visit. A page that has split since its parent
 * was read is followed to the right, and every page is locked against serializable writers.
 */
#include "graticule.h"

#include "access/gist_private.h"
#include "access/xact.h"
#include "pgstat.h"
#include "storage/bufmgr.h"
#include "storage/predicate.h"
#include "utils/rel.h"

#include "geometry/index/nearest.h"

/* Distances to boxes and to shapes round differently, and no tie may be cut off by that. */
#define REACH_SLACK (1 + 1e-9)

typedef struct Entry
{
    double gap_squared;
    ItemPointerData target; /* a row, or a page below */
} Entry;

/* What is kept of a page once it is unlocked. */
typedef struct PageCopy
{
    bool is_leaf;
    XLogRecPtr position; /* in the log, when it was read */
    BlockNumber split_to;
    int count;
    Entry entries[MaxIndexTuplesPerPage];
} PageCopy;

static inline double
reach_squared(const IndexSearch *search)
{
    double reach = *search->reach;

    return reach < 0 ? -1 : reach * reach * REACH_SLACK;
}

/* Without branches on the gaps: an entry out of reach is written and then overwritten. */
static void
copy_entries(const IndexSearch *search, Page page, PageCopy *copy)
{
    bool skips_dead = !TransactionStartedDuringRecovery();
    int last = Min(PageGetMaxOffsetNumber(page), MaxIndexTuplesPerPage);
    double reach = reach_squared(search);
    Box probe = search->probe;
    int count = 0;

    for (int offset = FirstOffsetNumber; offset <= last; offset++)
    {
        ItemId id = PageGetItemId(page, offset);
        IndexTuple tuple = (IndexTuple) PageGetItem(page, id);

        if (unlikely((skips_dead && ItemIdIsDead(id)) ||
                     (IndexTupleHasNulls(tuple) && att_isnull(0, (bits8 *) (tuple + 1)))))
            continue;

        const FloatBox *box =
            (FloatBox *) ((char *) tuple + IndexInfoFindDataOffset(tuple->t_info));
        double dx = Max(box->xmin - probe.xmax, probe.xmin - box->xmax);
        double dy = Max(box->ymin - probe.ymax, probe.ymin - box->ymax);

        /* Twice the gap, or 0 where the spans meet. */
        dx += fabs(dx);
        dy += fabs(dy);
        copy->entries[count] = (Entry){(dx * dx + dy * dy) / 4, tuple->t_tid};
        count += !(copy->entries[count].gap_squared > reach) & (box->xmin <= box->xmax);
    }
    copy->count = count;
}

static void
read_page(const IndexSearch *search, BlockNumber block, XLogRecPtr parent_position, PageCopy *copy)
{
    Buffer buffer = ReadBuffer(search->index, block);

    LockBuffer(buffer, GIST_SHARE);
    PredicateLockPage(search->index, block, search->snapshot);
    gistcheckpage(search->index, buffer);

    Page page = BufferGetPage(buffer);
    bool has_split = parent_position != InvalidXLogRecPtr &&
                     (GistFollowRight(page) || parent_position < GistPageGetNSN(page));

    copy->is_leaf = GistPageIsLeaf(page);
    copy->position = BufferGetLSNAtomic(buffer);
    copy->split_to = has_split ? GistPageGetOpaque(page)->rightlink : InvalidBlockNumber;
    copy->count = 0;
    if (!GistPageIsDeleted(page))
        copy_entries(search, page, copy);
    UnlockReleaseBuffer(buffer);
}

/* Takes out the nearest entry, and drops those that are now out of reach. False if none is left. */
static bool
take_nearest(PageCopy *copy, double reach, ItemPointerData *target)
{
    double least = INFINITY;
    int count = 0, nearest = 0;

    for (int i = 0; i < copy->count; i++)
    {
        Entry entry = copy->entries[i];

        if (entry.gap_squared > reach)
            continue;
        if (entry.gap_squared < least)
        {
            least = entry.gap_squared;
            nearest = count;
        }
        copy->entries[count++] = entry;
    }
    if (count == 0)
        return false;
    *target = copy->entries[nearest].target;
    copy->count = count - 1;
    copy->entries[nearest] = copy->entries[copy->count];
    return true;
}

static void
search_page(IndexSearch *search, BlockNumber block, XLogRecPtr parent_position)
{
    PageCopy copy;
    ItemPointerData target;

    check_stack_depth();
    for (; block != InvalidBlockNumber; block = copy.split_to)
    {
        CHECK_FOR_INTERRUPTS();
        read_page(search, block, parent_position, &copy);
        while (take_nearest(&copy, reach_squared(search), &target))
            if (copy.is_leaf)
                search->visit(search, target);
            else
                search_page(search, ItemPointerGetBlockNumberNoCheck(&target), copy.position);
    }
}

void
index_search_nearest(IndexSearch *search)
{
    pgstat_count_index_scan(search->index);
    search_page(search, GIST_ROOT_BLKNO, InvalidXLogRecPtr);
}
