/* run.h: what the stages of one statement share while it runs. */
#ifndef GREMLIN_RUN_H
#define GREMLIN_RUN_H

#include "gremlin/parse/syntax.h"
#include "store/graph.h"

/* A step label or a side effect's key. A run has one for each text, so pointers compare. */
typedef struct Symbol
{
    Value text;
    Value full_text;                /* as the key of a map that an RDF graph gives; may be null */
    struct SideEffect *side_effect; /* NULL if there is none by this name */
} Symbol;

typedef struct Run
{
    Graph *graph;
    TermReader terms;
    struct View *view;
    MemoryContext memory; /* lasts as long as the statement */
    const Statement *statement;
    const ValueMap *parameters; /* by string */
    ValueMap *names;

    /* What a nested statement's terminal method gives, in the current memory context. */
    Value (*evaluate)(struct Run *outer, const Statement *statement);

    bool writes;
    bool only_drops; /* all at once, at its end; so it may read lazily, and in any order */
    bool only_plans; /* see Session */
    bool explains;   /* stages list their children */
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

/* How often something will have happened in the end, if it goes on as it has so far. */
static inline double
run_forecast(const Run *run, int64 so_far)
{
    return run->fed == 0 || run->fed >= run->to_feed ? so_far
                                                     : (double) so_far * run->to_feed / run->fed;
}

#endif
