/* strategy.h: the strategies of withStrategies(). */
#ifndef GREMLIN_STRATEGY_H
#define GREMLIN_STRATEGY_H

#include "gremlin/parse/syntax.h"

typedef struct StrategyDef
{
    const char *name;

    /*
     * Rewrites or checks a statement when it is planned; NULL if there is nothing to do then.
     * Options may still hold variables, which are bound if they are put in a step's arguments.
     */
    void (*apply)(Statement *statement, const ValueMap *options);

    /* The names of its options, ended by NULL. If there is no list, any are let pass. */
    const char *const *options;
} StrategyDef;

/* In the order in which they apply, and ended by a row without a name. */
extern const StrategyDef strategy_definitions[];

/* Refuses a reserved property key, or warns, as the options of that strategy ask. */
extern void strategy_verify_key(const ValueMap *options, Value key);

/* Null if it is not given. options may be NULL. */
static inline Value
strategy_option(const ValueMap *options, const char *name)
{
    const Value *value = options != NULL ? map_find(options, value_cstring(name)) : NULL;

    return value != NULL ? *value : value_null();
}

#endif
