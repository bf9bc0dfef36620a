/* sql.c: keeps the plans of queries by their text, and hands their rows to a function. */
#include "graticule.h"

#include "catalog/pg_operator.h"
#include "common/hashfn.h"
#include "executor/spi.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/ruleutils.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "base/memory_limit.h"
#include "tables/key_types.h"
#include "tables/sql.h"

#define KEPT_PLANS 256
#define ROWS_PER_RESET 64

/* The server plans it again for another role, or when what it reads has changed. */
typedef struct KeptPlan
{
    uint32 hash;
    char *name; /* the text, with the types of the parameters */
    SPIPlanPtr plan;
    uint64 used_at;
    int users; /* a policy or a view may itself query a graph */
} KeptPlan;

static KeptPlan kept_plans[KEPT_PLANS];
static uint64 plan_clock;

typedef struct RowReceiver
{
    DestReceiver base;
    RowHandler handle;
    void *context;
    MemoryContext scratch;
    int64 rows;
} RowReceiver;

const char *
sql_parameter(SqlParameters *parameters, Oid type, Datum value)
{
    parameters->types = lappend_oid(parameters->types, type);
    parameters->values = lappend(parameters->values, DatumGetPointer(value));
    return psprintf("$%d", list_length(parameters->types));
}

const char *
sql_array_parameter(SqlParameters *parameters, Oid type, Datum *values, int count)
{
    int16 length;
    bool by_value;
    char alignment;

    get_typlenbyvalalign(type, &length, &by_value, &alignment);
    return sql_parameter(
        parameters, get_array_type(type),
        PointerGetDatum(construct_array(values, count, type, length, by_value, alignment)));
}

const char *
sql_column(const char *alias, const SourceColumn *column)
{
    return psprintf("%s.%s", alias, column->name);
}

const char *
sql_and(const char *left, const char *right)
{
    return left == NULL ? right : right == NULL ? left : psprintf("%s AND %s", left, right);
}

const char *
sql_equality(const SourceColumn *column)
{
    if (key_type(column) != KEY_OTHER)
        return SQL_EQUAL;

    Oid equality = lookup_type_cache(column->type, TYPECACHE_EQ_OPR)->eq_opr;
    HeapTuple tuple = SearchSysCache1(OPEROID, ObjectIdGetDatum(equality));

    if (!HeapTupleIsValid(tuple))
        fail(ERRCODE_UNDEFINED_FUNCTION, "column %s cannot be a key, since type %s has no equality",
             column->name, format_type_be(column->type));

    Form_pg_operator form = (Form_pg_operator) GETSTRUCT(tuple);
    char *name =
        psprintf("OPERATOR(%s.%s)", quote_identifier(get_namespace_name(form->oprnamespace)),
                 NameStr(form->oprname));

    ReleaseSysCache(tuple);
    return name;
}

/* As for a foreign key, the collation of the columns referred to decides. */
const char *
sql_keys_equal(const char *left_alias, const KeyColumns *left, const char *right_alias,
               const KeyColumns *right)
{
    const char *condition = NULL;

    for (int i = 0; i < left->count; i++)
    {
        const SourceColumn *own = left->columns[i];
        const SourceColumn *other = right->columns[i];
        const char *equal = psprintf("%s.%s %s %s.%s", left_alias, own->name,
                                     own->type == other->type ? sql_equality(own) : SQL_EQUAL,
                                     right_alias, other->name);

        if (own->collation != other->collation && OidIsValid(other->collation))
            equal = psprintf("%s COLLATE %s", equal, generate_collation_name(other->collation));
        condition = sql_and(condition, equal);
    }
    return condition;
}

static char *
plan_name(const char *text, const SqlParameters *parameters)
{
    StringInfoData name;
    char digits[MAXINT8LEN];

    initStringInfo(&name);
    appendStringInfoString(&name, text);
    appendStringInfoChar(&name, parameters->shape_plan ? '!' : ';');
    for (int i = 0; i < list_length(parameters->types); i++)
    {
        appendBinaryStringInfo(&name, digits,
                               pg_ultoa_n(list_nth_oid(parameters->types, i), digits));
        appendStringInfoChar(&name, ' ');
    }
    return name.data;
}

