/* json_reader.c: reads plain JSON and typed GraphSON into values, on the server's lexer. */
#include "graticule.h"

#include <float.h>

#include "common/jsonapi.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "formats/json_types.h"
#include "formats/value_json.h"
#include "value/property/number.h"
#include "value/scalar/decimal.h"
#include "value/scalar/real.h"

typedef struct JsonReader
{
    JsonLexContext *lexer;
    Graph *graph;
    bool is_plain;
    int depth;
} JsonReader;

static Value read_value(JsonReader *reader);

static void
require(const JsonReader *reader, bool holds, const char *problem)
{
    const JsonLexContext *lexer = reader->lexer;

    if (likely(holds))
        return;

    /* The lexer has no token at the end of the text. */
    Size offset = lexer->token_start ? lexer->token_start - lexer->input : lexer->input_length;

    fail(ERRCODE_INVALID_TEXT_REPRESENTATION, "invalid JSON at character %zu: %s",
         utf8_count(lexer->input, offset) + 1, problem);
}

static void
advance(JsonReader *reader)
{
    require(reader, json_lex(reader->lexer) == JSON_SUCCESS, "malformed string, number or word");
}

static bool
take(JsonReader *reader, JsonTokenType type)
{
    if (reader->lexer->token_type != type)
        return false;
    advance(reader);
    return true;
}

static Value
token_text(const JsonReader *reader)
{
    const JsonLexContext *lexer = reader->lexer;

    return value_string(lexer->token_start, lexer->token_terminator - lexer->token_start);
}

/* The lexer has checked that four hex digits follow each \u. */
static int32
take_code_unit(const char **next)
{
    uint8 bytes[2];

    hex_decode(*next + 2, 4, (char *) bytes);
    *next += 6;
    return bytes[0] << 8 | bytes[1];
}

/* -1 for half of a surrogate pair. */
static int32
take_escape(const char **next)
{
    static const char letters[] = "bfnrt";
    char letter = (*next)[1];

    if (letter != 'u')
    {
        const char *found = strchr(letters, letter);

        *next += 2;
        return found ? "\b\f\n\r\t"[found - letters] : letter;
    }

    int32 first = take_code_unit(next);

    if (!is_utf16_surrogate_first(first) && !is_utf16_surrogate_second(first))
        return first;

    int32 second = (*next)[0] == '\\' && (*next)[1] == 'u' ? take_code_unit(next) : 0;

    if (!is_utf16_surrogate_first(first) || !is_utf16_surrogate_second(second))
        return -1;
    return (int32) surrogate_pair_to_codepoint(first, second);
}

/* The server's own unescaping would refuse U+0000. */
bool
json_unescape(Value *string)
{
    const char *end = string->string + string->length;
    StringInfoData text;

    initStringInfo(&text);
    for (const char *next = string->string; next < end;)
    {
        if (*next != '\\')
        {
            appendStringInfoCharMacro(&text, *next++);
            continue;
        }

        int32 character = take_escape(&next);

        if (character < 0)
            return false;
        utf8_append(&text, character);
    }
    *string = value_from_buffer(&text);
    return true;
}

static Value
read_string(JsonReader *reader)
{
    require(reader, reader->lexer->token_type == JSON_TOKEN_STRING, "expected a string");

    Value token = token_text(reader);
    Value string = value_string(token.string + 1, token.length - 2);

    require(reader, utf8_is_valid(string.string, string.length), "text that is not UTF-8");
    if (memchr(string.string, '\\', string.length) != NULL)
        require(reader, json_unescape(&string), "half of a surrogate pair");
    else
        string = value_copy(string);
    advance(reader);
    return string;
}

/* Whether the double prints as the number that it was read from, but for zeros at either end. */
static bool
reads_back(double real, Value text)
{
    if (!isfinite(real))
        return false;
    if (text.length <= DBL_DIG && fabs(real) >= DBL_MIN)
        return true;

    RealDigits shortest = real_digits(real, false);
    const char *wanted = real == 0 ? "" : shortest.digits;
    bool started = false;

    for (uint32 i = 0; i < text.length && pg_ascii_tolower(text.string[i]) != 'e'; i++)
    {
        char digit = text.string[i];

        started |= digit >= '1' && digit <= '9';
        if (started && digit != '.' && digit != (*wanted != '\0' ? *wanted++ : '0'))
            return false;
    }
    return *wanted == '\0';
}

