/* planner_support.c: tells the planner which index conditions and selectivity a predicate has. */
#include "graticule.h"

#include "catalog/pg_am.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "nodes/supportnodes.h"
#include "optimizer/optimizer.h"
#include "parser/parse_func.h"
#include "utils/lsyscache.h"

#include "geometry/index/key.h"
#include "geometry/index/statistics.h"

/* A third argument is a distance. */
static Node *
distance_argument(List *arguments)
{
    return list_length(arguments) > 2 ? lthird(arguments) : NULL;
}

static Expr *
call_reach(const char *function, Expr *geometry, Node *distance)
{
    Oid types[] = {geometry_type_oid(), FLOAT8OID};
    List *name = list_make2(makeString("graticule"), makeString(pstrdup(function)));

    return (Expr *) makeFuncExpr(LookupFuncName(name, 2, types, false), types[0],
                                 list_make2(geometry, distance), InvalidOid, InvalidOid,
                                 COERCE_EXPLICIT_CALL);
}

/* Not worth computing an expression twice for, nor for a constant that is a single shape. */
static bool
may_have_parts(const Expr *geometry)
{
    const Const *constant = (const Const *) geometry;

    return IsA(geometry, Var) || IsA(geometry, Param) ||
           (IsA(geometry, Const) && !constant->constisnull &&
            type_is_collection(geometry_type(any_geometry_from_datum(constant->constvalue))));
}

static Expr *
make_condition(Oid test, Expr *column, Expr *other)
{
    return make_opclause(test, BOOLOID, false, column, other, InvalidOid, InvalidOid);
}

static List *
index_conditions(SupportRequestIndexCondition *request, StrategyNumber strategy, bool in_space)
{
    if (!is_funcclause(request->node) || request->indexarg > 1 ||
        request->index->relam != GIST_AM_OID)
        return NIL;

    List *arguments = ((FuncExpr *) request->node)->args;
    Expr *column = list_nth(arguments, request->indexarg);
    Expr *other = list_nth(arguments, 1 - request->indexarg);
    Node *distance = distance_argument(arguments);
    Oid type = geometry_type_oid();
    Oid test = get_opfamily_member(request->opfamily, type, type, strategy);
    Oid parts_test = get_opfamily_member(request->opfamily, type, type, PARTS_STRATEGY);

    /* The class of four dimensions compares Z and M too, unless it is given a box without them. */
    bool has_more_axes = !OidIsValid(parts_test);

    if (has_more_axes && distance == NULL)
    {
        distance = (Node *) makeConst(FLOAT8OID, -1, InvalidOid, sizeof(float8), Float8GetDatum(0),
                                      false, FLOAT8PASSBYVAL);
        test = get_opfamily_member(request->opfamily, type, type, RTOverlapStrategyNumber);
    }
    if (OidIsValid(test) && request->indexarg == 1)
        test = get_commutator(test);
    if (distance != NULL)
        other = (Expr *) eval_const_expressions(
            request->root,
            (Node *) call_reach(has_more_axes && in_space ? "geometry_reach_3d" : "geometry_reach",
                                other, distance));
    if (!OidIsValid(test) ||
        !is_pseudo_constant_for_index(request->root, (Node *) other, request->index))
        return NIL;

    List *conditions = list_make1(make_condition(test, column, other));

    /* The second test adds nothing where the column must cover the other. */
    bool column_covers = strategy == RTSameStrategyNumber ||
                         strategy == (request->indexarg == 0 ? RTContainsStrategyNumber
                                                             : RTContainedByStrategyNumber);

    if (OidIsValid(parts_test) && !column_covers && may_have_parts(other))
        conditions = lappend(conditions, make_condition(parts_test, column, other));
    request->lossy = true;
    return conditions;
}

static void
estimate_selectivity(SupportRequestSelectivity *request)
{
    Node *distance = distance_argument(request->args);
    double margin = 0;

    if (distance != NULL)
        distance = estimate_expression_value(request->root, distance);
    if (distance != NULL && IsA(distance, Const) && !((Const *) distance)->constisnull)
        margin = fmax(DatumGetFloat8(((Const *) distance)->constvalue), 0);
    request->selectivity = estimate_overlap(request->root, request->args, margin,
                                            request->is_join ? request->sjinfo : NULL);
}

/* The strategy is what the boxes of the arguments must satisfy, in their order. */
static Datum
support(FunctionCallInfo fcinfo, StrategyNumber strategy, bool in_space)
{
    Node *request = (Node *) PG_GETARG_POINTER(0);

    if (IsA(request, SupportRequestIndexCondition))
        PG_RETURN_POINTER(
            index_conditions((SupportRequestIndexCondition *) request, strategy, in_space));
    if (!IsA(request, SupportRequestSelectivity))
        PG_RETURN_POINTER(NULL);
    estimate_selectivity((SupportRequestSelectivity *) request);
    PG_RETURN_POINTER(request);
}

SQL_FUNCTION(geometry_overlaps_support)
{
    return support(fcinfo, RTOverlapStrategyNumber, false);
}

SQL_FUNCTION(geometry_overlaps_3d_support)
{
    return support(fcinfo, RTOverlapStrategyNumber, true);
}

SQL_FUNCTION(geometry_contains_support)
{
    return support(fcinfo, RTContainsStrategyNumber, false);
}

SQL_FUNCTION(geometry_within_support)
{
    return support(fcinfo, RTContainedByStrategyNumber, false);
}

SQL_FUNCTION(geometry_same_support)
{
    return support(fcinfo, RTSameStrategyNumber, false);
}

SQL_FUNCTION(geometry_reach)
{
    Box box = box_reach(geometry_datum_box(PG_GETARG_DATUM(0)), PG_GETARG_FLOAT8(1));

    if (box_is_empty(box))
        PG_RETURN_GEOMETRY(geometry_make_empty(GEOMETRY_POLYGON, SRID_UNKNOWN, AXES_XY));
    PG_RETURN_GEOMETRY(geometry_make_rectangle(SRID_UNKNOWN, box));
}
