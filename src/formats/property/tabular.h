/* tabular.h: rows as vertices or edges, by the column names that CSV and queries share. */
#ifndef FORMATS_PROPERTY_TABULAR_H
#define FORMATS_PROPERTY_TABULAR_H

#include "formats/property/builder.h"

typedef enum ColumnRole
{
    ROLE_ID,
    ROLE_LABEL,
    ROLE_FROM,
    ROLE_TO,
    ROLE_PROPERTY
} ColumnRole;

/* Where the columns with a role are; -1 for those that are absent. */
typedef struct TabularShape
{
    int column[ROLE_PROPERTY];
    const char *const *names; /* of the roles, for messages */
} TabularShape;

extern const char *const tabular_role_names[ROLE_PROPERTY];

#define EMPTY_TABULAR_SHAPE ((TabularShape){{-1, -1, -1, -1}, tabular_role_names})

/* Ignores case. */
extern ColumnRole column_role(const char *name, size_t length);

/* Notes a column, and returns its role. Refuses a role that is unknown or taken. */
extern ColumnRole tabular_add_column(GraphBuilder *builder, TabularShape *shape, int column,
                                     const char *name, size_t length);

/* The same for a column whose role is known. */
extern void tabular_set_role(GraphBuilder *builder, TabularShape *shape, int column,
                             ColumnRole role);

/* After the last column: refuses one end without the other. */
extern void tabular_check(GraphBuilder *builder, const TabularShape *shape);

/* The same, and refuses a query that gives no sign of what its rows are. */
extern void tabular_check_query(GraphBuilder *builder, const TabularShape *shape);

static inline bool
tabular_has_edges(const TabularShape *shape)
{
    return shape->column[ROLE_FROM] >= 0;
}

/* Gives a field of the current row, and sets the builder's position to it. A label is asked for
 * even where its column is -1. */
typedef Value (*FieldReader)(void *state, int column, ColumnRole role);

/* Adds the row's vertex or edge, without its properties. */
extern TermId tabular_add_element(GraphBuilder *builder, const TabularShape *shape,
                                  FieldReader read, void *state);

#endif