/* The first of Integer, Long, BigInteger, Double and BigDecimal that loses no digit. */
static Value
plain_number(const JsonReader *reader)
{
    Value text = token_text(reader);
    Value number;

    if (number_parse(text.string, text.length, VALUE_LONG, &number))
        return value_whole(number.integer);
    if (number_parse(text.string, text.length, VALUE_BIG_INTEGER, &number))
        return number;
    number_parse(text.string, text.length, VALUE_DOUBLE, &number);
    if (!reads_back(number.real, text))
        require(reader, number_parse(text.string, text.length, VALUE_BIG_DECIMAL, &number),
                "a number with more digits than a BigDecimal holds");
    return number;
}

static Value
read_array(JsonReader *reader)
{
    ValueList *list = value_list_create(0);

    if (take(reader, JSON_TOKEN_ARRAY_END))
        return value_list(list);
    do
        value_list_add(list, read_value(reader));
    while (take(reader, JSON_TOKEN_COMMA));
    require(reader, take(reader, JSON_TOKEN_ARRAY_END), "expected \",\" or \"]\"");
    return value_list(list);
}

static Value
read_object(JsonReader *reader)
{
    ValueMap *map = map_create(2);
    Value number_text = value_null(); /* of "@value", since "@type" decides how to read it */

    if (take(reader, JSON_TOKEN_OBJECT_END))
        return value_map(map);
    do
    {
        Value key = read_string(reader);

        require(reader, take(reader, JSON_TOKEN_COLON), "expected \":\"");
        if (reader->lexer->token_type == JSON_TOKEN_NUMBER && value_is_text(key, "@value"))
            number_text = token_text(reader);
        map_put(map, key, read_value(reader));
    } while (take(reader, JSON_TOKEN_COMMA));
    require(reader, take(reader, JSON_TOKEN_OBJECT_END), "expected \",\" or \"}\"");

    Value *type =
        map_count(map) == 2 && !reader->is_plain ? map_find(map, value_cstring("@type")) : NULL;
    Value *content = type ? map_find(map, value_cstring("@value")) : NULL;

    if (content == NULL || type->type != VALUE_STRING)
        return value_map(map);
    return graphson_typed_value(
        *type, value_is_null(number_text) ? *content : value_copy(number_text), reader->graph);
}

static Value
read_value(JsonReader *reader)
{
    JsonTokenType type = reader->lexer->token_type;

    query_tick();
    if (type == JSON_TOKEN_STRING)
        return read_string(reader);
    if (type == JSON_TOKEN_NUMBER)
    {
        Value number = plain_number(reader);

        advance(reader);
        return number;
    }
    if (take(reader, JSON_TOKEN_NULL))
        return value_null();
    if (take(reader, JSON_TOKEN_TRUE) || take(reader, JSON_TOKEN_FALSE))
        return value_boolean(type == JSON_TOKEN_TRUE);

    require(reader, take(reader, JSON_TOKEN_ARRAY_START) || take(reader, JSON_TOKEN_OBJECT_START),
            "expected a value");
    check_stack_depth();
    if (++reader->depth > JSON_MAX_DEPTH)
        fail(ERRCODE_STATEMENT_TOO_COMPLEX, "JSON may nest at most %d deep", JSON_MAX_DEPTH);

    Value value = type == JSON_TOKEN_ARRAY_START ? read_array(reader) : read_object(reader);

    reader->depth--;
    return value;
}

static Value
read_whole(JsonReader reader)
{
    advance(&reader);

    Value value = read_value(&reader);

    require(&reader, reader.lexer->token_type == JSON_TOKEN_END, "expected the end");
    pfree(reader.lexer);
    return value;
}

Value
value_from_json(const char *text, Size length, Graph *graph)
{
    return read_whole((JsonReader){json_lexer_create(text, (int) length), graph});
}

Value
value_from_plain_json(const char *text, Size length)
{
    return read_whole((JsonReader){json_lexer_create(text, (int) length), .is_plain = true});
}

Value
value_from_jsonb(JsonbValue *item, Graph *graph)
{
    const char *digits = item->type == jbvNumeric ? decimal_to_cstring(item->val.numeric) : NULL;
    Value number;

    if (digits != NULL && number_parse(digits, strlen(digits), VALUE_LONG, &number))
        return value_whole(number.integer);

    Jsonb *json = JsonbValueToJsonb(item);
    char *text = JsonbToCString(NULL, &json->root, VARSIZE(json));
    Value value = value_from_json(text, strlen(text), graph);

    pfree(text);
    return value;
}
