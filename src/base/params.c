/* params.c: takes the argument params apart. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/params.h"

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
