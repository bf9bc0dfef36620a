/* support.c: estimates a call's rows while its statement is planned. */
#include "graticule.h"

#include "access/xact.h"
#include "nodes/pathnodes.h"
#include "nodes/supportnodes.h"
#include "optimizer/optimizer.h"
#include "storage/proc.h"
#include "tcop/pquery.h"
#include "utils/resowner.h"
#include "utils/snapmgr.h"

#include "engine/sql/rows.h"
#include "engine/sql/scan_path.h"
#include "engine/sql/support.h"

#define MOST_ARGUMENTS 4

/* A longer text is mostly data, and too large to be kept parsed for when it runs. */
#define LONGEST_QUERY (16 * 1024)

#define NO_ESTIMATE (-1.0)

/* An argument that is not known until the statement runs is null. */
static void
read_arguments(PlannerInfo *root, const FuncExpr *call, FunctionCallInfo fcinfo)
{
    InitFunctionCallInfoData(*fcinfo, NULL, Min(list_length(call->args), MOST_ARGUMENTS),
                             InvalidOid, NULL, NULL);
    for (int i = 0; i < PG_NARGS(); i++)
    {
        Node *argument = list_nth(call->args, i);
        const Const *known = (Const *) estimate_expression_value(root, argument);

        fcinfo->args[i] = IsA(known, Const) ? (NullableDatum){known->constvalue, known->constisnull}
                                            : (NullableDatum){.isnull = true};
    }
}

static double
ask_language(FunctionCallInfo fcinfo, RowEstimator estimate)
{
    bool knows_params = !PG_ARGISNULL(SQL_ROWS_PARAMS);

    if (!knows_params)
        fcinfo->args[SQL_ROWS_PARAMS] =
            (NullableDatum){JsonbPGetDatum(JsonbValueToJsonb(&(JsonbValue){.type = jbvObject}))};

    SqlCall *call = sql_call_begin(fcinfo, SQL_ROWS_PARAMS, CurrentMemoryContext);
    double rows = VARSIZE_ANY_EXHDR(call->query) > LONGEST_QUERY
                      ? NO_ESTIMATE
                      : estimate(call, fcinfo, knows_params);

    sql_call_end(call);
    return rows;
}

/* A cancel, a timeout or a conflict with recovery. Any other error is the call's to raise, if it
 * runs. */
static bool
stops_the_statement(const ErrorData *error)
{
    int category = ERRCODE_TO_CATEGORY(error->sqlerrcode);

    return category == ERRCODE_OPERATOR_INTERVENTION || category == ERRCODE_TRANSACTION_ROLLBACK;
}

/* Neither waits for a lock nor keeps one: a writer must hold none while it waits for the graph. */
static double
estimate_safely(FunctionCallInfo fcinfo, RowEstimator estimate)
{
    MemoryContext outer = CurrentMemoryContext;
    ResourceOwner owner = CurrentResourceOwner;
    int lock_timeout = LockTimeout;
    ErrorData *volatile error = NULL;
    volatile double rows = NO_ESTIMATE;

    BeginInternalSubTransaction(NULL);
    PG_TRY();
    {
        LockTimeout = 1;
        rows = ask_language(fcinfo, estimate);

        /* That timeout may have passed just as a lock was granted. */
        CHECK_FOR_INTERRUPTS();
        LockReleaseCurrentOwner(NULL, 0);
        ReleaseCurrentSubTransaction();
    }
    PG_CATCH();
    {
        MemoryContextSwitchTo(outer);
        error = CopyErrorData();
        FlushErrorState();
        RollbackAndReleaseCurrentSubTransaction();
    }
    PG_END_TRY();
    LockTimeout = lock_timeout;
    MemoryContextSwitchTo(outer);
    CurrentResourceOwner = owner;
    if (error != NULL && stops_the_statement(error))
        ReThrowError(error);
    return rows;
}

/*
 * A client's statement that only passes on one call's rows has one possible plan, and an estimate
 * would take as long as a point query does. EXPLAIN plans within a portal, and so still shows one.
 */
static bool
has_no_use_for_estimate(const PlannerInfo *root)
{
    const Query *query = root->parse;

    return ActivePortal == NULL && root->parent_root == NULL && query->commandType == CMD_SELECT &&
           list_length(query->rtable) == 1 && !query->hasSubLinks && query->groupClause == NIL &&
           query->distinctClause == NIL &&
           (query->hasTargetSRFs ? RTE_RESULT : RTE_FUNCTION) ==
               linitial_node(RangeTblEntry, query->rtable)->rtekind;
}

static double
estimate_rows(const SupportRequestRows *request, RowEstimator estimate)
{
    LOCAL_FCINFO(fcinfo, MOST_ARGUMENTS);

    if (request->root == NULL || request->node == NULL || !IsA(request->node, FuncExpr) ||
        has_no_use_for_estimate(request->root) || IsInParallelMode() || !ActiveSnapshotSet())
        return NO_ESTIMATE;
    read_arguments(request->root, (FuncExpr *) request->node, fcinfo);
    if (PG_NARGS() <= SQL_ROWS_PARAMS || PG_ARGISNULL(0) || PG_ARGISNULL(1))
        return NO_ESTIMATE;
    return estimate_safely(fcinfo, estimate);
}

Datum
sql_rows_support(FunctionCallInfo fcinfo, RowEstimator estimate)
{
    SupportRequestRows *request = (SupportRequestRows *) PG_GETARG_POINTER(0);

    if (!IsA(request, SupportRequestRows))
        PG_RETURN_POINTER(NULL);

    /* The planner asks for a function's rows before it makes the paths. */
    scan_path_enable(request->funcid);
    request->rows = estimate_rows(request, estimate);
    PG_RETURN_POINTER(request->rows >= 0 ? request : NULL);
}
