/* semicolons.c: splits lists of values and of labels. */
#include "graticule.h"

#include "formats/property/semicolons.h"

ValueList *
split_at_semicolons(Value text, bool has_escapes)
{
    ValueList *items = value_list_create(4);
    char *item = palloc(text.length);
    size_t length = 0;

    for (size_t i = 0; i <= text.length; i++)
    {
        if (i == text.length || text.string[i] == ';')
        {
            value_list_add(items, value_string(item, length));
            item += length;
            length = 0;
            continue;
        }
        if (has_escapes && text.string[i] == '\\' && i + 1 < text.length &&
            (text.string[i + 1] == ';' || text.string[i + 1] == '\\'))
            i++;
        item[length++] = text.string[i];
    }
    return items;
}

void
labels_add_all(ValueList *labels, const ValueList *items)
{
    for (int i = 0; i < items->count; i++)
        if (items->items[i].length > 0)
            value_list_add(labels, items->items[i]);
}

Value
labels_from_text(Value text)
{
    if (memchr(text.string, ';', text.length) == NULL &&
        memchr(text.string, '\\', text.length) == NULL)
        return text;

    ValueList *labels = value_list_create(2);

    labels_add_all(labels, split_at_semicolons(text, true));
    return value_list(labels);
}
