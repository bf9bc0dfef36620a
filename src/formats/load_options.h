/* load_options.h: the last argument of the functions that load. */
#ifndef FORMATS_LOAD_OPTIONS_H
#define FORMATS_LOAD_OPTIONS_H

#include "utils/jsonb.h"

#include "value/property/value.h"

typedef enum LoadOption
{
    OPTION_ON_CONFLICT = 1 << 0,
    OPTION_LABEL = 1 << 1,
    OPTION_ENCODING = 1 << 2,
    OPTION_CONTEXTS = 1 << 3,
    OPTION_BASE_IRI = 1 << 4,
    OPTION_PREFIXES = 1 << 5
} LoadOption;

typedef enum OnConflict
{
    CONFLICT_ERROR,
    CONFLICT_SKIP,
    CONFLICT_UPDATE
} OnConflict;

/* Zeroed, it holds the defaults. */
typedef struct LoadOptions
{
    int given; /* a set of LoadOption */
    OnConflict on_conflict;
    Value label; /* null, a string or a list of strings */
    int encoding;
    JsonbContainer *contexts; /* an object, or NULL */
    const char *base_iri;
    const ValueMap *prefixes; /* of strings; or NULL */
} LoadOptions;

/* A null, in SQL or in JSON, stands for the default. Anything unknown raises 22023. */
extern LoadOptions load_options_argument(FunctionCallInfo fcinfo, int argument);

/* Raises 22023 if any option was given that is not in allowed. source is for the message. */
extern void load_options_check(const LoadOptions *options, int allowed, const char *source);

#endif
