/* bind.h: gives a plan's names, variables and options their meaning for one run. */
#ifndef GREMLIN_BIND_H
#define GREMLIN_BIND_H

#include "gremlin/exec/run.h"

extern Symbol *run_name(Run *run, Value text);

/* The step with its variables and nested statements replaced, and its arguments checked again. */
extern const Step *run_bind_step(Run *run, const Step *step);

/* The value of a function such as datetime(), given bound arguments. */
extern Value literal_from_call(const char *name, const Value *arguments, int count);

/* The options of the statement's strategy with this name, bound; NULL if it has none such. */
extern ValueMap *run_strategy(Run *run, const char *name);

/* The value of g.with(key), or of OptionsStrategy; true if it was given none. */
extern bool run_option(Run *run, const char *key, Value *value);

#endif
