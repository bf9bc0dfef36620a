/* tabular.c: the columns ~id, ~label, ~from and ~to. */
#include "graticule.h"

#include "base/text.h"
#include "formats/property/tabular.h"

static const char *const role_names[] = {"~id", "~label", "~from", "~to"};

ColumnRole
column_role(const char *name, size_t length)
{
    ColumnRole role = ROLE_ID;

    while (role < ROLE_PROPERTY && (length != strlen(role_names[role]) ||
                                    pg_strncasecmp(name, role_names[role], length) != 0))
        role++;
    return role;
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
    if (shape->column[role] >= 0)
        builder_fail(builder, "there are two columns named %s", role_names[role]);
    shape->column[role] = column;
    return role;
}

void
tabular_check(GraphBuilder *builder, const TabularShape *shape)
{
    if (tabular_has_edges(shape) != (shape->column[ROLE_TO] >= 0))
        builder_fail(builder, "edges need both a ~from and a ~to column");
}

TermId
tabular_add_element(GraphBuilder *builder, const TabularShape *shape, FieldReader read, void *state)
{
    Value values[ROLE_PROPERTY] = {0};
    TextPosition positions[ROLE_PROPERTY];

    for (ColumnRole role = ROLE_ID; role < ROLE_PROPERTY; role++)
    {
        if (shape->column[role] >= 0)
        {
            values[role] = read(state, shape->column[role], role);
            if (value_is_null(values[role]) && role != ROLE_LABEL)
                builder_fail(builder, "%s is empty", role_names[role]);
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
