/* json_write.c: a tree as JSON text, with its types as GraphSON writes them. */
#include "base/json.h"

void
json_write_string(Buffer *out, Text text)
{
    static const char digits[] = "0123456789abcdef";
    size_t start = 0;

    buffer_add_byte(out, '"');
    for (size_t i = 0; i < text.length; i++)
    {
        unsigned char byte = text.data[i];

        if (byte >= ' ' && byte != '"' && byte != '\\')
            continue;
        buffer_add(out, (Text){text.data + start, i - start});
        buffer_add_string(out, "\\u00");
        buffer_add_byte(out, digits[byte >> 4]);
        buffer_add_byte(out, digits[byte & 15]);
        start = i + 1;
    }
    buffer_add(out, text_after(text, start));
    buffer_add_byte(out, '"');
}

static void write_value(Buffer *out, const Json *json, bool quotes_numbers);

static void
write_items(Buffer *out, const Json *json, bool quotes_numbers)
{
    buffer_add_byte(out, json->kind == JSON_ARRAY ? '[' : '{');
    json_foreach (item, json)
    {
        if (json->kind == JSON_OBJECT)
        {
            json_write_string(out, text_of(item->key));
            buffer_add_byte(out, ':');
        }
        write_value(out, item, quotes_numbers);
        if (item->next != NULL)
            buffer_add_byte(out, ',');
    }
    buffer_add_byte(out, json->kind == JSON_ARRAY ? ']' : '}');
}

static void
write_value(Buffer *out, const Json *json, bool quotes_numbers)
{
    if (json->type != NULL)
    {
        buffer_add_string(out, "{\"@type\":");
        json_write_string(out, text_of(json->type));
        buffer_add_string(out, ",\"@value\":");
    }
    if (json->kind == JSON_TYPED)
        write_value(out, json->first, quotes_numbers);
    else if (json->kind >= JSON_ARRAY)
        write_items(out, json, quotes_numbers);
    else if (json->kind == JSON_STRING ||
             (json->kind == JSON_NUMBER && json->type != NULL && quotes_numbers))
        json_write_string(out, json->text);
    else
        buffer_add(out, json->kind == JSON_NULL ? text_of("null") : json->text);
    if (json->type != NULL)
        buffer_add_byte(out, '}');
}

void
json_write(Buffer *out, const Json *json)
{
    write_value(out, json, false);
}

void
json_write_parameter(Buffer *out, const Json *json)
{
    write_value(out, json, true);
}
