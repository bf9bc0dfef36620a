/* schema.h: the statements on constraints and indexes. Each is a call of a procedure with no name.
 */
#ifndef CYPHER_SCHEMA_H
#define CYPHER_SCHEMA_H

#include "cypher/functions/procedure.h"

/* Its arguments are a name or null, whether it may exist already, and a list of these items. */
extern const ProcedureDef schema_create_constraint;

enum
{
    DEFINITION_RULES,
    DEFINITION_IS_ON_EDGES,
    DEFINITION_LABEL,
    DEFINITION_KEYS
};

/* Its arguments are a name, and whether it may be missing. */
extern const ProcedureDef schema_drop_constraint;

/* Its argument is the rules that a constraint must have, or 0 for any. */
extern const ProcedureDef schema_show_constraints;

/* Everything is indexed, so these give no rows and change nothing. */
extern const ProcedureDef schema_change_index;
extern const ProcedureDef schema_show_indexes;

#endif
