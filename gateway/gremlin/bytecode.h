/* bytecode.h: turns a driver's bytecode into a query and its parameters. */
#ifndef GREMLIN_BYTECODE_H
#define GREMLIN_BYTECODE_H

#include "base/json.h"

typedef struct Script
{
    Text query;
    Text parameters; /* a JSON object */
} Script;

/* The query holds only names, step labels and the counts of loops. All else is a parameter. */
extern Script bytecode_translate(const Json *bytecode);

/* Whether it ends with profile(), and so gives metrics. */
extern bool bytecode_is_profiled(const Json *bytecode);

/* Whether a predicate's value is a list of operands, even if there is only one. */
extern bool predicate_takes_list(Text name);

extern _Noreturn void refuse_lambda(void);

/* Steps through an object or a g:Map. Start with all zeros. */
typedef struct Entry
{
    const Json *key;
    const Json *value;
} Entry;

extern bool next_entry(const Json *map, Entry *entry);

#endif
