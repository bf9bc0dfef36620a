/* planner_support.c: the index conditions and the selectivity of geography's predicates. */
#include "graticule.h"

#include "catalog/pg_am.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "nodes/supportnodes.h"
#include "optimizer/optimizer.h"
#include "parser/parse_func.h"
#include "utils/lsyscache.h"

#include "geometry/geography/key.h"
#include "geometry/index/statistics.h"

/* Statistics are kept in degrees. A square of this scale has the area of a disc at 38 degrees. */
#define METRES_PER_DEGREE 111000.0

#define DEFAULT_REGION_SELECTIVITY 0.0001

static Oid
reach_function(void)
{
    List *name = list_make2(makeString("graticule"), makeString("geography_reach"));

    return LookupFuncName(name, 2, (Oid[]){geography_type_oid(), FLOAT8OID}, false);
}

/* A third argument is a distance. */
static Node *
distance_argument(List *arguments)
{
    if (list_length(arguments) > 2)
        return lthird(arguments);
    return (Node *) makeConst(FLOAT8OID, -1, InvalidOid, sizeof(float8), Float8GetDatum(0), false,
                              FLOAT8PASSBYVAL);
}

/* The call is not folded even if it is constant, so that estimates can see its arguments. */
static List *
index_conditions(SupportRequestIndexCondition *request)
{
    if (!is_funcclause(request->node) || request->indexarg > 1 ||
        request->index->relam != GIST_AM_OID)
        return NIL;

    List *arguments = ((FuncExpr *) request->node)->args;
    Oid function = reach_function();
    Oid region_type = get_func_rettype(function);
    Oid test =
        get_opfamily_member(request->opfamily, geography_type_oid(), region_type, REGION_STRATEGY);
    Expr *region = (Expr *) makeFuncExpr(
        function, region_type,
        list_make2(list_nth(arguments, 1 - request->indexarg), distance_argument(arguments)),
        InvalidOid, InvalidOid, COERCE_EXPLICIT_CALL);

    if (!OidIsValid(test) ||
        !is_pseudo_constant_for_index(request->root, (Node *) region, request->index))
        return NIL;
    request->lossy = true;
    return list_make1(make_opclause(test, BOOLOID, false, list_nth(arguments, request->indexarg),
                                    region, InvalidOid, InvalidOid));
}

static double
estimate_near(PlannerInfo *root, List *arguments, SpecialJoinInfo *join)
{
    const Node *distance = estimate_expression_value(root, distance_argument(arguments));
    const Const *constant = (const Const *) distance;
    double metres = 0;

    if (IsA(distance, Const) && constant->consttype == FLOAT8OID && !constant->constisnull)
        metres = fmax(DatumGetFloat8(constant->constvalue), 0);
    return estimate_overlap(root, arguments, metres / METRES_PER_DEGREE, join);
}

SQL_FUNCTION(geography_support)
{
    Node *request = (Node *) PG_GETARG_POINTER(0);

    if (IsA(request, SupportRequestIndexCondition))
        PG_RETURN_POINTER(index_conditions((SupportRequestIndexCondition *) request));
    if (!IsA(request, SupportRequestSelectivity))
        PG_RETURN_POINTER(NULL);

    SupportRequestSelectivity *asked = (SupportRequestSelectivity *) request;

    asked->selectivity =
        estimate_near(asked->root, asked->args, asked->is_join ? asked->sjinfo : NULL);
    PG_RETURN_POINTER(request);
}

SQL_FUNCTION(geography_region_selectivity)
{
    List *operands = (List *) PG_GETARG_POINTER(2);
    const FuncExpr *region = llast(operands);

    if (!IsA(region, FuncExpr) || region->funcid != reach_function())
        PG_RETURN_FLOAT8(DEFAULT_REGION_SELECTIVITY);
    PG_RETURN_FLOAT8(estimate_near(
        (PlannerInfo *) PG_GETARG_POINTER(0),
        list_make3(linitial(operands), linitial(region->args), lsecond(region->args)), NULL));
}
