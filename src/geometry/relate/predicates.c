/* predicates.c: the named spatial predicates, by box, then by fast path, then by GEOS. */
#include "graticule.h"

#include "base/settings.h"
#include "geometry/geos/task.h"
#include "geometry/relate/contact.h"
#include "geometry/relate/matrix.h"
#include "geometry/relate/planar.h"

typedef char (*PlainTest)(GEOSContextHandle_t, const GEOSGeometry *, const GEOSGeometry *);
typedef char (*PreparedTest)(GEOSContextHandle_t, const GEOSPreparedGeometry *,
                             const GEOSGeometry *);

static char
plain_contains_properly(GEOSContextHandle_t handle, const GEOSGeometry *a, const GEOSGeometry *b)
{
    return GEOSRelatePattern_r(handle, a, b, "T**FF*FF*");
}

typedef struct GeosTests
{
    PlainTest plain;
    PreparedTest prepared; /* may be NULL */
} GeosTests;

/* The other relationships are these, turned round or negated. */
static GeosTests
geos_tests(Relationship relationship)
{
    switch (relationship)
    {
        case RELATE_INTERSECTS:
            return (GeosTests){GEOSIntersects_r, GEOSPreparedIntersects_r};
        case RELATE_TOUCHES:
            return (GeosTests){GEOSTouches_r, GEOSPreparedTouches_r};
        case RELATE_CROSSES:
            return (GeosTests){GEOSCrosses_r, GEOSPreparedCrosses_r};
        case RELATE_OVERLAPS:
            return (GeosTests){GEOSOverlaps_r, GEOSPreparedOverlaps_r};
        case RELATE_EQUALS:
            return (GeosTests){GEOSEquals_r, NULL};
        case RELATE_CONTAINS:
            return (GeosTests){GEOSContains_r, GEOSPreparedContains_r};
        case RELATE_CONTAINS_PROPERLY:
            return (GeosTests){plain_contains_properly, GEOSPreparedContainsProperly_r};
        case RELATE_COVERS:
            return (GeosTests){GEOSCovers_r, GEOSPreparedCovers_r};
        default:
            elog(ERROR, "GEOS has no test for relationship %d", relationship);
    }
}

/* The others that geos_tests knows are symmetric. */
static bool
is_containment(Relationship relationship)
{
    return relationship == RELATE_CONTAINS || relationship == RELATE_CONTAINS_PROPERLY ||
           relationship == RELATE_COVERS;
}

typedef enum Answer
{
    ANSWER_NO,
    ANSWER_YES,
    ANSWER_UNKNOWN
} Answer;

/* Both operands have been read whole. */
typedef struct Question
{
    Relationship relationship;
    Operand *a, *b;
    const GEOSPreparedGeometry *prepared; /* of a; may be NULL */
    bool holds;
} Question;

static bool
has_type_or_multi(const Operand *operand, GeometryType type)
{
    return geometry_type(operand->head) == type || geometry_type(operand->head) == type_multi(type);
}

/* Relates polygons to points, in that order. */
static bool
relate_area_to_points(Relationship relationship, Operand *area, Operand *multipoint)
{
    Shape shape = geometry_shape(operand_geometry(area));
    Points points = geometry_points(operand_geometry(multipoint));
    int locations = 0;

    for (int i = 0; i < points.count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        locations |= locate_point(shape, points_at(points, i));
        if (relationship == RELATE_INTERSECTS && locations != LOCATION_EXTERIOR)
            return true;
    }

    bool inside = locations & LOCATION_INTERIOR;
    bool outside = locations & LOCATION_EXTERIOR;

    switch (relationship)
    {
        case RELATE_TOUCHES:
            return !inside && (locations & LOCATION_BOUNDARY);
        case RELATE_CROSSES:
            return inside && outside;
        case RELATE_CONTAINS:
            return inside && !outside;
        case RELATE_CONTAINS_PROPERLY:
            return locations == LOCATION_INTERIOR;
        case RELATE_COVERS:
            return !outside;
        default:
            return false;
    }
}

/* Given that some lines or rings of the two meet. */
static Answer
relate_meeting_paths(Relationship relationship, const Operand *a, const Operand *b)
{
    if (!has_type_or_multi(a, GEOMETRY_POLYGON))
        return ANSWER_UNKNOWN;
    if (relationship == RELATE_CONTAINS_PROPERLY)
        return ANSWER_NO;
    if (!has_type_or_multi(b, GEOMETRY_POLYGON) || relationship == RELATE_CROSSES)
        return ANSWER_UNKNOWN;

    bool asks_touch = relationship == RELATE_TOUCHES;

    switch (area_contact(a->whole, b->whole, asks_touch ? CONTACT_INTERIORS_MEET : CONTACT_CROSS))
    {
        case CONTACT_TOUCH:
            return asks_touch;
        case CONTACT_INTERIORS_MEET:
            return asks_touch ? ANSWER_NO : ANSWER_UNKNOWN;
        case CONTACT_CROSS:
            return relationship == RELATE_OVERLAPS;
        default:
            return ANSWER_UNKNOWN;
    }
}

