/* json_scan.c: steps through JSON text in place. */
#include "graticule.h"

#include "geometry/io/json_scan.h"

/* Above what the deepest collection needs. */
#define MAX_JSON_DEPTH 1000

static bool
read_escape(Reader *reader, char *character)
{
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    ptrdiff_t left = reader->end - reader->next;
    const char *letter = left > 0 && *reader->next != '\0' ? strchr(letters, *reader->next) : NULL;
    char digits[5] = {0};

    if (letter != NULL)
    {
        *character = meanings[letter - letters];
        reader->next++;
        return true;
    }
    if (left > 4 && *reader->next == 'u')
        memcpy(digits, reader->next + 1, 4);
    if (strspn(digits, "0123456789abcdefABCDEF") != 4)
        return reader_fail(reader, "unknown escape in a string");

    long code = strtol(digits, NULL, 16);

    *character = code > 0 && code < 128 ? (char) code : '?';
    reader->next += 5;
    return true;
}

bool
json_read_word(Reader *reader, JsonWord *word)
{
    size_t length = 0;

    if (!reader_accept(reader, '"'))
        return reader_fail(reader, "expected a string");
    while (reader->next < reader->end && (uint8) *reader->next >= ' ')
    {
        char character = *reader->next++;

        if (character == '"')
        {
            word->text[length] = '\0';
            return true;
        }
        if (character == '\\' && !read_escape(reader, &character))
            return false;
        if (length < sizeof word->text - 1)
            word->text[length++] = IS_HIGHBIT_SET(character) ? '?' : character;
    }
    return reader_fail(reader, "a string is not closed");
}

bool
json_read_object(Reader *reader, JsonMemberVisitor visit, void *state)
{
    check_stack_depth();
    if (!reader_expect(reader, '{'))
        return false;
    if (reader_accept(reader, '}'))
        return true;
    do
    {
        JsonWord key;

        CHECK_FOR_INTERRUPTS();
        if (!json_read_word(reader, &key) || !reader_expect(reader, ':') ||
            !visit(reader, key.text, state))
            return false;
    } while (reader_accept(reader, ','));
    return reader_accept(reader, '}') || reader_fail(reader, "expected \",\" or \"}\"");
}

bool
json_read_array(Reader *reader, JsonItemVisitor visit, void *state)
{
    if (!reader_expect(reader, '['))
        return false;
    if (reader_accept(reader, ']'))
        return true;
    do
    {
        CHECK_FOR_INTERRUPTS();
        if (!visit(reader, state))
            return false;
    } while (reader_accept(reader, ','));
    return reader_accept(reader, ']') || reader_fail(reader, "expected \",\" or \"]\"");
}

static bool skip_item(Reader *reader, void *outer_depth);

static bool
skip_member(Reader *reader, const char *key, void *outer_depth)
{
    return skip_item(reader, outer_depth);
}

static bool
skip_item(Reader *reader, void *outer_depth)
{
    int depth = *(int *) outer_depth + 1;
    JsonWord word;
    double number;

    if (depth > MAX_JSON_DEPTH)
    {
        reader_report(reader, ERRCODE_STATEMENT_TOO_COMPLEX,
                      "JSON is nested deeper than the limit of %d", MAX_JSON_DEPTH);
        return false;
    }
    switch (reader_peek(reader))
    {
        case '{':
            return json_read_object(reader, skip_member, &depth);
        case '[':
            return json_read_array(reader, skip_item, &depth);
        case '"':
            return json_read_word(reader, &word);
        default:
            return reader_number(reader, &number) || reader_accept_word(reader, "null") ||
                   reader_accept_word(reader, "true") || reader_accept_word(reader, "false") ||
                   reader_fail(reader, "expected a JSON value");
    }
}

bool
json_skip(Reader *reader)
{
    return skip_item(reader, &(int){0});
}
