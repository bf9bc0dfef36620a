/* spatial.c: searches the spatial tree, skipping the stretches of the Z curve outside a window. */
#include "graticule.h"

#include <math.h>

#include "base/memory_limit.h"
#include "geometry/geometry.h"
#include "store/cursor.h"
#include "store/mapped.h"
#include "store/spatial/late_keys.h"
#include "store/spatial/spatial.h"
#include "store/spatial/spatial_key.h"
#include "store/state.h"
#include "value/id_set.h"

#define FULL_TURN 360

struct SpatialSearch
{
    MappedGraph *mapped;
    TermId key;
    FactCursor *cursor;
    TermId *terms;
    int64 count;
    int64 capacity;
};

/* The corners to read, as its two ends on the curve, and what a box must reach from there. */
typedef struct Window
{
    uint64 first;
    uint64 last;
    uint32 xmin;
    uint32 ymin;
} Window;

SpatialSearch *
spatial_open(Graph *graph, TermId key)
{
    SpatialSearch *search = palloc0(sizeof(SpatialSearch));

    late_keys_find(graph);
    search->mapped = graph->mapped;
    search->key = key;
    search->cursor = cursor_open_tree(graph, TREE_SPATIAL, WANT_ALL & ~WANT_SUBJECT);
    search->terms = array_grow(NULL, &search->capacity, FACT_BATCH_SIZE, sizeof(TermId));
    return search;
}

static inline bool
in_window(const Window *window, uint64 z)
{
    return (z & Z_X_BITS) >= (window->first & Z_X_BITS) &&
           (z & Z_X_BITS) <= (window->last & Z_X_BITS) &&
           (z & Z_Y_BITS) >= (window->first & Z_Y_BITS) &&
           (z & Z_Y_BITS) <= (window->last & Z_Y_BITS);
}

/*
 * Where the curve next enters the window after z, which is outside it but between its ends. Halves
 * the window bit by bit, keeping the half that z is in and remembering the start of a later half.
 */
static uint64
next_in_window(const Window *window, uint64 z)
{
    uint64 first = window->first;
    uint64 last = window->last;
    uint64 later = last;

    for (uint64 bit = UINT64CONST(1) << 63; bit != 0; bit >>= 1)
    {
        uint64 below = (bit & Z_X_BITS ? Z_X_BITS : Z_Y_BITS) & (bit - 1);

        if ((first & bit) == (last & bit))
        {
            if ((z & bit) != (first & bit))
                return z & bit ? later : first;
        }
        else if (z & bit)
            first = (first & ~below) | bit;
        else
        {
            later = (first & ~below) | bit;
            last = (last & ~bit) | below;
        }
    }
    return later;
}

static void
collect(SpatialSearch *search, const Window *window, const FactBatch *batch)
{
    search->terms =
        array_grow(search->terms, &search->capacity, search->count + batch->count, sizeof(TermId));
    for (int i = 0; i < batch->count; i++)
    {
        uint64 corner = batch->column[1][i];
        uint64 reach = batch->column[2][i];

        if (in_window(window, corner) && z_extract(corner) + z_extract(reach) >= window->xmin &&
            z_extract(corner >> 1) + z_extract(reach >> 1) >= window->ymin)
            search->terms[search->count++] = batch->column[3][i];
    }
}

static uint32
window_start(double start, double size)
{
    return ordinate_floor(nextafter(start - size, -INFINITY));
}

static void
search_class(SpatialSearch *search, uint64 size_class, Box box, int64 limit)
{
    double size = size_class_limit(size_class);
    Window window = {
        .first = z_interleave(window_start(box.xmin, size), window_start(box.ymin, size)),
        .last = z_interleave(ordinate_ceiling(box.xmax), ordinate_ceiling(box.ymax)),
        .xmin = ordinate_floor(box.xmin),
        .ymin = ordinate_floor(box.ymin),
    };
    FactBatch batch;

    cursor_seek_range(search->cursor, &(Fact){.term = {size_class}}, 1,
                      (TermRange){window.first, window.last});
    while (search->count <= limit && cursor_next(search->cursor, &batch))
    {
        uint64 corner = batch.column[1][batch.count - 1];

        CHECK_FOR_INTERRUPTS();
        collect(search, &window, &batch);
        if (!in_window(&window, corner))
            cursor_skip_to(search->cursor, next_in_window(&window, corner));
    }
}

static bool
find_class(SpatialSearch *search, uint64 least, uint64 *size_class)
{
    Fact key = {0};

    cursor_seek_range(search->cursor, &key, 0, (TermRange){least, TERM_MAX});
    if (!cursor_next_fact(search->cursor, &key))
        return false;
    *size_class = key.term[0];
    return true;
}

static void
search_tables(SpatialSearch *search, Box box, int64 limit)
{
    TermId *terms;
    int64 count = mapped_methods->find_places(search->mapped, search->key, box, limit, &terms);

    if (count > 0)
    {
        search->terms =
            array_grow(search->terms, &search->capacity, search->count + count, sizeof(TermId));
        memcpy(search->terms + search->count, terms, count * sizeof(TermId));
    }
    if (terms != NULL)
        pfree(terms);
    search->count = count < 0 ? limit + 1 : search->count + count;
}

static void
search_box(SpatialSearch *search, Box box, int64 limit)
{
    if (box_is_empty(box) || search->count > limit)
        return;
    if (search->mapped != NULL)
        search_tables(search, box, limit);
    for (uint64 size_class = 0;
         search->count <= limit && find_class(search, size_class, &size_class); size_class++)
    {
        CHECK_FOR_INTERRUPTS();
        search_class(search, size_class, box, limit);
    }
}

static int64
take_found(SpatialSearch *search, int64 limit, const TermId **terms)
{
    *terms = search->terms;
    return search->count > limit ? -1 : ids_sort_distinct(search->terms, search->count);
}

int64
spatial_find(SpatialSearch *search, Box box, int64 limit, const TermId **terms)
{
    search->count = 0;
    search_box(search, box, limit);
    return take_found(search, limit, terms);
}

int
spatial_turn_box(Box box, Box *turned)
{
    int count = 0;

    for (int turn = -FULL_TURN; turn <= FULL_TURN; turn += FULL_TURN)
        if (turn == 0 || (box.xmin + turn <= FULL_TURN && box.xmax + turn >= -FULL_TURN))
            turned[count++] = (Box){box.xmin + turn, box.ymin, box.xmax + turn, box.ymax};
    return count;
}

int64
spatial_find_on_earth(SpatialSearch *search, Box box, int64 limit, const TermId **terms)
{
    Box turned[MOST_TURNED_BOXES];

    search->count = 0;
    for (int i = 0, count = spatial_turn_box(box, turned); i < count; i++)
        search_box(search, turned[i], limit);
    return take_found(search, limit, terms);
}

List *
spatial_srids(SpatialSearch *search)
{
    List *srids = search->mapped != NULL ? mapped_methods->list_srids(search->mapped) : NIL;

    for (uint64 srid = 0, size_class; find_class(search, srid * CLASSES_PER_SRID, &size_class);
         srid++)
    {
        CHECK_FOR_INTERRUPTS();
        srid = size_class / CLASSES_PER_SRID;
        srids = lappend_int(srids, srid == SRID_UNKNOWN ? SRID_LON_LAT : (int32) srid);
    }
    return srids;
}