static Answer
relate_quickly(Relationship relationship, Operand *a, Operand *b)
{
    if (has_type_or_multi(a, GEOMETRY_POLYGON) && has_type_or_multi(b, GEOMETRY_POINT))
        return relate_area_to_points(relationship, a, b);
    if (has_type_or_multi(a, GEOMETRY_POINT) && has_type_or_multi(b, GEOMETRY_POLYGON) &&
        !is_containment(relationship))
        return relate_area_to_points(relationship, b, a);

    const Geometry *first = operand_geometry(a);
    const Geometry *second = operand_geometry(b);

    if (relationship == RELATE_INTERSECTS)
        return find_path_inside(second, first) != NULL || find_path_inside(first, second) != NULL ||
               paths_meet(first, second);

    /* A path of a collection may lie inside another of its members, and so bound nothing. */
    if (geometry_type(first) == GEOMETRY_COLLECTION || relationship == RELATE_EQUALS)
        return ANSWER_UNKNOWN;
    switch (geometry_placement(second, first))
    {
        case PLACEMENT_APART:
            return ANSWER_NO;
        case PLACEMENT_INSIDE:
            return is_containment(relationship);
        case PLACEMENT_OTHER:
            return is_containment(relationship) || relationship == RELATE_TOUCHES ? ANSWER_NO
                                                                                  : ANSWER_UNKNOWN;
        default:
            return relate_meeting_paths(relationship, a, b);
    }
}

static const GEOSGeometry *
geos_form(Operand *operand, GeosScope *scope)
{
    const GEOSGeometry *converted = operand_converted(operand);

    return converted != NULL ? converted : geos_from(scope, operand->whole);
}

static void
ask_predicate(void *argument, GeosScope *scope)
{
    Question *question = argument;
    Operand *a = question->a, *b = question->b;
    char answer;

    if (question->prepared == NULL)
        answer = geos_tests(question->relationship)
                     .plain(geos, geos_form(a, scope), geos_form(b, scope));
    else
        answer = geos_tests(question->relationship)
                     .prepared(geos, question->prepared, geos_form(b, scope));
    if (answer > 1)
        operand_forget_prepared(a);
    question->holds = geos_truth(answer);
}

static bool
relate_in_geos(Relationship relationship, Operand *a, Operand *b)
{
    bool swap = !is_containment(relationship) && operand_point_count(b) > operand_point_count(a);
    Question question = {relationship, a, b};

    if (setting_fast_paths && geos_tests(relationship).prepared != NULL)
        question.prepared = operand_prepared(swap ? b : a);
    if (question.prepared != NULL && swap)
        question = (Question){relationship, b, a, question.prepared};
    geos_ask(ask_predicate, &question, sizeof question, work_of_relating(a, b));
    return question.holds;
}

static bool
boxes_allow(Relationship relationship, Box a, Box b)
{
    if (relationship == RELATE_EQUALS)
        return box_covers(a, b) && box_covers(b, a);
    return is_containment(relationship) ? box_covers(a, b) : box_intersects(a, b);
}

static bool
relate_operands(Relationship relationship, Operand *a, Operand *b)
{
    if (relationship == RELATE_DISJOINT)
        return !relate_operands(RELATE_INTERSECTS, a, b);
    if (relationship == RELATE_WITHIN || relationship == RELATE_COVERED_BY)
        return relate_operands(relationship == RELATE_WITHIN ? RELATE_CONTAINS : RELATE_COVERS, b,
                               a);
    if (operand_is_empty(a) || operand_is_empty(b))
        return relationship == RELATE_EQUALS && operand_is_empty(a) && operand_is_empty(b);

    /* Boxes decide even with fast paths off, since an index would have. */
    if (box_is_empty(a->box) || box_is_empty(b->box) || !boxes_allow(relationship, a->box, b->box))
        return false;
    if (relationship == RELATE_EQUALS &&
        geometry_identical(operand_geometry(a), operand_geometry(b)))
        return true;

    Answer answer = fast_paths_apply(a->head) && fast_paths_apply(b->head)
                        ? relate_quickly(relationship, a, b)
                        : ANSWER_UNKNOWN;

    if (answer != ANSWER_UNKNOWN)
        return answer == ANSWER_YES;
    return geos_can_relate(a, b) ? relate_in_geos(relationship, a, b)
                                 : relate_by_matrix(relationship, a, b);
}

static bool
relate_datums(Relationship relationship, Datum first, Datum second)
{
    Operand a, b;

    operands_open(&a, &b, first, second);
    return relate_operands(relationship, &a, &b);
}

bool
geometry_relates(Relationship relationship, const Geometry *a, const Geometry *b)
{
    return relate_datums(relationship, PointerGetDatum(a), PointerGetDatum(b));
}

#define SQL_PREDICATE(name, relationship)                                                          \
    SQL_FUNCTION(name)                                                                             \
    {                                                                                              \
        PG_RETURN_BOOL(relate_datums(relationship, PG_GETARG_DATUM(0), PG_GETARG_DATUM(1)));       \
    }

SQL_PREDICATE(intersects, RELATE_INTERSECTS)
SQL_PREDICATE(disjoint, RELATE_DISJOINT)
SQL_PREDICATE(touches, RELATE_TOUCHES)
SQL_PREDICATE(crosses, RELATE_CROSSES)
SQL_PREDICATE(overlaps, RELATE_OVERLAPS)
SQL_PREDICATE(equals, RELATE_EQUALS)
SQL_PREDICATE(contains, RELATE_CONTAINS)
SQL_PREDICATE(contains_properly, RELATE_CONTAINS_PROPERLY)
SQL_PREDICATE(covers, RELATE_COVERS)
SQL_PREDICATE(within, RELATE_WITHIN)
SQL_PREDICATE(covered_by, RELATE_COVERED_BY)
