/* engine.h: what the operators of one query share, and the terms in which a language plans it. */
#ifndef ENGINE_ENGINE_H
#define ENGINE_ENGINE_H

#include "nodes/pg_list.h"

#include "engine/profiler.h"
#include "engine/source/source.h"
#include "engine/variable.h"

/* A position of a pattern: a variable, or else an id. */
typedef struct Place
{
    Variable variable;
    TermId id;
} Place;

typedef struct Engine
{
    Source *source;
    MemoryContext context; /* holds the plan and all that it keeps; operators run in it */
    bool optimize;
    bool source_changes; /* the query writes, so no operator may keep what it has read */
    bool is_volatile;    /* it numbers its rows, for expressions that may differ each time */
    Profiler *profiler;  /* if not NULL, operators count their rows and time */

    int width; /* the number of variables */

    /* Variables with one value for the whole query. They read as columns, but no batch holds them.
     */
    VariableSet *parameters;
    const TermId *parameter_values; /* by Variable */

    /* Inside a correlated pipeline: which row of the outer batch a row stems from. */
    Variable origin;

    /* While a pipeline is prepared: by origin, whether its rows are no longer wanted. Or NULL. */
    const bool *settled;

    struct Exchange *exchange; /* NULL unless parallel workers could share the query */
    List *verdicts;            /* of relations.c, that the plan rests on */

    List *copies; /* of FactCopy: those made so far, for any operator to use */
    List *files;  /* the temporary ones that are open */
    List *rows;   /* the first few are borrowed */
    int borrowed;
    SourceScan *estimators[SCAN_EXTRAS][2]; /* the second index: whether they lead by object */

    /* A language that may run the plan in a later call sets this. Any part of it may object. */
    bool is_reusable;
    bool rests_on_facts; /* the plan is right only until one of them changes */
    List *renewals;
} Engine;

/* In the current memory context. The language's variables are those below width. */
extern Engine *engine_create(Source *source, int width, bool optimize);

/* Removes the query's temporary files. After an error the server does that. */
extern void engine_close(Engine *engine);

/*
 * Has a function called before each later run of a reusable plan, to drop or work out again what
 * held only for one call. It returns false if the plan does not suit the new call.
 */
extern void engine_add_renewal(Engine *engine, bool (*renew)(void *state), void *state);

/* Calls them in the order in which they were added. If false, the plan must not run. */
extern bool engine_renew(Engine *engine);

/* A variable for the planner's own use. All must be added before the first operator runs. */
extern Variable engine_add_variable(Engine *engine);

/*
 * Whether the query can hold more bytes and stay well within graticule.memory_limit. If not, an
 * operator spills to disk, or does without a short cut. Too slow to ask for every row.
 */
extern bool engine_has_room(const Engine *engine, double more);

/* An array by Variable in which only the parameters are bound. Loans nest. */
extern TermId *engine_borrow_row(Engine *engine);

/* Ends the latest loan, in which these variables were set. */
extern void engine_return_row(Engine *engine, const VariableSet *variables);

#endif
