/* set_call.c: works out the arguments, and takes rows one by one or from a tuplestore. */
#include "graticule.h"

#include "access/htup_details.h"
#include "catalog/objectaccess.h"
#include "catalog/pg_proc.h"
#include "executor/executor.h"
#include "pgstat.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "engine/sql/set_call.h"

struct SetCall
{
    const FuncExpr *expression;
    FmgrInfo function;
    FunctionCallInfo arguments;
    ExprState **computed; /* by argument; NULL for one whose value stands for the whole statement */
    ReturnSetInfo set;    /* its context's memory holds the arguments */
    bool has_started;
    TupleTableSlot *slot; /* for the rows of set.setResult */
};

/* A hook may give a parameter another value each time that it is asked. */
static bool
read_fixed_argument(const Expr *argument, ParamListInfo given, NullableDatum *value)
{
    const Const *constant = (const Const *) argument;
    const Param *parameter = (const Param *) argument;

    if (IsA(argument, Const))
    {
        *value = (NullableDatum){constant->constvalue, constant->constisnull};
        return true;
    }
    if (!IsA(argument, Param) || parameter->paramkind != PARAM_EXTERN || given == NULL ||
        given->paramFetch != NULL || parameter->paramid < 1 ||
        parameter->paramid > given->numParams)
        return false;

    const ParamExternData *bound = &given->params[parameter->paramid - 1];

    *value = (NullableDatum){bound->value, bound->isnull};
    return bound->ptype == parameter->paramtype;
}

SetCall *
set_call_create(FuncExpr *function, TupleDesc columns, PlanState *node)
{
    AclResult permission = function_permission(function->funcid);
    int count = list_length(function->args);
    SetCall *call = palloc(sizeof(SetCall));

    if (permission != ACLCHECK_OK)
        aclcheck_error(permission, OBJECT_FUNCTION, get_func_name(function->funcid));
    InvokeFunctionExecuteHook(function->funcid);

    /* The node's own context is shut down at each rescan, and the call would be too. */
    *call = (SetCall){function, .arguments = palloc(SizeForFunctionCallInfo(count)),
                      .computed = palloc0(count * sizeof(ExprState *)),
                      .set = {T_ReturnSetInfo, CreateExprContext(node->state), columns,
                              SFRM_ValuePerCall | SFRM_Materialize}};
    fmgr_info(function->funcid, &call->function);
    fmgr_info_set_expr((Node *) function, &call->function);
    InitFunctionCallInfoData(*call->arguments, &call->function, count, function->inputcollid, NULL,
                             (Node *) &call->set);
    for (int i = 0; i < count; i++)
        if (!read_fixed_argument(list_nth(function->args, i), node->state->es_param_list_info,
                                 &call->arguments->args[i]))
            call->computed[i] = ExecInitExpr(list_nth(function->args, i), node);
    return call;
}

/* False if the function is not to be called. */
static bool
compute_arguments(SetCall *call)
{
    bool has_null = false;

    for (int i = 0; i < call->arguments->nargs; i++)
    {
        NullableDatum *argument = &call->arguments->args[i];

        if (call->computed[i] != NULL)
            argument->value =
                ExecEvalExprSwitchContext(call->computed[i], call->set.econtext, &argument->isnull);
        has_null |= argument->isnull;
    }
    call->has_started = true;
    return !has_null || !call->function.fn_strict;
}

static Datum
invoke(SetCall *call)
{
    PgStat_FunctionCallUsage usage;

    check_stack_depth();
    pgstat_init_function_usage(call->arguments, &usage);
    call->arguments->isnull = false;
    call->set.returnMode = SFRM_ValuePerCall;
    call->set.isDone = ExprSingleResult;

    Datum result = FunctionCallInvoke(call->arguments);

    pgstat_end_function_usage(&usage, call->set.isDone != ExprMultipleResult);
    return result;
}

static bool
next_stored(SetCall *call, Datum *values, bool *nulls)
{
    TupleDesc columns = call->set.expectedDesc;
    MemoryContext outer = MemoryContextSwitchTo(call->set.econtext->ecxt_per_query_memory);

    if (call->slot == NULL)
        call->slot = MakeSingleTupleTableSlot(columns, &TTSOpsMinimalTuple);

    bool found = tuplestore_gettupleslot(call->set.setResult, true, false, call->slot);

    MemoryContextSwitchTo(outer);
    if (!found)
        return false;
    slot_getallattrs(call->slot);
    memcpy(values, call->slot->tts_values, columns->natts * sizeof(Datum));
    memcpy(nulls, call->slot->tts_isnull, columns->natts * sizeof(bool));
    return true;
}

static void
spread_record(Datum record, TupleDesc columns, Datum *values, bool *nulls)
{
    HeapTupleHeader header = DatumGetHeapTupleHeader(record);
    HeapTupleData tuple = {.t_len = HeapTupleHeaderGetDatumLength(header), .t_data = header};

    heap_deform_tuple(&tuple, columns, values, nulls);
}

bool
set_call_next(SetCall *call, Datum *values, bool *nulls)
{
    if (!call->has_started && !compute_arguments(call))
        return false;
    if (call->set.setResult == NULL)
    {
        values[0] = invoke(call);
        nulls[0] = call->arguments->isnull;
    }
    if (call->set.setResult != NULL)
        return next_stored(call, values, nulls);
    if (call->set.isDone != ExprMultipleResult)
        return false;
    if (call->expression->funcresulttype == RECORDOID)
        spread_record(values[0], call->set.expectedDesc, values, nulls);
    return true;
}

void
set_call_stop(SetCall *call)
{
    ReScanExprContext(call->set.econtext);
    if (call->slot != NULL)
        ExecClearTuple(call->slot);
    if (call->set.setResult != NULL)
    {
        tuplestore_end(call->set.setResult);
        FreeTupleDesc(call->set.setDesc);
    }
    call->set.setResult = NULL;
    call->has_started = false;
}
