/* params.c: takes the argument params apart. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/params.h"

Jsonb *
params_argument(FunctionCallInfo fcinfo, int position)
{
    if (PG_ARGISNULL(position))
        ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("params must not be NULL"),
                        errhint("Leave the argument out, or pass '{}'.")));
    return PG_GETARG_JSONB_P(position);
}

List *
params_members(Jsonb *params)
{
    if (!JB_ROOT_IS_OBJECT(params))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "params must be a JSON object");

    JsonbIterator *iterator = JsonbIteratorInit(&params->root);
    List *members = NIL;
    JsonbValue key;

    JsonbIteratorNext(&iterator, &key, true);
    while (JsonbIteratorNext(&iterator, &key, true) == WJB_KEY)
    {
        JsonbPair *member = palloc(sizeof(JsonbPair));

        query_tick();
        member->key = key;
        JsonbIteratorNext(&iterator, &member->value, true);
        members = lappend(members, member);
    }
    return members;
}
