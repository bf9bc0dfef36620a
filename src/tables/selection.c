/* selection.c: holds each column of a selection against the ids that a part can have there. */
#include "graticule.h"

#include "catalog/pg_type.h"

#include "store/model/elements.h"
#include "tables/ids.h"
#include "tables/selection.h"
#include "tables/values.h"

/* A range of fewer ids is one value in its several forms. */
#define NARROW_RANGE 64

#define EQUAL_SHARE 0.005
#define RANGE_SHARE 0.2

/* Whether a column may be one of a mapping's elements. */
static bool
admits(const Selection *selection, FactColumn column, const Mapping *mapping)
{
    if (range_is_one(selection->ranges[column]))
        return selection->owners[column] == mapping &&
               term_tag(selection->ranges[column].first) != TAG_PROPERTY;
    return range_meets_tag(selection->ranges[column],
                           mapping_is_edge(mapping) ? TAG_NAMED_EDGE : TAG_NAMED_VERTEX);
}

static bool
admits_own_facts(const Selection *selection, const Mapping *mapping)
{
    const TermRange *ranges = selection->ranges;

    if (!mapping_is_edge(mapping))
        return range_holds(ranges[FACT_PREDICATE], TERM_LABEL) &&
               range_holds(ranges[FACT_OBJECT], mapping->label) &&
               range_holds(ranges[FACT_EXTRA], TERM_NONE) &&
               admits(selection, FACT_SUBJECT, mapping);
    return range_holds(ranges[FACT_PREDICATE], mapping->label) &&
           admits(selection, FACT_SUBJECT, mapping_end(mapping, END_FROM)) &&
           admits(selection, FACT_OBJECT, mapping_end(mapping, END_TO)) &&
           admits(selection, FACT_EXTRA, mapping);
}

static bool
admits_properties(const Selection *selection, const Mapping *mapping)
{
    const TermRange *ranges = selection->ranges;

    if (!range_meets_tag(ranges[FACT_PREDICATE], TAG_KEY) ||
        selection->owners[FACT_OBJECT] != NULL || !admits(selection, FACT_SUBJECT, mapping))
        return false;
    if (mapping_is_edge(mapping))
        return !(selection->wanted & WANT_NO_EDGES) && range_holds(ranges[FACT_EXTRA], TERM_NONE);
    return !(selection->wanted & WANT_NO_VERTICES) &&
           (range_is_one(ranges[FACT_EXTRA]) ? selection->owners[FACT_EXTRA] == mapping
                                             : range_meets_tag(ranges[FACT_EXTRA], TAG_PROPERTY));
}

static void
add_part(Selection *selection, Part part, Part *refused)
{
    if (!mapping_is_readable(part.mapping) || (part.column != NULL && !part.column->is_readable))
    {
        *refused = part;
        return;
    }
    if (unlikely(selection->count == selection->capacity))
        selection->parts = mapped_grow(selection->graph, selection->parts, &selection->capacity,
                                       selection->count + 1, sizeof(Part));
    selection->parts[selection->count++] = part;
}

static void
add_parts_of(Selection *selection, Mapping *mapping, Part *refused)
{
    TermRange keys = selection->ranges[FACT_PREDICATE];

    if (mapping_is_dormant(mapping))
        return;
    if (admits_own_facts(selection, mapping))
        add_part(selection, (Part){mapping}, refused);
    if (!admits_properties(selection, mapping))
        return;
    if (range_is_one(keys))
    {
        SourceColumn *column = mapping_column(mapping, keys.first);

        if (column != NULL)
            add_part(selection, (Part){mapping, column}, refused);
        return;
    }
    for (int i = 0; mapping_is_readable(mapping) && i < mapping_open(mapping)->column_count; i++)
    {
        SourceColumn *column = &mapping->source->columns[i];

        if (column->is_readable && range_holds(keys, column->key))
            add_part(selection, (Part){mapping, column}, refused);
    }
}

static Mapping *
find_owner(MappedGraph *graph, TermId term)
{
    uint64 number = term_payload(term) >> (PROPERTY_ROW_BITS + PROPERTY_COLUMN_BITS);

    if (term_tag(term) != TAG_PROPERTY)
        return mapping_of_element(graph, term);

    Mapping *owner = number < (uint64) graph->count ? &graph->mappings[number] : NULL;

    return owner != NULL && owner->source != NULL && property_row(term) < owner->source->rows.count
               ? owner
               : NULL;
}

