/* processor.h: what the steps of one JSON-LD load share: memory, remote contexts and complaints. */
#ifndef JSONLD_PROCESSOR_H
#define JSONLD_PROCESSOR_H

#include "formats/jsonld/json_tree.h"
#include "formats/jsonld/syntax.h"
#include "formats/rdf/load.h"

/* A document is read in pieces, and what was made of one is freed before the next. */
typedef enum Lifetime
{
    FOR_LOAD,
    FOR_TOP_ITEM,  /* the document, or an item of it if it is an array */
    FOR_GRAPH_ITEM /* an item of that one's "@graph" */
} Lifetime;

#define LIFETIMES 3

/* A document from the option "contexts". It lasts for the load. */
typedef struct RemoteContext
{
    RdfText iri;
    const Json *context; /* its "@context" */
} RemoteContext;

typedef struct Processor
{
    RdfLoad load;
    Input *input;
    JsonbContainer *contexts;
    ValueMap *remote_contexts;

    MemoryContext memory[LIFETIMES];
    ValueMap *memos[LIFETIMES]; /* of contexts that were applied; NULL until needed */
    Lifetime reading;           /* that of the piece at hand */

    const char *at;   /* the last place in the input that was looked at */
    int scoped_depth; /* how many scoped contexts are being checked */
    int64 dropped_count;
    char *first_dropped;
} Processor;

extern Processor processor_begin(const LoadRequest *request);

/* Frees a piece's memory. */
extern void processor_forget(Processor *processor, Lifetime lifetime);

/* Raises 22P02 at the value, with the specification's error code and then the particulars. */
#define jsonld_fail(processor, json, code, ...)                                                    \
    processor_raise(processor, json, code, psprintf(__VA_ARGS__))
extern void processor_raise(Processor *processor, const Json *json, const char *code,
                            const char *particulars) __attribute__((noreturn));

/* Counts data that the specification says to leave out. */
extern void processor_note_dropped(Processor *processor, const Json *json, RdfText text,
                                   const char *reason);

/* reference is the string that names it. */
extern const RemoteContext *processor_remote_context(Processor *processor, const Json *reference,
                                                     RdfText base_url);

#endif
