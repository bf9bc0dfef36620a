/* lexer.c: splits Gremlin text into names, literals and punctuation. */
#include "graticule.h"

#include "mb/pg_wchar.h"

#include "base/memory_limit.h"
#include "base/position.h"
#include "base/text.h"
#include "gremlin/parse/lexer.h"
#include "gremlin/parse/radix.h"
#include "value/property/number.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define RADIX_DIGITS_LIMIT 1000 /* octal and hexadecimal are converted in quadratic time */

typedef struct Scanner
{
    const char *text;
    const char *at;
    StringInfoData buffer;
} Scanner;

#define fail_at(scanner, where, ...)                                                               \
    fail_syntax((scanner)->text, (where) - (scanner)->text, __VA_ARGS__)

char *
gremlin_position(const char *text, int offset)
{
    TextPosition position = position_advance((TextPosition){1, 1}, text, text + offset);

    return psprintf("line " INT64_FORMAT ", column " INT64_FORMAT, position.line, position.column);
}

static bool
is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool
is_name_part(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || is_digit(byte) ||
           byte == '_' || byte == '$' || IS_HIGHBIT_SET(byte);
}

static void
skip_blanks(Scanner *scanner)
{
    for (;;)
    {
        CHECK_FOR_INTERRUPTS();
        scanner->at += strspn(scanner->at, " \t\r\n\f");
        if (strncmp(scanner->at, "//", 2) == 0)
            scanner->at += strcspn(scanner->at, "\r\n");
        else if (strncmp(scanner->at, "/*", 2) == 0)
        {
            const char *end = strstr(scanner->at + 2, "*/");

            if (end == NULL)
                fail_at(scanner, scanner->at, "unterminated comment");
            scanner->at = end + 2;
        }
        else
            return;
    }
}

static int
digit_value(char digit)
{
    return is_digit(digit) ? digit - '0' : (digit | 0x20) - 'a' + 10;
}

/* Reads from the u of an escape. */
static int32
scan_code_unit(Scanner *scanner)
{
    const char *start = scanner->at - 1;
    int32 unit = 0;

    scanner->at += strspn(scanner->at, "u");
    for (int i = 0; i < 4; i++, scanner->at++)
    {
        if (!isxdigit((unsigned char) *scanner->at))
            fail_at(scanner, start, "expected four hexadecimal digits in the escape");
        unit = unit * 16 + digit_value(*scanner->at);
    }
    return unit;
}

static int32
scan_unicode_escape(Scanner *scanner)
{
    const char *start = scanner->at - 1;
    int32 first = scan_code_unit(scanner);

    if (is_utf16_surrogate_first(first) && strncmp(scanner->at, "\\u", 2) == 0)
    {
        scanner->at++;
        int32 second = scan_code_unit(scanner);
        if (is_utf16_surrogate_second(second))
            return surrogate_pair_to_codepoint(first, second);
    }
    if (is_utf16_surrogate_first(first) || is_utf16_surrogate_second(first))
        fail_at(scanner, start, "half of a surrogate pair");
    return first;
}

/* Reads what follows a backslash. */
static void
scan_escape(Scanner *scanner)
{
    static const char letters[] = "btnfr\"'\\$";
    static const char meanings[] = "\b\t\n\f\r\"'\\$";
    char first = *scanner->at;
    const char *letter = first == '\0' ? NULL : strchr(letters, first);

    if (letter != NULL)
    {
        appendStringInfoChar(&scanner->buffer, meanings[letter - letters]);
        scanner->at++;
    }
    else if (first == 'u')
        utf8_append(&scanner->buffer, scan_unicode_escape(scanner));
    else if (first >= '0' && first <= '7')
    {
        int32 code = 0;

        for (int left = first <= '3' ? 3 : 2;
             left > 0 && *scanner->at >= '0' && *scanner->at <= '7'; left--)
            code = code * 8 + digit_value(*scanner->at++);
        utf8_append(&scanner->buffer, code);
    }
    else if (first == '\n' || strncmp(scanner->at, "\r\n", 2) == 0)
        scanner->at += first == '\n' ? 1 : 2;
    else
        fail_at(scanner, scanner->at - 1, "unknown escape in a string");
}

static Value
scan_string(Scanner *scanner)
{
    const char *start = scanner->at++;
    const char stops[] = {*start, '\\', '\0'};

    resetStringInfo(&scanner->buffer);
    for (;;)
    {
        size_t plain = strcspn(scanner->at, stops);

        query_tick();
        text_append(&scanner->buffer, scanner->at, plain);
        scanner->at += plain;
        if (*scanner->at == '\0')
            fail_at(scanner, start, "unterminated string");
        if (*scanner->at++ == *start)
            return value_copy(value_string(scanner->buffer.data, scanner->buffer.len));
        scan_escape(scanner);
    }
}

/* Copies digits to the buffer, less the underscores between them. */
static void
scan_digits(Scanner *scanner, const char *digits)
{
    for (;;)
    {
        size_t count = strspn(scanner->at, digits);

        text_append(&scanner->buffer, scanner->at, count);
        scanner->at += count;

        size_t gap = strspn(scanner->at, "_");
        if (gap == 0 || scanner->at[gap] == '\0' || strchr(digits, scanner->at[gap]) == NULL)
            return;
        scanner->at += gap;
    }
}

