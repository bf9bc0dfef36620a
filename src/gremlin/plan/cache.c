/* cache.c: keeps the plans of recent queries. */
#include "graticule.h"

#include "base/parse_cache.h"
#include "base/settings.h"
#include "base/text.h"
#include "gremlin/parse/parser.h"
#include "gremlin/plan/plan.h"

/*
 * A key is all that a plan depends on: a byte for graticule.optimize, then the text and the names
 * of the parameters, each terminated.
 */
static void *
plan_key(const char *key, int length)
{
    const char *text = key + 1;
    ValueSet *parameters = set_create(0);

    for (const char *name = text + strlen(text) + 1; name < key + length; name += strlen(name) + 1)
        set_add(parameters, value_cstring(name));

    Script *script = gremlin_parse(text, parameters);
    script_plan(script);
    return script;
}

const Script *
gremlin_plan(Value text, const ValueList *parameters)
{
    static ParseCache cache = {plan_key};
    StringInfoData key;

    initStringInfo(&key);
    appendStringInfoChar(&key, setting_optimize);
    for (int i = -1; i < parameters->count; i++)
    {
        Value part = i < 0 ? text : parameters->items[i];

        text_append(&key, part.string, part.length);
        text_append(&key, "", 1);
    }
    return parse_cache_get(&cache, key.data, key.len);
}
