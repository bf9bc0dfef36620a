/* tree_search.c: finds the items of a packed tree that meet many boxes, or are near to one. */
#include "graticule.h"

#include <float.h>

#include "geometry/join/packed_tree.h"
#include "geometry/vectors.h"

/* Covers the rounding of a squared gap in single precision. */
#define GAP_SLACK (1 + 1e-5)

/* A miss is written too, and then overwritten. */
static void
enter_nodes(const PackedNode *nodes, const FloatBox *probes, Pairs *from, Pairs *to)
{
    int count = 0;

    for (; from->next < from->count && count < PROBE_BATCH; from->next++)
    {
        uint32 target = from->targets[from->next];
        const PackedNode *node = &nodes[target];
        FloatBox box = probes[from->probes[from->next]];

        for (int i = 0; i < PACKED_FANOUT; i++)
        {
            to->probes[count] = from->probes[from->next];
            to->targets[count] = target * PACKED_FANOUT + i;
            count += (node->xmin[i] <= box.xmax) & (box.xmin <= node->xmax[i]) &
                     (node->ymin[i] <= box.ymax) & (box.ymin <= node->ymax[i]);
        }
    }
    to->count = count;
}

/*
 * For each child, the bits of its squared gap from a box, with its number in the lowest of them.
 * These order as the gaps do, and a missing child's NaN comes after every gap.
 */
static inline void
rank_children(const PackedNode *node, FloatBox box, uint32 *ranks)
{
    for (int i = 0; i < PACKED_FANOUT; i++)
    {
        float dx = Max(0, Max(node->xmin[i] - box.xmax, box.xmin - node->xmax[i]));
        float dy = Max(0, Max(node->ymin[i] - box.ymax, box.ymin - node->ymax[i]));

        ranks[i] = (float_bits(dx * dx + dy * dy) & -PACKED_FANOUT) | i;
    }
}

#ifdef WITH_AVX2
/* For each set of children, their numbers in a byte each. */
static uint64 children_of_mask[1 << PACKED_FANOUT];

static void
fill_children_of_mask(void)
{
    for (int mask = 0; mask < (int) lengthof(children_of_mask); mask++)
        for (int i = PACKED_FANOUT - 1; i >= 0; i--)
            if (mask >> i & 1)
                children_of_mask[mask] = children_of_mask[mask] << 8 | i;
}

WITH_AVX2 static inline __m256
spans_meet(const float *lows, const float *highs, float low, float high)
{
    return _mm256_and_ps(_mm256_cmp_ps(_mm256_load_ps(lows), _mm256_set1_ps(high), _CMP_LE_OQ),
                         _mm256_cmp_ps(_mm256_set1_ps(low), _mm256_load_ps(highs), _CMP_LE_OQ));
}

WITH_AVX2 static void
enter_nodes_avx2(const PackedNode *nodes, const FloatBox *probes, Pairs *from, Pairs *to)
{
    int next = from->next, end = from->count, count = 0;

    if (unlikely(children_of_mask[2] == 0))
        fill_children_of_mask();
    for (; next < end && count < PROBE_BATCH; next++)
    {
        uint32 target = from->targets[next];
        uint16 probe = from->probes[next];
        const PackedNode *node = &nodes[target];
        const FloatBox *box = &probes[probe];
        int mask = _mm256_movemask_ps(
            _mm256_and_ps(spans_meet(node->xmin, node->xmax, box->xmin, box->xmax),
                          spans_meet(node->ymin, node->ymax, box->ymin, box->ymax)));
        __m256i children = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(children_of_mask[mask]));

        _mm_storeu_si128((__m128i *) &to->probes[count], _mm_set1_epi16(probe));
        _mm256_storeu_si256((__m256i *) &to->targets[count],
                            _mm256_add_epi32(children, _mm256_set1_epi32(target * PACKED_FANOUT)));
        count += __builtin_popcount(mask);
    }
    from->next = next;
    to->count = count;
}

