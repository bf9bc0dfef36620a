/* lexer.c: names, numbers, strings, symbols and comments. */
#include "graticule.h"

#include <utf8proc.h>

#include "base/memory_limit.h"
#include "base/text.h"
#include "cypher/parse/lexer.h"

typedef struct Lexer
{
    const char *text;
    int length;
    int position;
} Lexer;

#define lexer_fail(lexer, code, offset, ...)                                                       \
    cypher_fail_at(SYNTAX_ERROR(code), (lexer)->text, offset, NULL, __VA_ARGS__)

static const char *const symbols[] = {
    "<=", ">=", "<>", "!=", "=~", "+=", "..", "||", "::", "(", ")", "[", "]", "{", "}", ",", ".",
    ":",  ";",  "|",  "&",  "!",  "%",  "^",  "*",  "/",  "+", "-", "=", "<", ">", "?", "$"};

/* The character at the position, and where it ends. Zero at the end of the text. */
static int32
peek_character(const Lexer *lexer, int *end)
{
    Size position = lexer->position;
    int32 character =
        lexer->position < lexer->length ? utf8_next(lexer->text, lexer->length, &position) : 0;

    *end = (int) position;
    return character;
}

static bool
is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool
is_name_part(int32 character)
{
    utf8proc_category_t category = utf8proc_category(character);

    /* Letters, marks, numbers and connectors. */
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_PC;
}

static void
skip_name_parts(Lexer *lexer)
{
    for (int end; is_name_part(peek_character(lexer, &end));)
        lexer->position = end;
}

static void
skip_space(Lexer *lexer)
{
    for (;;)
    {
        const char *here = lexer->text + lexer->position;
        int end;
        int32 character = peek_character(lexer, &end);

        if (character_is_space(character) || character == 0xFEFF ||
            utf8proc_category(character) == UTF8PROC_CATEGORY_ZS)
            lexer->position = end;
        else if (character == '/' && here[1] == '/')
            lexer->position += strcspn(here, "\r\n");
        else if (character == '/' && here[1] == '*')
        {
            const char *close = strstr(here + 2, "*/");

            if (close == NULL)
                lexer_fail(lexer, UnexpectedSyntax, lexer->position, "unterminated comment");
            lexer->position = close + 2 - lexer->text;
        }
        else
            return;
    }
}

static int32
read_hexadecimal(Lexer *lexer, int digits)
{
    const char *start = lexer->text + lexer->position;
    char copy[9] = {0};

    for (int i = 0; i < digits; i++)
    {
        if (!isxdigit((unsigned char) start[i]))
            return -1;
        copy[i] = start[i];
    }
    lexer->position += digits;
    return (int32) strtoul(copy, NULL, 16);
}

/* After \u or \U. Two escapes may be the halves of one character. */
static int32
read_code_point(Lexer *lexer, int digits)
{
    int start = lexer->position - 2;
    int32 code = read_hexadecimal(lexer, digits);

    if (code >= 0xD800 && code < 0xDC00 && strncmp(lexer->text + lexer->position, "\\u", 2) == 0)
    {
        lexer->position += 2;

        int32 low = read_hexadecimal(lexer, 4);

        code =
            low >= 0xDC00 && low < 0xE000 ? 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF)) : -1;
    }
    if (!utf8proc_codepoint_valid(code))
        lexer_fail(lexer, InvalidUnicodeLiteral, start, "invalid Unicode escape");
    return code;
}

/* After a backslash. One that escapes nothing stays, as regular expressions need. */
static void
read_escape(Lexer *lexer, StringInfo out)
{
    static const char escapes[128] = {
        ['t'] = '\t',  ['b'] = '\b', ['n'] = '\n',  ['r'] = '\r', ['f'] = '\f',
        ['\''] = '\'', ['"'] = '"',  ['\\'] = '\\', ['`'] = '`'};
    unsigned char letter = lexer->text[lexer->position];

    if (letter == 'u' || letter == 'U')
    {
        lexer->position++;
        utf8_append(out, read_code_point(lexer, letter == 'u' ? 4 : 8));
    }
    else if (letter < lengthof(escapes) && escapes[letter] != '\0')
    {
        lexer->position++;
        appendStringInfoChar(out, escapes[letter]);
    }
    else
        appendStringInfoChar(out, '\\');
}

static void
read_quoted(Lexer *lexer, Lexeme *lexeme)
{
    char quote = lexer->text[lexer->position++];
    StringInfoData out;

    initStringInfo(&out);
    for (;;)
    {
        CHECK_FOR_INTERRUPTS();
        if (lexer->position == lexer->length)
            lexer_fail(lexer, UnexpectedSyntax, lexeme->span.start, "unterminated %s",
                       quote == '`' ? "name" : "string");

        char next = lexer->text[lexer->position++];

        if (next == quote && lexer->text[lexer->position] != quote)
            break;
        lexer->position += next == quote;
        if (next == '\\' && quote != '`')
            read_escape(lexer, &out);
        else
            appendStringInfoChar(&out, next);
    }
    lexeme->length = out.len;
    lexeme->text = memcpy(palloc(out.len + 1), out.data, out.len + 1);
    pfree(out.data);
}

