/* value_record.c: values as the columns of a record. */
#include "graticule.h"

#include "formats/value_json.h"

/* A scalar makes an array of one. */
static void
fill_array(RecordColumn *column, Value value, const ElementView *view)
{
    const ValueList *items = value_is_sequence(value) ? value.list : &(ValueList){1, 1, &value};

    for (int i = 0; i < items->count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        value_fill_column(column->item, items->items[i], view);
        record_add_item(column);
    }
    record_set_array(column);
}

static void
fill_scalar(RecordColumn *column, Value value, const ElementView *view)
{
    if (value_is_sequence(value) || value_is_map(value))
        ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
                errmsg("value does not fit column \"%s\": it is the %s %s", column->name,
                       value_type_name(value.type), value_excerpt(value, &view->terms)),
                errhint("Declare the column as jsonb%s.",
                        value_is_map(value) ? "" : ", or as an array"));
    if (value.type == VALUE_BOOLEAN)
        record_set_boolean(column, value.boolean);
    else if (value_is_integer(value))
        record_set_integer(column, value.integer);
    else if (value_is_temporal(value))
        record_set_temporal(column, value);
    else if (value.type == VALUE_GEOMETRY)
        record_set_geometry(column, value.geometry);
    else if (value_is_real(value) && column->kind != RECORD_TEXT)
        record_set_real(column, value.real, value.type == VALUE_FLOAT);
    else if (value.type == VALUE_BIG_INTEGER || value.type == VALUE_BIG_DECIMAL)
        record_set_decimal(column, value.numeric);
    else
    {
        Value text = value_to_string(value, &view->terms);

        record_set_text(column, text.string, text.length);
    }
}

void
value_fill_column(RecordColumn *column, Value value, const ElementView *view)
{
    check_stack_depth();
    if (value_is_null(value))
        return;
    if (column->kind == RECORD_JSON)
        record_set_jsonb(column, value_to_jsonb(value, view));
    else if (column->kind == RECORD_ARRAY)
        fill_array(column, value, view);
    else if (!value_is_collection(value) || value.list->count > 1)
        fill_scalar(column, value, view);
    else if (value.list->count == 1)
        value_fill_column(column, value.list->items[0], view);
}

/* The position of the key that names the column, or -1. */
static int
find_key(const RecordColumn *column, const ValueMap *map, const ElementView *view)
{
    int position = set_find(&map->keys, value_cstring(column->name));
    int best = 0;

    if (position < 0 && view->full_name != NULL)
        position =
            set_find(&map->keys, view->full_name(view->terms.source, value_cstring(column->name)));
    if (position >= 0)
        return position;
    for (int i = 0; i < map_count(map); i++)
    {
        Value key = map_key(map, i);
        Value name = key.type == VALUE_TOKEN ? value_cstring(token_name(key.token))
                                             : value_to_string(key, &view->terms);
        int match = record_name_match(column, name.string, name.length);

        CHECK_FOR_INTERRUPTS();
        if (match > best)
        {
            best = match;
            position = i;
        }
    }
    return position;
}

void
value_fill_record(Record *record, Value value, const ElementView *view)
{
    record_clear(record);
    if (value_is_map(value))
    {
        for (int i = 0; i < record->count; i++)
        {
            int position = find_key(&record->columns[i], value.map, view);

            if (position >= 0)
                value_fill_column(&record->columns[i], value.map->values[position], view);
        }
    }
    else if (record->count == 1)
        value_fill_column(&record->columns[0], value, view);
    else if (record->count == 2 && value.type == VALUE_ENTRY)
    {
        value_fill_column(&record->columns[0], value.entry->key, view);
        value_fill_column(&record->columns[1], value.entry->value, view);
    }
    else if (!value_is_null(value))
        ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
                errmsg("a result of type %s cannot fill %d columns", value_type_name(value.type),
                       record->count),
                errhint("End the traversal with a map, as project(), valueMap() and elementMap() "
                        "give."));
    record_finish(record);
}