static SPIPlanPtr
prepare(const char *text, const SqlParameters *parameters)
{
    int count = list_length(parameters->types);
    Oid *types = palloc(count * sizeof(Oid));

    for (int i = 0; i < count; i++)
        types[i] = list_nth_oid(parameters->types, i);

    SPIPlanPtr plan = SPI_prepare_cursor(text, count, types,
                                         CURSOR_OPT_PARALLEL_OK |
                                             (parameters->shape_plan ? CURSOR_OPT_CUSTOM_PLAN : 0));

    if (plan == NULL)
        elog(ERROR, "could not prepare a query: %s", SPI_result_code_string(SPI_result));
    return plan;
}

static KeptPlan *
vacate_oldest(void)
{
    KeptPlan *oldest = NULL;

    for (KeptPlan *kept = kept_plans; kept < kept_plans + KEPT_PLANS; kept++)
        if (kept->users == 0 && (oldest == NULL || kept->used_at < oldest->used_at))
            oldest = kept;
    if (oldest == NULL)
        fail(ERRCODE_STATEMENT_TOO_COMPLEX, "graphs over tables are nested too deeply");
    if (oldest->plan != NULL)
    {
        SPI_freeplan(oldest->plan);
        pfree(oldest->name);
    }
    *oldest = (KeptPlan){0};
    return oldest;
}

static KeptPlan *
find_plan(const char *text, const SqlParameters *parameters)
{
    const char *name = plan_name(text, parameters);
    uint32 hash = hash_bytes((const unsigned char *) name, (int) strlen(name));

    for (KeptPlan *kept = kept_plans; kept < kept_plans + KEPT_PLANS; kept++)
        if (kept->hash == hash && kept->plan != NULL && strcmp(kept->name, name) == 0)
            return kept;

    SPIPlanPtr plan = prepare(text, parameters);
    KeptPlan *kept = vacate_oldest();

    *kept = (KeptPlan){hash, MemoryContextStrdup(TopMemoryContext, name), plan};
    SPI_keepplan(plan);
    return kept;
}

static bool
receive_row(TupleTableSlot *slot, DestReceiver *self)
{
    RowReceiver *receiver = (RowReceiver *) self;
    MemoryContext caller = MemoryContextSwitchTo(receiver->scratch);

    slot_getallattrs(slot);
    query_tick();
    receiver->handle(receiver->context, slot->tts_values, slot->tts_isnull);
    MemoryContextSwitchTo(caller);
    if (++receiver->rows % ROWS_PER_RESET == 0)
        MemoryContextReset(receiver->scratch);
    return true;
}

static void
receiver_start(DestReceiver *self, int operation, TupleDesc columns)
{
}

static void
receiver_stop(DestReceiver *self)
{
}

/* NULL for none, as the server's own callers give. Citus crashes on an empty list. */
static ParamListInfo
parameter_list(const SqlParameters *parameters)
{
    if (parameters->types == NIL)
        return NULL;

    ParamListInfo list = makeParamList(list_length(parameters->types));

    for (int i = 0; i < list->numParams; i++)
        list->params[i] = (ParamExternData){PointerGetDatum(list_nth(parameters->values, i)), false,
                                            PARAM_FLAG_CONST, list_nth_oid(parameters->types, i)};
    return list;
}

/*
 * A query always runs to its end. An open portal could be dropped under a call that waits between
 * rows, and would rule out parallel workers.
 */
void
sql_run(MappedGraph *graph, const char *text, const SqlParameters *parameters, RowHandler handle,
        void *context)
{
    RowReceiver receiver = {
        {receive_row, receiver_start, receiver_stop, receiver_stop, DestNone}, handle, context};

    check_stack_depth();
    graph->queries++;
    SPI_connect();
    PushActiveSnapshot(graph->snapshot);
    receiver.scratch = AllocSetContextCreate(CurrentMemoryContext, "row", ALLOCSET_DEFAULT_SIZES);

    KeptPlan *kept = find_plan(text, parameters);
    SPIExecuteOptions options = {parameter_list(parameters), true, .dest = &receiver.base};

    kept->used_at = ++plan_clock;
    kept->users++;
    PG_TRY();
    {
        SPI_execute_plan_extended(kept->plan, &options);
    }
    PG_FINALLY();
    {
        kept->users--;
    }
    PG_END_TRY();
    PopActiveSnapshot();
    SPI_finish();
}

static void
take_count(void *count, const Datum *values, const bool *nulls)
{
    *(int64 *) count = DatumGetInt64(values[0]);
}

int64
sql_count(MappedGraph *graph, const char *text)
{
    int64 count = 0;

    sql_run(graph, text, &(SqlParameters){0}, take_count, &count);
    return count;
}