WITH_AVX2 static inline __m256
squared_gaps(const float *lows, const float *highs, float low, float high)
{
    __m256 gaps = _mm256_max_ps(_mm256_sub_ps(_mm256_load_ps(lows), _mm256_set1_ps(high)),
                                _mm256_sub_ps(_mm256_set1_ps(low), _mm256_load_ps(highs)));

    gaps = _mm256_max_ps(_mm256_setzero_ps(), gaps);
    return _mm256_mul_ps(gaps, gaps);
}

WITH_AVX2 static void
rank_children_avx2(const PackedNode *node, const FloatBox *box, uint32 *ranks)
{
    __m256 gaps = _mm256_add_ps(squared_gaps(node->xmin, node->xmax, box->xmin, box->xmax),
                                squared_gaps(node->ymin, node->ymax, box->ymin, box->ymax));
    __m256i bits = _mm256_and_si256(_mm256_castps_si256(gaps), _mm256_set1_epi32(-PACKED_FANOUT));

    _mm256_storeu_si256((__m256i *) ranks,
                        _mm256_or_si256(bits, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)));
}
#endif

void
batch_search_begin(BatchSearch *search, const PackedTree *tree, const FloatBox *probes, int count)
{
    search->tree = tree;
    search->probes = probes;
    search->found.next = search->found.count = 0;
    if (tree->level_count == 0)
        return;
    for (int level = 0; level < tree->level_count; level++)
        search->waiting[level].next = search->waiting[level].count = 0;

    Pairs *root = &search->waiting[tree->level_count - 1];

    for (; root->count < count; root->count++)
    {
        root->probes[root->count] = root->count;
        root->targets[root->count] = 0;
    }
}

bool
batch_search_next(BatchSearch *search)
{
    for (int level = 0; level < search->tree->level_count;)
    {
        Pairs *from = &search->waiting[level];
        Pairs *to = level > 0 ? from - 1 : &search->found;

        if (from->next == from->count)
        {
            level++;
            continue;
        }
        CHECK_FOR_INTERRUPTS();
        to->next = 0;
#ifdef WITH_AVX2
        if (avx2_applies())
            enter_nodes_avx2(search->tree->levels[level], search->probes, from, to);
        else
#endif
            enter_nodes(search->tree->levels[level], search->probes, from, to);
        if (level > 0)
            level--;
        else if (to->count > 0)
            return true;
    }
    return false;
}

typedef struct Descent
{
    NearSearch *search;
    const PackedTree *tree;
    uint32 end_rank; /* above those of the children that are within reach */
} Descent;

/* A gap whose square overflows is beyond any reach whose square does not. */
static inline uint32
rank_beyond(double reach)
{
    if (reach < 0)
        return 0;
    return (float_bits((float) (reach * reach * GAP_SLACK + FLT_MIN)) | (PACKED_FANOUT - 1)) + 1;
}

static void
descend(Descent *descent, int level, uint32 index)
{
    const PackedNode *node = &descent->tree->levels[level][index];
    NearSearch *search = descent->search;
    uint32 ranks[PACKED_FANOUT];

    CHECK_FOR_INTERRUPTS();
#ifdef WITH_AVX2
    if (avx2_applies())
        rank_children_avx2(node, &search->probe, ranks);
    else
#endif
        rank_children(node, search->probe, ranks);
    for (;;)
    {
        uint32 least = ranks[0];

        for (int i = 1; i < PACKED_FANOUT; i++)
            least = Min(least, ranks[i]);
        if (least >= descent->end_rank)
            return;

        uint32 child = index * PACKED_FANOUT + least % PACKED_FANOUT;

        ranks[least % PACKED_FANOUT] = PG_UINT32_MAX;
        if (level > 0)
            descend(descent, level - 1, child);
        else
        {
            search->visit(search, child);
            descent->end_rank = rank_beyond(search->reach);
        }
    }
}

void
near_search(NearSearch *search, const PackedTree *tree)
{
    if (tree->level_count > 0)
        descend(&(Descent){search, tree, rank_beyond(search->reach)}, tree->level_count - 1, 0);
}
