/* run.h: what the stages of one statement share while it runs. */
#ifndef GREMLIN_RUN_H
#define GREMLIN_RUN_H

#include "gremlin/exec/traverser.h"
#include "store/graph.h"

typedef struct Run
{
    Graph *graph;
    TermReader terms;
    struct View *view;
    MemoryContext memory; /* lasts as long as the statement */
    const Statement *statement;
    const ValueMap *parameters; /* by string */
    ValueMap *names;
    bool writes;
    bool only_plans;           /* see Session */
    bool explains;             /* stages list their children */
    struct Profiler *profiler; /* NULL unless stages count their work */

    Value initial_sack;
    bool has_sacks;
    Value sack_merger; /* an Operator token, or null */
    bool without_bulk;
    bool productive_by;    /* a by() without a result gives null */
    bool gives_references; /* results show elements without their properties */
    Value seed;            /* for random steps: a Long, or null */

    /* How far the stage that feeds the rest has got, if all its output is read; else zeros. */
    int64 fed;
    int64 to_feed;

    /*
     * Stages are numbered as they are made: from the statement's last step back, each before its
     * children. Those from last_finished up get no more input. It is zero until there are any.
     */
    int stages;
    int last_finished;

    uint64 arenas; /* how many there have been */
} Run;

static inline Value
traverser_sack(const Run *run, const Traverser *traverser)
{
    return traverser->sack != NULL ? *traverser->sack : run->initial_sack;
}

/* How often something will have happened in the end, if it goes on as it has so far. */
static inline double
run_forecast(const Run *run, int64 so_far)
{
    return run->fed == 0 || run->fed >= run->to_feed ? so_far
                                                     : (double) so_far * run->to_feed / run->fed;
}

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
