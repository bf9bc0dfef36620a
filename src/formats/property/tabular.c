/* tabular.c: the columns ~id, ~label, ~from and ~to. */
#include "graticule.h"

#include "base/text.h"
#include "formats/property/tabular.h"

const char *const tabular_role_names[] = {"~id", "~label", "~from", "~to"};

ColumnRole
column_role(const char *name, size_t length)
{
    ColumnRole role = ROLE_ID;

    while (role < ROLE_PROPERTY && (length != strlen(tabular_role_names[role]) ||
                                    pg_strncasecmp(name, tabular_role_names[role], length) != 0))
        role++;
    return role;
}

void
tabular_set_role(GraphBuilder *builder, TabularShape *shape, int column, ColumnRole role)
{
    if (shape->column[role] >= 0)
        builder_fail(builder, "there are two columns named %s", shape->names[role]);
    shape->column[role] = column;
}

ColumnRole
tabular_add_column(GraphBuilder *builder, TabularShape *shape, int column, const char *name,
                   size_t length)
{
    ColumnRole role = column_role(name, length);

    if (role == ROLE_PROPERTY)
    {
        if (length > 0 && name[0] == '~')
            builder_fail(builder, "unknown column \"%s\"; expected ~id, ~label, ~from or ~to",
                         text_excerpt(name, length));
        return role;
    }
    tabular_set_role(builder, shape, column, role);
    return role;
}

void
tabular_check(GraphBuilder *builder, const TabularShape *shape)
{
    if (tabular_has_edges(shape) != (shape->column[ROLE_TO] >= 0))
        builder_fail(builder, "edges need both a %s and a %s column", shape->names[ROLE_FROM],
                     shape->names[ROLE_TO]);
}

void
tabular_check_query(GraphBuilder *builder, const TabularShape *shape)
{
    tabular_check(builder, shape);
    if (!tabular_has_edges(shape) && shape->column[ROLE_ID] < 0 && shape->column[ROLE_LABEL] < 0 &&
        !(builder->options->given & OPTION_LABEL))
        ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                        errmsg("the query has no column \"~id\", \"~label\" or \"~from\""),
                        errhint("Name the columns in double quotes: SELECT id AS \"~id\".")));
}

TermId
tabular_add_element(GraphBuilder *builder, const TabularShape *shape, FieldReader read, void *state)
{
    Value values[ROLE_PROPERTY] = {0};
    TextPosition positions[ROLE_PROPERTY];

    for (ColumnRole role = ROLE_ID; role < ROLE_PROPERTY; role++)
    {
        if (shape->column[role] >= 0 || role == ROLE_LABEL)
        {
            values[role] = read(state, shape->column[role], role);
            if (value_is_null(values[role]) && role != ROLE_LABEL)
                builder_fail(builder, "%s is empty", shape->names[role]);
        }
        positions[role] = builder->position;
    }

    TermId ends[ROLE_PROPERTY] = {0};
    for (ColumnRole role = ROLE_FROM; tabular_has_edges(shape) && role <= ROLE_TO; role++)
    {
        builder->position = positions[role];
        ends[role] = builder_end(builder, values[role]);
    }
    builder->position = positions[shape->column[ROLE_ID] >= 0 ? ROLE_ID : ROLE_LABEL];
    if (!tabular_has_edges(shape))
        return builder_add_vertex(builder, values[ROLE_ID], values[ROLE_LABEL]);
    return builder_add_edge(builder, values[ROLE_ID], values[ROLE_LABEL], ends[ROLE_FROM],
                            ends[ROLE_TO], LISTED_ONCE);
}