/* Takes any letters that follow too, for the parser to refuse. */
static void
skip_number(Lexer *lexer)
{
    const char *text = lexer->text;
    bool is_hexadecimal = pg_strncasecmp(text + lexer->position, "0x", 2) == 0;

    skip_name_parts(lexer);
    if (text[lexer->position] == '.' && is_digit(text[lexer->position + 1]))
    {
        lexer->position++;
        skip_name_parts(lexer);
    }

    const char *here = text + lexer->position;

    if (!is_hexadecimal && (here[-1] == 'e' || here[-1] == 'E') && (*here == '-' || *here == '+') &&
        is_digit(here[1]))
    {
        lexer->position++;
        skip_name_parts(lexer);
    }
}

static void
read_symbol(Lexer *lexer, Lexeme *lexeme)
{
    const char *here = lexer->text + lexer->position;
    int end;

    for (size_t i = 0; i < lengthof(symbols); i++)
        if (here[0] == symbols[i][0] && (symbols[i][1] == '\0' || here[1] == symbols[i][1]))
        {
            lexeme->text = symbols[i];
            lexeme->length = strlen(symbols[i]);
            lexer->position += lexeme->length;
            return;
        }

    bool is_ascii = peek_character(lexer, &end) < 128;

    cypher_fail_at(is_ascii ? SYNTAX_ERROR(UnexpectedSyntax)
                            : SYNTAX_ERROR(InvalidUnicodeCharacter),
                   lexer->text, lexer->position, NULL, "unexpected character \"%s\"",
                   text_excerpt(here, end - lexer->position));
}

static LexemeKind
kind_at(Lexer *lexer)
{
    const char *here = lexer->text + lexer->position;
    int end;

    if (lexer->position == lexer->length)
        return LEXEME_END;
    if (*here == '$' && here[1] != '(')
    {
        lexer->position++;
        if (here[1] != '`' && !is_name_part(peek_character(lexer, &end)))
            lexer_fail(lexer, UnexpectedSyntax, lexer->position, "expected a parameter's name");
        return LEXEME_PARAMETER;
    }
    if (*here == '\'' || *here == '"' || *here == '`')
        return *here == '`' ? LEXEME_QUOTED_NAME : LEXEME_STRING;
    if (is_digit(*here) || (*here == '.' && is_digit(here[1])))
        return LEXEME_NUMBER;
    return is_name_part(peek_character(lexer, &end)) ? LEXEME_WORD : LEXEME_SYMBOL;
}

static Lexeme
read_lexeme(Lexer *lexer)
{
    skip_space(lexer);

    Lexeme lexeme = {.span.start = lexer->position};

    lexeme.kind = kind_at(lexer);

    int start = lexer->position;

    if (lexeme.kind == LEXEME_SYMBOL)
        read_symbol(lexer, &lexeme);
    else if (lexeme.kind == LEXEME_STRING || lexer->text[start] == '`')
        read_quoted(lexer, &lexeme);
    else
    {
        (lexeme.kind == LEXEME_NUMBER ? skip_number : skip_name_parts)(lexer);
        lexeme.length = lexer->position - start;
        lexeme.text = pnstrdup(lexer->text + start, lexeme.length);
    }
    lexeme.span.end = lexer->position;
    return lexeme;
}

/* While a bracket is open, its partner is the open one around it. */
static void
pair_brackets(Lexeme *lexemes, int count)
{
    int open = -1;

    for (int i = 0; i < count; i++)
    {
        const char *symbol = lexemes[i].kind == LEXEME_SYMBOL ? lexemes[i].text : " ";

        if (strchr("([{", *symbol) != NULL)
        {
            lexemes[i].partner = open;
            open = i;
        }
        else if (strchr(")]}", *symbol) != NULL || i == count - 1)
            for (bool closes = true; open >= 0 && closes; closes = i == count - 1)
            {
                int outer = lexemes[open].partner;

                lexemes[open].partner = i;
                open = outer;
            }
    }
}

Lexeme *
cypher_lex(const char *text, int length)
{
    Lexer lexer = {text, length};
    Lexeme *lexemes = NULL;
    int64 capacity = 0;
    int count = 0;

    do
    {
        query_tick();
        lexemes = array_grow(lexemes, &capacity, count + 1, sizeof(Lexeme));
        lexemes[count] = read_lexeme(&lexer);
    } while (lexemes[count++].kind != LEXEME_END);
    pair_brackets(lexemes, count);
    return lexemes;
}
