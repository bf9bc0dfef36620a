/* canonical_json.c: writes numbers and orders keys as JavaScript does. */
#include "graticule.h"

#include <math.h>

#include "base/memory_limit.h"
#include "formats/jsonld/canonical_json.h"
#include "value/scalar/real.h"

static bool
append_number(StringInfo out, RdfText text)
{
    double number;

    if (!real_parse(text.data, text.length, false, &number) || !isfinite(number))
        return false;

    RealDigits digits = real_digits(number == 0 ? 0 : number, false);

    if (digits.exponent >= -6 && digits.exponent < 21)
        real_print_plain(out, &digits);
    else
        appendStringInfo(out, "%s%c%s%se%c%d", digits.negative ? "-" : "", digits.digits[0],
                         digits.count > 1 ? "." : "", digits.digits + 1,
                         digits.exponent < 0 ? '-' : '+', abs(digits.exponent));
    return true;
}

/* In UTF-16, characters past U+FFFF come before U+E000, whose first byte in UTF-8 is 0xEE. */
static int
utf16_rank(uint8 byte)
{
    return byte == 0xEE || byte == 0xEF ? byte + 0x10 : byte;
}

static int
compare_keys(const void *left, const void *right, void *unused)
{
    const Json *a = *(const Json *const *) left, *b = *(const Json *const *) right;

    CHECK_FOR_INTERRUPTS();
    for (int i = 0; i < Min(a->key.length, b->key.length); i++)
        if (a->key.data[i] != b->key.data[i])
            return utf16_rank(a->key.data[i]) - utf16_rank(b->key.data[i]);
    return a->key.length != b->key.length ? a->key.length - b->key.length : (a > b) - (a < b);
}

static bool
append_items(StringInfo out, const Json *json)
{
    bool is_object = json->kind == JSON_OBJECT;
    const Json **order = palloc(json->count * sizeof(Json *));

    check_stack_depth();
    for (int i = 0; i < json->count; i++)
        order[i] = &json->items[i];
    if (is_object)
        qsort_arg((void *) order, json->count, sizeof(Json *), compare_keys, NULL);
    appendStringInfoChar(out, is_object ? '{' : '[');
    for (int i = 0; i < json->count; i++)
    {
        appendStringInfoString(out, i > 0 ? "," : "");
        if (is_object)
        {
            text_append_json(out, order[i]->key.data, order[i]->key.length);
            appendStringInfoChar(out, ':');
        }
        if (!json_append_canonical(out, order[i]))
            return false;
    }
    appendStringInfoChar(out, is_object ? '}' : ']');
    pfree((void *) order);
    return true;
}

bool
json_append_canonical(StringInfo out, const Json *json)
{
    static const char *const words[] = {
        [JSON_NULL] = "null", [JSON_FALSE] = "false", [JSON_TRUE] = "true"};

    query_tick();
    if (json->kind == JSON_NUMBER)
        return append_number(out, json->text);
    if (json->kind > JSON_STRING)
        return append_items(out, json);
    if (json->kind == JSON_STRING)
        text_append_json(out, json->text.data, json->text.length);
    else
        appendStringInfoString(out, words[json->kind]);
    return true;
}
