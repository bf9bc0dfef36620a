/* segment_pairs.c: finds the segments of two runs whose boxes meet. */
#include "graticule.h"

#include "port/pg_bitutils.h"

#include "geometry/box_tree.h"
#include "geometry/relate/planar.h"
#include "geometry/vectors.h"

/* A run is a leaf of a box tree, or a whole path that is too short to have one. */
StaticAssertDecl(MIN_INDEXED_POINTS < 64, "the points of a run must fit the bits of a word");

/* A bit for each point of a run that lies beyond each side of a box. */
typedef struct Beyond
{
    uint64 left, right, below, above;
} Beyond;

static inline void
add_point(Beyond *beyond, const double *point, int index, const Box *box)
{
    beyond->left |= (uint64) (point[0] < box->xmin) << index;
    beyond->right |= (uint64) (point[0] > box->xmax) << index;
    beyond->below |= (uint64) (point[1] < box->ymin) << index;
    beyond->above |= (uint64) (point[1] > box->ymax) << index;
}

/* A segment's box misses the box if both of its ends are beyond one side. */
static inline uint64
segments_not_beyond(Beyond beyond, int count)
{
    int next = count > 1;
    uint64 missing = (beyond.left & beyond.left >> next) | (beyond.right & beyond.right >> next) |
                     (beyond.below & beyond.below >> next) | (beyond.above & beyond.above >> next);

    return ~missing & ((UINT64CONST(1) << (count - next)) - 1);
}

#ifdef WITH_AVX2
WITH_AVX2 static inline uint64
lanes_less(__m256d a, __m256d b)
{
    return _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ));
}

/* For four XY points or more. The last four may repeat some of those before them. */
WITH_AVX2 static uint64
segments_near_avx2(const double *ordinates, int count, const Box *box)
{
    Beyond beyond = {0};

    for (int next = 0; next < count; next += 4)
    {
        int first = Min(next, count - 4);
        const double *at = ordinates + 2 * first;
        __m256d even = _mm256_loadu2_m128d(at + 4, at), odd = _mm256_loadu2_m128d(at + 6, at + 2);
        __m256d x = _mm256_unpacklo_pd(even, odd), y = _mm256_unpackhi_pd(even, odd);

        beyond.left |= lanes_less(x, _mm256_set1_pd(box->xmin)) << first;
        beyond.right |= lanes_less(_mm256_set1_pd(box->xmax), x) << first;
        beyond.below |= lanes_less(y, _mm256_set1_pd(box->ymin)) << first;
        beyond.above |= lanes_less(_mm256_set1_pd(box->ymax), y) << first;
    }
    return segments_not_beyond(beyond, count);
}
#endif

uint64
segments_near(Points run, const Box *box)
{
    Beyond beyond = {0};

#ifdef WITH_AVX2
    if (run.axes == AXES_XY && run.count >= 4 && avx2_applies())
        return segments_near_avx2(run.ordinates, run.count, box);
#endif
    for (int i = 0; i < run.count; i++)
        add_point(&beyond, points_at(run, i), i, box);
    return segments_not_beyond(beyond, run.count);
}

void
visit_near_segments(PairSearch *search, Points a, Points b, SegmentVisitor visit)
{
    uint64 of_b = segments_near(b, &search->around_a);
    uint64 of_a = of_b != 0 ? segments_near(a, &search->around_b) : 0;

    if (of_a == 0)
        return;

    int first = pg_rightmost_one_pos64(of_b);

    b = points_slice(b, first, Min(pg_leftmost_one_pos64(of_b) + 2, b.count) - first);
    for (; of_a != 0; of_a &= of_a - 1)
    {
        int i = pg_rightmost_one_pos64(of_a);
        Box box = segment_box(a, i);

        for (uint64 near = segments_near(b, &box); near != 0; near &= near - 1)
        {
            int j = pg_rightmost_one_pos64(near);

            if (visit(search, points_at(a, i), segment_end(a, i), points_at(b, j),
                      segment_end(b, j)))
            {
                search->reach_squared = -1;
                return;
            }
        }
    }
}
