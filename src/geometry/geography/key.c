/* key.c: the boxes and regions of geographies, and the operators that compare them. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/geography/key.h"

/* Wider than any rounding in finding a side, and than the gap between places that touch. */
#define BOX_MARGIN 1e-12

/* More than single precision moves a side of a box; and the latitude that does so at a pole. */
#define FLOAT_MARGIN 1e-6
#define FLOAT_MARGIN_DEGREES 0.04

#define MAX_REGION_CAPS 32

static SpaceBox
round_outwards(const double *low, const double *high)
{
    FloatBox across = box_to_float(box_expand((Box){low[0], low[1], high[0], high[1]}, BOX_MARGIN));
    FloatBox up = box_to_float(box_expand((Box){low[2], low[2], high[2], high[2]}, BOX_MARGIN));

    return (SpaceBox){{across.xmin, across.ymin, up.xmin}, {across.xmax, across.ymax, up.xmax}};
}

/* A shape reaches farthest along an axis where it comes nearest to the end of that axis. */
static double
farthest_along(const ArcTree *tree, Vector direction)
{
    ArcTree end;
    Approach approach;

    arc_tree_of_place(&end, direction);
    find_approach(tree, &end, ANY_CHORD, &approach);
    return vector_dot(approach.on_a.at, direction);
}

static SpaceBox
box_of_tree(const ArcTree *tree)
{
    static const Vector axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    double low[] = {tree->vertices->x, tree->vertices->y, tree->vertices->z};
    double high[3];

    if (tree->points.count == 1)
        return round_outwards(low, low);
    if (tree->box->low[0] < tree->box->high[0])
        return *tree->box;
    for (int axis = 0; axis < 3; axis++)
    {
        low[axis] = -farthest_along(tree, vector_scale(axes[axis], -1));
        high[axis] = farthest_along(tree, axes[axis]);
    }
    return *tree->box = round_outwards(low, high);
}

SpaceBox
space_box_of_datum(Datum geography)
{
    Operand operand;
    ArcTree tree;

    operand_open(&operand, geography);
    if (operand_is_empty(&operand))
        return EMPTY_SPACE_BOX;
    arc_tree_open(&tree, &operand);
    return box_of_tree(&tree);
}

/* The box of a country with far islands holds half the world, so its parts get caps of their own.
 */
static int
choose_parts(const ArcTree *tree, const ArcNode **parts)
{
    int count = 1;

    for (parts[0] = tree->root; count < MAX_REGION_CAPS; count++)
    {
        int widest = -1;

        for (int i = 0; i < count; i++)
            if (!(parts[i]->flags & (ARC_LEAF | ARC_POLYGON)) &&
                (widest < 0 || parts[i]->cap.radius > parts[widest]->cap.radius))
                widest = i;
        if (widest < 0)
            break;
        parts[count] = arc_node_high(tree, parts[widest]);
        parts[widest] = arc_node_low(tree, parts[widest]);
    }
    return count;
}

static size_t
region_size(int cap_count)
{
    return sizeof(Region) + cap_count * sizeof(Cap);
}

/* A distance that ST_DWithin refuses reaches every row, for it to do so as it does without an
 * index. */
SQL_FUNCTION(geography_reach)
{
    double metres = PG_GETARG_FLOAT8(1);
    const ArcNode *parts[MAX_REGION_CAPS];
    Region head = {.box = EMPTY_SPACE_BOX};
    Operand operand;
    ArcTree tree;

    operand_open(&operand, PG_GETARG_DATUM(0));
    if (!operand_is_empty(&operand))
    {
        Ellipsoid spheroid = ellipsoid_of_srid(geometry_srid(operand.head));

        arc_tree_open(&tree, &operand);
        head.reach = chords_of_metres(metres >= 0 ? metres : INFINITY, spheroid).limit;
        head.box = box_of_tree(&tree);
        head.cap_count = tree.points.count > 1 ? choose_parts(&tree, parts) : 0;
    }

    Region *region = memcpy(palloc(region_size(head.cap_count)), &head, sizeof head);

    SET_VARSIZE(region, region_size(head.cap_count));
    for (int i = 0; i < head.cap_count; i++)
        region->caps[i] = (Cap){parts[i]->cap.centre, parts[i]->cap.radius + head.reach};
    PG_RETURN_POINTER(region);
}