/* Reads a fraction and an exponent. False if there is neither. */
static bool
scan_fraction(Scanner *scanner)
{
    const char *start = scanner->at;

    if (scanner->at[0] == '.' && is_digit(scanner->at[1]))
    {
        appendStringInfoChar(&scanner->buffer, *scanner->at++);
        scan_digits(scanner, DIGITS);
    }
    if ((scanner->at[0] | 0x20) == 'e')
    {
        int head = scanner->at[1] == '+' || scanner->at[1] == '-' ? 2 : 1;

        if (is_digit(scanner->at[head]))
        {
            text_append(&scanner->buffer, scanner->at, head);
            scanner->at += head;
            scan_digits(scanner, DIGITS);
        }
    }
    return scanner->at != start;
}

/* VALUE_NULL if there is no suffix. */
static ValueType
scan_suffix(Scanner *scanner, bool has_fraction)
{
    static const char letters[] = "bsilnfdm";
    const char *letter = strchr(letters + (has_fraction ? 5 : 0), *scanner->at | 0x20);

    if (letter == NULL)
        return VALUE_NULL;
    scanner->at++;
    return VALUE_BYTE + (letter - letters);
}

/* Turns the buffer's digits, after any sign, from another radix into decimal ones. */
static bool
convert_radix(StringInfo digits, int radix)
{
    int sign = digits->data[0] == '-';
    Value number;

    if (digits->len > RADIX_DIGITS_LIMIT || !radix_parse(digits->data + sign, radix, sign, &number))
        return false;
    resetStringInfo(digits);
    value_print(digits, number, NULL);
    return true;
}

static Value
scan_number(Scanner *scanner)
{
    const char *start = scanner->at;
    StringInfo digits = &scanner->buffer;
    Value number;

    resetStringInfo(digits);
    if (*start == '-')
        appendStringInfoChar(digits, '-');
    scanner->at += *start == '-' || *start == '+';

    bool zero = scanner->at[0] == '0';
    bool hex = zero && (scanner->at[1] | 0x20) == 'x' && isxdigit((unsigned char) scanner->at[2]);
    scanner->at += hex ? 2 : 0;
    scan_digits(scanner, hex ? HEX_DIGITS : DIGITS);

    bool has_fraction = !hex && scan_fraction(scanner);
    ValueType type = scan_suffix(scanner, has_fraction);
    if (type == VALUE_NULL && has_fraction)
        type = VALUE_DOUBLE;

    bool valid = !is_name_part(*scanner->at);
    if (valid && (hex || (zero && digits->len > 1 && type <= VALUE_BIG_INTEGER)))
        valid = convert_radix(digits, hex ? 16 : 8);
    if (!valid)
        fail_at(scanner, start, "malformed number");
    if (type != VALUE_NULL)
        valid = number_parse(digits->data, digits->len, type, &number);
    else if (number_parse(digits->data, digits->len, VALUE_LONG, &number))
        number = value_whole(number.integer);
    else
        valid = number_parse(digits->data, digits->len, VALUE_BIG_INTEGER, &number);
    if (!valid)
        fail_at(scanner, start, "number out of range for its type");
    return number;
}

static int
scan_lexeme(Scanner *scanner, Value *value)
{
    const char *start = scanner->at;
    const char *unsigned_start = start + (*start == '-' || *start == '+');

    if (*start == '\'' || *start == '"')
        *value = scan_string(scanner);
    else if (is_digit(unsigned_start[0]) ||
             (unsigned_start[0] == '.' && is_digit(unsigned_start[1])))
        *value = scan_number(scanner);
    else if (unsigned_start != start && strncmp(unsigned_start, "Infinity", 8) == 0)
    {
        *value = value_double(*start == '-' ? -INFINITY : INFINITY);
        scanner->at += 9;
    }
    else if (is_name_part(*start))
    {
        while (is_name_part(*scanner->at))
            scanner->at++;
        *value = value_cstring(pnstrdup(start, scanner->at - start));
        return LEXEME_NAME;
    }
    else if (strncmp(start, "..", 2) == 0)
    {
        scanner->at += 2;
        return LEXEME_RANGE;
    }
    else if (*start == '\0')
        return LEXEME_END;
    else
        return *scanner->at++;
    return LEXEME_LITERAL;
}

Lexeme *
gremlin_lex(const char *text)
{
    Scanner scanner = {text, text};
    Lexeme *lexemes = NULL;
    int64 capacity = 0;

    initStringInfo(&scanner.buffer);
    for (int64 count = 0; count == 0 || lexemes[count - 1].kind != LEXEME_END; count++)
    {
        query_tick();
        skip_blanks(&scanner);
        lexemes = array_grow(lexemes, &capacity, count + 1, sizeof(Lexeme));

        Lexeme *lexeme = &lexemes[count];
        *lexeme = (Lexeme){.offset = scanner.at - text};
        lexeme->kind = scan_lexeme(&scanner, &lexeme->value);
        lexeme->length = scanner.at - text - lexeme->offset;
    }
    pfree(scanner.buffer.data);
    return lexemes;
}
