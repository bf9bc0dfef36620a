/* condition.c: knows the spatial functions in a plan by the symbols behind them. */
#include "graticule.h"

#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/pg_language.h"
#include "catalog/pg_proc.h"
#include "utils/builtins.h"
#include "utils/syscache.h"

#include "geometry/join/condition.h"

#define INSIDE LOCATION_INTERIOR
#define EDGE LOCATION_BOUNDARY
#define COVERED (LOCATION_INTERIOR | LOCATION_BOUNDARY)

static const Condition known[] = {
    {"graticule_geometry_overlaps", CONDITION_BOXES_MEET},
    {"graticule_geometry_contains", CONDITION_ON_BOXES},
    {"graticule_geometry_within", CONDITION_ON_BOXES},
    {"graticule_geometry_same", CONDITION_ON_BOXES, .empties_match = true},
    {"graticule_intersects", CONDITION_ON_SHAPES, .holds_at = {COVERED, COVERED}},
    {"graticule_touches", CONDITION_ON_SHAPES, .holds_at = {EDGE, EDGE}},
    {"graticule_crosses", CONDITION_ON_SHAPES},
    {"graticule_overlaps", CONDITION_ON_SHAPES},
    {"graticule_equals", CONDITION_ON_SHAPES, .empties_match = true},
    {"graticule_contains", CONDITION_ON_SHAPES, .holds_at = {INSIDE, 0}},
    {"graticule_contains_properly", CONDITION_ON_SHAPES, .holds_at = {INSIDE, 0}},
    {"graticule_covers", CONDITION_ON_SHAPES, .holds_at = {COVERED, 0}},
    {"graticule_within", CONDITION_ON_SHAPES, .holds_at = {0, INSIDE}},
    {"graticule_covered_by", CONDITION_ON_SHAPES, .holds_at = {0, COVERED}},
    {"graticule_fully_within", CONDITION_ON_SHAPES},
    {"graticule_within_distance_3d", CONDITION_ON_SHAPES},
    {"graticule_fully_within_3d", CONDITION_ON_SHAPES},
    {"graticule_within_distance", CONDITION_WITHIN_DISTANCE},
    {"graticule_distance", CONDITION_DISTANCE},
    {"graticule_geography_intersects", CONDITION_ON_EARTH},
    {"graticule_geography_covers", CONDITION_ON_EARTH},
    {"graticule_geography_covered_by", CONDITION_ON_EARTH},
    {"graticule_geography_within_distance", CONDITION_ON_EARTH},
};

static const Condition *
find_function(Oid function)
{
    HeapTuple tuple = SearchSysCache1(PROCOID, ObjectIdGetDatum(function));
    const Condition *found = NULL;
    bool is_null;

    if (!HeapTupleIsValid(tuple))
        return NULL;

    Form_pg_proc row = (Form_pg_proc) GETSTRUCT(tuple);

    if (row->prolang == ClanguageId && row->proisstrict)
    {
        char *symbol =
            TextDatumGetCString(SysCacheGetAttr(PROCOID, tuple, Anum_pg_proc_prosrc, &is_null));

        for (size_t i = 0; i < lengthof(known); i++)
            if (strcmp(known[i].symbol, symbol) == 0 &&
                row->proargtypes.values[0] == (known[i].kind == CONDITION_ON_EARTH
                                                   ? geography_type_oid()
                                                   : geometry_type_oid()))
                found = &known[i];
        pfree(symbol);
    }
    ReleaseSysCache(tuple);
    return found;
}

bool
condition_read(Condition *condition, const Expr *call)
{
    if (!IsA(call, FuncExpr) && !IsA(call, OpExpr))
        return false;

    bool is_operator = IsA(call, OpExpr);
    Oid function = is_operator ? ((OpExpr *) call)->opfuncid : ((FuncExpr *) call)->funcid;
    List *arguments = is_operator ? ((OpExpr *) call)->args : ((FuncExpr *) call)->args;
    const Condition *found = function >= FirstNormalObjectId ? find_function(function) : NULL;

    if (found == NULL)
        return false;

    const Const *option = list_length(arguments) > 3 ? lfourth(arguments) : NULL;

    if (option != NULL && (!IsA(option, Const) || option->constisnull))
        return false;
    *condition = *found;
    condition->function = function;
    condition->arguments[0] = linitial(arguments);
    condition->arguments[1] = lsecond(arguments);
    condition->distance = list_length(arguments) > 2 ? lthird(arguments) : NULL;
    condition->argument_count = list_length(arguments);
    condition->option = option != NULL ? option->constvalue : 0;
    return true;
}
