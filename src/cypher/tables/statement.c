/* statement.c: selects only what later operators read, and counts rows where nothing is. */
#include "graticule.h"

#include "cypher/tables/comparison.h"
#include "cypher/tables/statement.h"
#include "tables/ids.h"
#include "tables/rows.h"
#include "tables/values.h"

typedef struct Output
{
    JoinedElement *element;
    bool is_property;
    SourceColumn *column; /* NULL if the source lacks the property */
    bool is_whole;        /* the element's key is followed by all its readable columns */
} Output;

/* Returns how many values it took. */
static int
read_element(const Output *output, const Datum *values, const bool *nulls, TermId *id)
{
    Mapping *mapping = output->element->mapping;
    OpenSource *source = mapping->source;
    int place = source->key.count;

    *id = element_of_key(mapping, &source->key, values, nulls);

    int64 row = row_of_existing(mapping, *id);

    for (int i = 0; output->is_whole && i < source->column_count; i++)
    {
        SourceColumn *column = &source->columns[i];

        if (column->is_readable && cell_get(&column->terms, row) == 0)
            row_set_term(mapping->graph, row, column,
                         column_term(mapping->graph, column, values[place], nulls[place]));
        place += column->is_readable;
    }
    return place;
}

void
statement_read_row(const SqlStatement *statement, const Datum *values, const bool *nulls,
                   TermId *row)
{
    int place = 0;

    for (int i = 0; i < statement->width; i++)
    {
        const Output *output = &statement->outputs[i];

        row[i] = TERM_NONE;
        if (!output->is_property)
            place += read_element(output, values + place, nulls + place, &row[i]);
        else if (output->column != NULL)
        {
            TermId term = column_term(output->element->mapping->graph, output->column,
                                      values[place], nulls[place]);

            row[i] = execution_stored_term(statement->execution, term);
            place++;
        }
    }
    row[statement->width] = statement->is_counted ? DatumGetInt64(values[place]) : 1;
}

static Output
find_output(const QueryPlan *plan, const Assignment *assignment, Variable variable)
{
    for (int i = 0; i < list_length(plan->properties); i++)
    {
        const KnownColumn *property = list_nth(plan->properties, i);
        JoinedElement *owner = assignment->elements[property->owner];

        if (property->column == variable)
            return (Output){owner, true, assigned_column(owner, property->key)};
    }
    return (Output){assignment->elements[variable],
                    .is_whole = bms_is_member(variable, plan->results) && !plan->groups};
}

/* Returns whether SQL may group by it. */
static bool
select_output(StringInfo out, const Output *output)
{
    const char *alias = output->element->alias;
    const OpenSource *source = output->element->mapping->source;

    if (output->is_property)
    {
        if (output->column != NULL)
            appendStringInfo(out, ", %s.%s", alias, output->column->name);
        return output->column == NULL || column_can_be_grouped(output->column);
    }

    const KeyColumns *key = joined_key(output->element);

    for (int i = 0; i < key->count; i++)
        appendStringInfo(out, ", %s.%s", alias, key->columns[i]->name);
    for (int i = 0; output->is_whole && i < source->column_count; i++)
        if (source->columns[i].is_readable)
            appendStringInfo(out, ", %s.%s", alias, source->columns[i].name);
    return true;
}

SqlStatement
statement_make(const QueryPlan *plan, int number, const VariableSet *variables)
{
    SqlStatement statement = {plan->execution, list_nth(plan->assignments, number),
                              palloc(bms_num_members(variables) * sizeof(Output))};
    const char *ordering = plan->orderings != NIL ? list_nth(plan->orderings, number) : NULL;
    StringInfo selected = makeStringInfo();
    bool groups = plan->groups;

    foreach_variable (variable, variables)
    {
        statement.outputs[statement.width] = find_output(plan, statement.assignment, variable);
        groups &= select_output(selected, &statement.outputs[statement.width++]);
    }

    const char *list = selected->len > 0 ? selected->data + strlen(", ") : "";
    const char *clauses = join_clauses(&statement.assignment->join);

    statement.is_counted =
        groups || (selected->len == 0 && !plan->pages && plan->limit == NO_LIMIT);
    if (!statement.is_counted)
        statement.text = psprintf("SELECT %s %s%s%s", list, clauses, ordering ? " ORDER BY " : "",
                                  ordering ? ordering : "");
    else if (selected->len == 0)
        statement.text = psprintf("SELECT pg_catalog.count(*) %s", clauses);
    else
        statement.text =
            psprintf("SELECT %s, pg_catalog.count(*) %s GROUP BY %s", list, clauses, list);
    return statement;
}

void
statement_show(StringInfo out, const SqlStatement *statement)
{
    static const char opening[] = "OPERATOR(pg_catalog.";
    static const char schema[] = "pg_catalog.";

    for (const char *text = statement->text; *text != '\0';)
        if (strncmp(text, opening, strlen(opening)) == 0 && strchr(text, ')') != NULL)
        {
            text += strlen(opening);
            appendBinaryStringInfo(out, text, (int) (strchr(text, ')') - text));
            text = strchr(text, ')') + 1;
        }
        else if (strncmp(text, schema, strlen(schema)) == 0)
            text += strlen(schema);
        else
            appendStringInfoChar(out, *text++);
}
