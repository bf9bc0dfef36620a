/* join.c: joins each edge to both its ends, since a foreign key does not say that they are seen. */
#include "graticule.h"

#include "tables/join.h"

static JoinedElement *
add_element(SqlJoin *join, Mapping *mapping, const JoinedElement *same_row)
{
    JoinedElement *element = palloc(sizeof(JoinedElement));
    const KeyColumns *key = &mapping_open(mapping)->key;

    *element =
        (JoinedElement){mapping,
                        same_row != NULL ? same_row->alias
                                         : psprintf("%c%d", mapping_is_edge(mapping) ? 'e' : 'v',
                                                    list_length(join->elements) + 1),
                        same_row == NULL};
    for (int i = 0; i < key->count; i++)
        if (!key->columns[i]->is_never_null)
            join->condition =
                sql_and(join->condition,
                        psprintf("%s IS NOT NULL", sql_column(element->alias, key->columns[i])));
    join->elements = lappend(join->elements, element);
    return element;
}

JoinedElement *
join_vertex(SqlJoin *join, Mapping *vertices)
{
    return add_element(join, vertices, NULL);
}

static bool
is_row_of_end(const Mapping *edges, EndSide side)
{
    const EndDefinition *end = &edges->definition->ends[side];
    const MappingDefinition *vertices = mapping_end(edges, side)->definition;

    return edges->definition->source == vertices->source && end->target_columns.count == 0 &&
           edges->source->keyed == edges->source->relation &&
           memcmp(&end->columns, &vertices->key, sizeof(ColumnNumbers)) == 0;
}

JoinedElement *
join_edge(SqlJoin *join, Mapping *edges, JoinedElement *from, JoinedElement *to)
{
    const OpenSource *source = mapping_open(edges);
    const JoinedElement *ends[] = {from, to};
    int shared = is_row_of_end(edges, END_FROM) ? END_FROM
                 : is_row_of_end(edges, END_TO) ? END_TO
                                                : -1;
    JoinedElement *element = add_element(join, edges, shared < 0 ? NULL : ends[shared]);

    for (int side = END_FROM; side <= END_TO; side++)
        if (side != shared)
            join->condition = sql_and(
                join->condition, sql_keys_equal(element->alias, &source->ends[side].columns,
                                                ends[side]->alias, &source->ends[side].targets));
    return element;
}

const KeyColumns *
joined_key(JoinedElement *element)
{
    element->needs_its_key = true;
    return &element->mapping->source->key;
}

char *
join_clauses(const SqlJoin *join)
{
    StringInfo text = makeStringInfo();

    for (int i = 0; i < list_length(join->elements); i++)
    {
        const JoinedElement *element = list_nth(join->elements, i);
        const OpenSource *source = element->mapping->source;

        if (element->is_listed)
            appendStringInfo(text, "%s %s %s", text->len == 0 ? "FROM" : ",",
                             element->needs_its_key ? source->keyed : source->relation,
                             element->alias);
    }
    if (join->condition != NULL)
        appendStringInfo(text, " WHERE %s", join->condition);
    return text->data;
}

int64
mapping_count(Mapping *mapping, const SourceColumn *column)
{
    OpenSource *source = mapping_open(mapping);
    SqlJoin join = {0};

    if (column == NULL && source->count > 0)
        return source->count - 1;

    const JoinedElement *element =
        !mapping_is_edge(mapping)
            ? join_vertex(&join, mapping)
            : join_edge(&join, mapping, join_vertex(&join, mapping_end(mapping, END_FROM)),
                        join_vertex(&join, mapping_end(mapping, END_TO)));
    int64 count = sql_count(mapping->graph,
                            psprintf("SELECT pg_catalog.count(%s) %s",
                                     column != NULL ? sql_column(element->alias, column) : "*",
                                     join_clauses(&join)));

    if (column == NULL)
        source->count = count + 1;
    return count;
}