const Region *
region_from_datum(Datum datum)
{
    const Region *region = (const Region *) DatumGetPointer(datum);

    if (unlikely(VARATT_IS_EXTENDED(region)))
        region = (const Region *) PG_DETOAST_DATUM(datum);
    if (unlikely(VARSIZE(region) < sizeof(Region) || (uint32) region->cap_count > MAX_REGION_CAPS ||
                 VARSIZE(region) != region_size(region->cap_count)))
        fail(ERRCODE_DATA_CORRUPTED, "a stored geography_region is damaged");
    return region;
}

static inline bool
cap_meets_box(const Cap *cap, const SpaceBox *box)
{
    double centre[] = {cap->centre.x, cap->centre.y, cap->centre.z};
    double total = 0;

    for (int axis = 0; axis < 3; axis++)
    {
        double gap = Max(box->low[axis] - centre[axis], centre[axis] - box->high[axis]);

        gap = Max(gap, 0);
        total += gap * gap;
    }
    return total <= cap->radius * cap->radius;
}

bool
region_meets_box(const Region *region, const SpaceBox *box)
{
    if (!(space_boxes_gap_squared(&region->box, box) <= region->reach * region->reach))
        return false;
    for (int i = 0; i < region->cap_count; i++)
        if (cap_meets_box(&region->caps[i], box))
            return true;
    return region->cap_count == 0;
}

/* The values that the cosine takes from one angle to another, both within 270 degrees. */
static OrdinateRange
cosines(double from, double to)
{
    double first = cosf((float) (from * RADIANS_PER_DEGREE));
    double last = cosf((float) (to * RADIANS_PER_DEGREE));
    bool holds_half_turn = (from <= -180 && to >= -180) || (from <= 180 && to >= 180);

    return (OrdinateRange){holds_half_turn ? -1 : Min(first, last),
                           from <= 0 && to >= 0 ? 1 : Max(first, last)};
}

/* Around the x and y in space of every place in a box of degrees. */
static Box
seen_from_pole(Box box)
{
    OrdinateRange radius = cosines(Max(box.ymin, -90), Min(box.ymax, 90));
    OrdinateRange x = cosines(box.xmin, box.xmax);
    OrdinateRange y = cosines(box.xmin - 90, box.xmax - 90);
    Box inner = {x.least * radius.least, y.least * radius.least, x.greatest * radius.least,
                 y.greatest * radius.least};
    Box outer = {x.least * radius.greatest, y.least * radius.greatest, x.greatest * radius.greatest,
                 y.greatest * radius.greatest};

    return box_expand(box_union(inner, outer), FLOAT_MARGIN);
}

/* A box in space takes every vertex to find, so the stored boxes are asked first. */
SQL_FUNCTION(geography_overlaps)
{
    Box first = box_with_bulge(geometry_datum_box(PG_GETARG_DATUM(0)));
    Box second = box_with_bulge(geometry_datum_box(PG_GETARG_DATUM(1)));

    if (Max(first.ymin, second.ymin) - Min(first.ymax, second.ymax) > FLOAT_MARGIN_DEGREES ||
        !box_intersects(seen_from_pole(first), seen_from_pole(second)))
        PG_RETURN_BOOL(false);

    SpaceBox a = space_box_of_datum(PG_GETARG_DATUM(0));
    SpaceBox b = space_box_of_datum(PG_GETARG_DATUM(1));

    PG_RETURN_BOOL(space_boxes_meet(&a, &b));
}

SQL_FUNCTION(geography_in_region)
{
    SpaceBox box = space_box_of_datum(PG_GETARG_DATUM(0));

    PG_RETURN_BOOL(region_meets_box(region_from_datum(PG_GETARG_DATUM(1)), &box));
}

static char *
box_text(const SpaceBox *box)
{
    return psprintf("BOX3D(%.9g %.9g %.9g,%.9g %.9g %.9g)", box->low[0], box->low[1], box->low[2],
                    box->high[0], box->high[1], box->high[2]);
}

SQL_FUNCTION(geography_key_in)
{
    fail(ERRCODE_FEATURE_NOT_SUPPORTED,
         "geography_key and geography_region cannot be read from text");
}

SQL_FUNCTION(geography_key_out)
{
    PG_RETURN_CSTRING(box_text((const SpaceBox *) PG_GETARG_POINTER(0)));
}

SQL_FUNCTION(geography_region_out)
{
    const Region *region = region_from_datum(PG_GETARG_DATUM(0));

    PG_RETURN_CSTRING(psprintf("within %.9g of %s", region->reach, box_text(&region->box)));
}
