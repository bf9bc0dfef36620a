/* request.h: what the procedures of routes and algorithms share: their options, and their rows. */
#ifndef CYPHER_REQUEST_H
#define CYPHER_REQUEST_H

#include "algorithms/edges.h"
#include "cypher/exec/elements.h"
#include "cypher/functions/procedure.h"

/* The keys of the map that follows the required arguments. A variant has a bit for each it takes.
 */
typedef enum Option
{
    OPTION_TYPES,
    OPTION_WEIGHT,
    OPTION_REVERSE_WEIGHT,
    OPTION_DAMPING,
    OPTION_ITERATIONS,
    OPTION_STRONG,
    OPTION_METHOD,
    OPTION_SAMPLES,
    OPTION_COUNT
} Option;

#define TAKES(name) (1 << OPTION_##name)

typedef struct Request
{
    const FunctionCall *call;
    Graph *graph;
    Value options[OPTION_COUNT]; /* null if not given */
    EdgeChoice edges;
    ValueList *rows;
} Request;

/* False if a required argument is null, for which there are no rows. */
extern bool request_read(Request *request, const FunctionCall *call);

extern const char *request_text(const Request *request, Option option, const char *usual);
extern int request_count(const Request *request, Option option, int least, int usual);

/* These raise 22023 for a value that does not fit. */
extern Value request_check_type(const Request *request, Value value, TypeSet types,
                                const char *what);
extern int count_at_least(Value value, const char *name, int least);

/* The items of a list, or one value as if it were in a list. */
extern const ValueList *one_or_many(Value value);

extern void request_add_row(Request *request, const Value *columns, int count);

#define ADD_ROW(request, ...)                                                                      \
    request_add_row(request, (Value[]){__VA_ARGS__}, sizeof((Value[]){__VA_ARGS__}) / sizeof(Value))

#endif
