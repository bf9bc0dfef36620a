/* strategy.h: the strategies of withStrategies(). */
#ifndef GREMLIN_STRATEGY_H
#define GREMLIN_STRATEGY_H

#include "gremlin/syntax.h"

typedef struct StrategyDef
{
    const char *name;

    /*
     * Rewrites or checks a statement when it is planned; NULL if there is nothing to do then.
     * Options may still hold variables, which are bound if they are put in a step's arguments.
     */
    void (*apply)(Statement *statement, const ValueMap *options);
} StrategyDef;

/* In the order in which they apply, and ended by a row without a name. */
extern const StrategyDef strategy_definitions[];

#endif
