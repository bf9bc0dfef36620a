/* pair_search.c: descends the box trees of two geometries together, to the runs that are near. */
#include "graticule.h"

#include "geometry/box_tree.h"
#include "geometry/relate/planar.h"

#define WHOLE_SHAPE (-1)
#define MAX_PIECES MIN_INDEXED_MULTIPOINT

/* A shape without a tree, or one box in the tree of a shape. */
typedef struct Piece
{
    Shape shape;
    int level, index;
    Box box;
    double gap_squared; /* to the piece that it is being compared with */
} Piece;

/* A shape of one part is that part, whose box need not then be found. */
static Piece
piece_of_shape(Shape shape, Box box)
{
    BoxTree tree;

    while (shape.count == 1 && !type_has_points(shape.type))
        shape = shape_part(shape, 0);
    if (shape.tree == 0)
        return (Piece){shape, WHOLE_SHAPE, 0, box};
    box_tree_open(&tree, shape);
    return (Piece){shape, tree.level_count - 1, 0, box};
}

static bool
piece_is_run(const Piece *piece)
{
    return type_has_points(piece->shape.type) && piece->level <= 0;
}

static Points
piece_run(const Piece *piece)
{
    Points points = shape_points(piece->shape);

    return piece->level == 0 ? path_run(points, piece->index) : points;
}

/* Puts the children of a piece that are within reach of a box in order of distance. */
static int
split_piece(const Piece *piece, Box other, double reach_squared, Piece *children)
{
    bool has_tree = piece->level != WHOLE_SHAPE;
    int end = piece->shape.count;
    int count = 0;
    BoxTree tree;

    if (has_tree)
    {
        box_tree_open(&tree, piece->shape);
        end = box_tree_children_end(&tree, piece->level, piece->index);
    }
    for (int i = piece->index * TREE_FANOUT; i < end; i++)
    {
        Box box = has_tree ? box_tree_box(&tree, piece->level - 1, i)
                           : shape_rough_box(shape_part(piece->shape, i));
        double gap_squared = box_distance_squared(box, other);

        if (gap_squared > reach_squared || box_is_empty(box))
            continue;

        int place = count++;

        for (; place > 0 && children[place - 1].gap_squared > gap_squared; place--)
            children[place] = children[place - 1];
        if (has_tree && (piece->level > 1 || type_has_points(piece->shape.type)))
            children[place] = (Piece){piece->shape, piece->level - 1, i, box};
        else
            children[place] = piece_of_shape(
                shape_part(piece->shape, has_tree ? box_tree_part(&tree, i) : i), box);
        children[place].gap_squared = gap_squared;
    }
    return count;
}

static double
half_perimeter(Box box)
{
    return (box.xmax - box.xmin) + (box.ymax - box.ymin);
}

static void
search_pieces(PairSearch *search, const Piece *a, const Piece *b)
{
    CHECK_FOR_INTERRUPTS();
    check_stack_depth();
    if (piece_is_run(a) && piece_is_run(b))
    {
        search->around_a = a->box;
        search->around_b = b->box;
        search->visit(search, piece_run(a), piece_run(b));
        return;
    }

    bool split_a =
        piece_is_run(b) || (!piece_is_run(a) && half_perimeter(a->box) >= half_perimeter(b->box));
    Piece children[MAX_PIECES];
    int count =
        split_piece(split_a ? a : b, split_a ? b->box : a->box, search->reach_squared, children);

    for (int i = 0; i < count && children[i].gap_squared <= search->reach_squared; i++)
        search_pieces(search, split_a ? &children[i] : a, split_a ? b : &children[i]);
}

void
search_shape_pairs(PairSearch *search, Shape a, Box around_a, Shape b, Box around_b)
{
    Piece whole_a = piece_of_shape(a, around_a);
    Piece whole_b = piece_of_shape(b, around_b);

    if (!box_is_empty(around_a) && !box_is_empty(around_b))
        search_pieces(search, &whole_a, &whole_b);
}

void
search_pairs(PairSearch *search, const Geometry *a, const Geometry *b)
{
    search_shape_pairs(search, geometry_shape(a), geometry_box(a), geometry_shape(b),
                       geometry_box(b));
}

static bool
stop_if_segments_meet(PairSearch *search, const double *a, const double *b, const double *c,
                      const double *d)
{
    return segments_meet(a, b, c, d);
}

static void
stop_if_runs_meet(PairSearch *search, Points a, Points b)
{
    visit_near_segments(search, a, b, stop_if_segments_meet);
}

bool
paths_meet(const Geometry *a, const Geometry *b)
{
    PairSearch search = {0, stop_if_runs_meet};

    search_pairs(&search, a, b);
    return search.reach_squared < 0;
}
