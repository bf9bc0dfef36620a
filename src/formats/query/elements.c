/* elements.c: loads each row of a query as a vertex or an edge. */
#include "graticule.h"

#include "formats/property/tabular.h"
#include "formats/query/rows.h"

typedef struct ElementRows
{
    QueryRows *rows;
    GraphBuilder *builder;
} ElementRows;

static Value
read_role(void *state, int column, ColumnRole role)
{
    const ElementRows *reader = state;

    if (column < 0)
        return value_null();
    return (role == ROLE_LABEL ? rows_value : rows_id)(reader->rows, reader->builder, column);
}

/* Returns each column's key; TERM_NONE for those with another role. */
static TermId *
read_columns(GraphBuilder *builder, const QueryRows *rows, TabularShape *shape)
{
    TermId *keys = palloc0(rows->width * sizeof(TermId));

    for (int i = 0; i < rows->width; i++)
    {
        Value name = value_cstring(rows_column_name(rows, i));

        builder->position = (TextPosition){1, i + 1};
        if (tabular_add_column(builder, shape, i, name.string, name.length) == ROLE_PROPERTY)
            keys[i] = builder_key(builder, name);
    }
    tabular_check_query(builder, shape);
    return keys;
}

static void
read_rows(GraphBuilder *builder, void *state)
{
    QueryRows *rows = state;
    TabularShape shape = EMPTY_TABULAR_SHAPE;

    rows_rewind(rows, builder);

    const TermId *keys = read_columns(builder, rows, &shape);

    while (rows_next(rows, builder))
    {
        MemoryContextSwitchTo(builder_scratch(builder));

        TermId element =
            tabular_add_element(builder, &shape, read_role, &(ElementRows){rows, builder});

        for (int i = 0; i < rows->width; i++)
            if (keys[i] != TERM_NONE)
                builder_add_property(builder, element, keys[i], rows_value(rows, builder, i),
                                     value_null());
    }
}

int64
rows_load_elements(const LoadRequest *request, QueryRows *rows)
{
    return build_graph(request, read_rows, rows);
}
