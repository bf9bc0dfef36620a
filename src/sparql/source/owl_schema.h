/* owl_schema.h: which properties' triples are also another's, and which way round. */
#ifndef SPARQL_OWL_SCHEMA_H
#define SPARQL_OWL_SCHEMA_H

#include "sparql/source/entailment.h"

typedef struct OwlSchema OwlSchema;

/* A triple whose object cannot be a subject survives only the first. */
typedef enum Turn
{
    TURN_NONE,
    TURN_ROUND,
    TURN_ROUND_AND_BACK
} Turn;

typedef struct Kin
{
    TermId property;
    Turn turn;
} Kin;

typedef struct KinList
{
    int64 count;
    const Kin *items;
    bool has_turn;
    bool has_transitive;
} KinList;

/* Reads the schema from the triples below a source, in any graph, as it is needed. */
extern OwlSchema *owl_schema_create(DerivedSource *reader);

/* Each begins with the property itself, and lasts as long as the source. */
extern KinList owl_properties_below(OwlSchema *schema, TermId property);
extern KinList owl_properties_above(OwlSchema *schema, TermId property);

extern const RowSet *owl_transitive_properties(const OwlSchema *schema);

#endif
