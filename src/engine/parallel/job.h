/* job.h: what a language tells the engine, so that workers can share one of its queries. */
#ifndef ENGINE_JOB_H
#define ENGINE_JOB_H

#include "lib/stringinfo.h"

#include "engine/sql/call.h"

typedef struct Job
{
    const SqlCall *call;

    /* An exported function of the library, which plans the query again as worker.h describes. */
    const char *entry;
    const char *option; /* for that function, or NULL */

    /* For a language that has ids under TAG_HELD: these pass their values between processes. */
    void (*write_held)(void *state, TermId id, StringInfo message);
    TermId (*read_held)(void *state, StringInfo message);
    void *state;
} Job;

#endif
