/*
 * context.h: active contexts, by section 4.1 of JSON-LD 1.1 Processing Algorithms and API.
 *
 * Where the specification copies a context to change it, we add a layer above it. So applying a
 * small scoped context costs little, however many terms lie below. A finished layer never changes.
 */
#ifndef JSONLD_CONTEXT_H
#define JSONLD_CONTEXT_H

#include "formats/jsonld/processor.h"

/* A value of "@context", with what is needed to apply it. */
typedef struct LocalContext
{
    const Json *json;
    RdfText base_url; /* for the remote contexts that it names */
    Lifetime lifetime;
} LocalContext;

typedef struct TermDefinition
{
    RdfText iri;   /* may be a keyword, or null */
    RdfText type;  /* may be a keyword, or null */
    RdfText index; /* the property that an index map's keys are values of, or null */
    RdfText nest;
    int container; /* a set of keywords */
    bool is_prefix;
    bool is_protected;
    bool is_reverse;
    bool has_language, has_direction; /* then the next two count, even where they are null */
    RdfText language;
    RdfDirection direction;
    LocalContext scoped; /* its json is NULL if there is none */
} TermDefinition;

typedef struct ActiveContext
{
    const struct ActiveContext *below; /* has the terms that this layer lacks */
    ValueMap *terms;                   /* opaque definitions; see term_definition.c */
    int layers;
    Lifetime lifetime;
    bool may_have_protected;

    RdfText base; /* empty if the caller gave none, and null if the document took it away */
    RdfText vocabulary;
    RdfText language;
    RdfDirection direction;
    const struct ActiveContext *previous; /* for nodes inside, if this one does not propagate */
} ActiveContext;

typedef enum ContextFlags
{
    OVERRIDES_PROTECTED = 1, /* it is scoped to a property */
    DOES_NOT_PROPAGATE = 2   /* it is scoped to a type */
} ContextFlags;

extern const ActiveContext *context_initial(const Processor *processor);

extern const ActiveContext *context_apply(Processor *processor, const ActiveContext *active,
                                          LocalContext local, int flags);

/* NULL if the term has no definition, or is null itself. */
extern const TermDefinition *context_term(const ActiveContext *active, RdfText term);

typedef enum IriFlags
{
    BY_VOCABULARY = 1,
    BY_BASE = 2
} IriFlags;

/* The IRI Expansion algorithm. The result may be a keyword, a relative reference, or null. */
extern RdfText context_expand_iri(const ActiveContext *active, RdfText value, int flags);

/* The rest is for context.c and term_definition.c alone. */

/* The remote contexts that are being applied, innermost first. */
typedef struct RemoteChain
{
    const RemoteContext *remote;
    const struct RemoteChain *outer;
    int length;
} RemoteChain;

/* A layer whose terms are being defined. */
typedef struct Definer
{
    Processor *processor;
    ActiveContext *layer;
    LocalContext local; /* an object */
    int flags;
    const RemoteChain *chain;
    bool protects; /* what "@protected" is where a term does not say */
} Definer;

extern void define_term(Definer *definer, const Json *member);

/* Applies a term's scoped context, only to find its errors. */
extern void context_check_scoped(const Definer *definer, LocalContext scoped);

/* Reads a value of "@direction", which may be null. */
extern RdfDirection read_direction(Processor *processor, const Json *json);

#endif