static bool
names_something(const Selection *selection)
{
    const TermRange *ranges = selection->ranges;

    if (!range_is_one(ranges[FACT_PREDICATE]))
        return selection->owners[FACT_EXTRA] != NULL;
    return ranges[FACT_PREDICATE].first != TERM_LABEL || range_is_one(ranges[FACT_OBJECT]) ||
           selection->owners[FACT_SUBJECT] != NULL;
}

/* After the test of privileges, so that a value of the wrong type gets the same refusal. */
static void
drop_other_types(Selection *selection)
{
    TermRange values = selection->ranges[FACT_OBJECT];
    int64 kept = 0;

    if (range_covers(values, (TermRange){TERM_NONE, TERM_MAX}))
        return;
    for (int64 i = 0; i < selection->count; i++)
        if (selection->parts[i].column == NULL ||
            column_may_hold(selection->parts[i].column, values))
            selection->parts[kept++] = selection->parts[i];
    selection->count = kept;
}

void
selection_resolve(Selection *selection)
{
    MappedGraph *graph = selection->graph;
    Part refused = {0};

    selection->count = 0;
    for (int column = 0; column < FACT_COLUMNS; column++)
        selection->owners[column] = range_is_one(selection->ranges[column])
                                        ? find_owner(graph, selection->ranges[column].first)
                                        : NULL;

    Mapping *only = selection->owners[FACT_EXTRA];

    if (only == NULL && !range_meets_tag(selection->ranges[FACT_PREDICATE], TAG_EDGE_LABEL))
        only = selection->owners[FACT_SUBJECT];
    if (only != NULL)
        add_parts_of(selection, only, &refused);
    for (int i = 0; only == NULL && i < graph->count; i++)
        add_parts_of(selection, &graph->mappings[i], &refused);
    if (selection->count == 0 && refused.mapping != NULL && names_something(selection))
        mapping_refuse(refused.mapping, refused.column);
    drop_other_types(selection);
}

bool
selection_covers(const Selection *selection, const Part *part)
{
    const TermRange *ranges = selection->ranges;
    bool is_edge = mapping_is_edge(part->mapping);
    TermRange vertices = term_tag_range(TAG_NAMED_VERTEX);
    TermRange edges = term_tag_range(TAG_NAMED_EDGE);

    if (part->column == NULL)
        return range_covers(ranges[FACT_SUBJECT], vertices) &&
               (!is_edge || (range_covers(ranges[FACT_OBJECT], vertices) &&
                             range_covers(ranges[FACT_EXTRA], edges)));
    return range_covers(ranges[FACT_SUBJECT], is_edge ? edges : vertices) &&
           (is_edge || range_covers(ranges[FACT_EXTRA], term_tag_range(TAG_PROPERTY))) &&
           (range_covers(ranges[FACT_OBJECT], (TermRange){TERM_NONE + 1, TERM_MAX}) ||
            (column_is_geometry(part->column) &&
             range_covers(ranges[FACT_OBJECT], term_tag_range(TAG_GEOMETRY))));
}

static double
share_of_values(const SourceColumn *column, TermRange values)
{
    TermTag tag = term_tag(values.first);
    bool is_number =
        column->type == INT8OID || column->type == FLOAT8OID || column->type == NUMERICOID;

    if (values.last - values.first < NARROW_RANGE)
        return column->is_unique ? 0 : tag == TAG_BOOLEAN ? 0.5 : EQUAL_SHARE;
    if (tag != term_tag(values.last))
        return 1;
    if (is_number && term_in_dictionary(values.first))
        return 0;
    return range_covers(values, term_tag_range(tag)) ? 1 : RANGE_SHARE;
}

double
selection_estimate(const Selection *selection, const Part *part)
{
    Mapping *const *owners = selection->owners;
    double rows = mapping_estimate(part->mapping);

    if (owners[FACT_EXTRA] != NULL)
        return 1;
    if (part->column != NULL)
        rows *= owners[FACT_SUBJECT] != NULL
                    ? 0
                    : share_of_values(part->column, selection->ranges[FACT_OBJECT]);
    for (int column = FACT_SUBJECT; part->column == NULL && column <= FACT_OBJECT; column++)
        if (owners[column] != NULL)
            rows /= mapping_estimate(owners[column]);
    return Max(rows, 1);
}
