/* pack.c: writes PackStream's basic values. */
#include "bolt/packstream.h"

void
pack_null(Buffer *out)
{
    buffer_add_byte(out, MARKER_NULL);
}

void
pack_boolean(Buffer *out, bool truth)
{
    buffer_add_byte(out, truth ? MARKER_TRUE : MARKER_FALSE);
}

void
pack_integer(Buffer *out, int64_t number)
{
    int width = number == (int8_t) number    ? 0
                : number == (int16_t) number ? 1
                : number == (int32_t) number ? 2
                                             : 3;

    if (number < -16 || number > 127)
        buffer_add_byte(out, MARKER_INTEGER + width);
    buffer_add_integer(out, number, 1 << width);
}

void
pack_real(Buffer *out, double real)
{
    buffer_add_byte(out, MARKER_REAL);
    buffer_add_double(out, real);
}

static void
pack_count(Buffer *out, Marker tiny, Marker sized, size_t count)
{
    int width = count <= UINT8_MAX ? 0 : count <= UINT16_MAX ? 1 : 2;

    buffer_add_byte(out, count < 16 ? tiny + (int) count : sized + width);
    if (count >= 16)
        buffer_add_integer(out, count, 1 << width);
}

void
pack_text(Buffer *out, Text text)
{
    pack_count(out, MARKER_TINY_STRING, MARKER_STRING, text.length);
    buffer_add(out, text);
}

void
pack_string(Buffer *out, const char *string)
{
    pack_text(out, text_of(string));
}

void
pack_list(Buffer *out, size_t count)
{
    pack_count(out, MARKER_TINY_LIST, MARKER_LIST, count);
}

void
pack_map(Buffer *out, size_t count)
{
    pack_count(out, MARKER_TINY_MAP, MARKER_MAP, count);
}

void
pack_structure(Buffer *out, int tag, int field_count)
{
    buffer_add_byte(out, MARKER_STRUCTURE + field_count);
    buffer_add_byte(out, tag);
}

void
pack_json(Buffer *out, const Json *json)
{
    if (json->kind == JSON_NULL)
        pack_null(out);
    else if (json->kind == JSON_BOOLEAN)
        pack_boolean(out, json_is_true(json));
    else if (json->kind == JSON_NUMBER)
        pack_integer(out, json_to_integer(json));
    else if (json->kind == JSON_STRING)
        pack_text(out, json->text);
    else
        (json->kind == JSON_ARRAY ? pack_list : pack_map)(out, json->count);
    json_foreach (item, json)
    {
        if (json->kind == JSON_OBJECT)
            pack_string(out, item->key);
        pack_json(out, item);
    }
}
