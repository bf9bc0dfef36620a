/* scanner.c: the shapes of the tokens of Turtle and SPARQL. */
#include "graticule.h"

#include "mb/pg_wchar.h"

#include "formats/rdf/characters.h"
#include "formats/rdf/scanner.h"
#include "value/rdf/iri.h"

static const char *const spellings[] = {
    [RDF_TOKEN_DOT] = ".",
    [RDF_TOKEN_COMMA] = ",",
    [RDF_TOKEN_SEMICOLON] = ";",
    [RDF_TOKEN_OPEN_PARENTHESIS] = "(",
    [RDF_TOKEN_CLOSE_PARENTHESIS] = ")",
    [RDF_TOKEN_OPEN_BRACKET] = "[",
    [RDF_TOKEN_CLOSE_BRACKET] = "]",
    [RDF_TOKEN_OPEN_BRACE] = "{",
    [RDF_TOKEN_CLOSE_BRACE] = "}",
    [RDF_TOKEN_OPEN_TRIPLE] = "<<(",
    [RDF_TOKEN_CLOSE_TRIPLE] = ")>>",
    [RDF_TOKEN_OPEN_REIFIED] = "<<",
    [RDF_TOKEN_CLOSE_REIFIED] = ">>",
    [RDF_TOKEN_OPEN_ANNOTATION] = "{|",
    [RDF_TOKEN_CLOSE_ANNOTATION] = "|}",
    [RDF_TOKEN_TILDE] = "~",
    [RDF_TOKEN_DATATYPE] = "^^",
    [RDF_TOKEN_CARET] = "^",
    [RDF_TOKEN_BAR] = "|",
    [RDF_TOKEN_SLASH] = "/",
    [RDF_TOKEN_STAR] = "*",
    [RDF_TOKEN_PLUS] = "+",
    [RDF_TOKEN_MINUS] = "-",
    [RDF_TOKEN_QUESTION] = "?",
    [RDF_TOKEN_NOT] = "!",
    [RDF_TOKEN_AND] = "&&",
    [RDF_TOKEN_OR] = "||",
    [RDF_TOKEN_EQUAL] = "=",
    [RDF_TOKEN_NOT_EQUAL] = "!=",
    [RDF_TOKEN_LESS] = "<",
    [RDF_TOKEN_LESS_EQUAL] = "<=",
    [RDF_TOKEN_GREATER] = ">",
    [RDF_TOKEN_GREATER_EQUAL] = ">=",
};

/* What a backslash and a letter stand for in a string. */
static const char string_escapes[256] = {
    ['t'] = '\t', ['b'] = '\b', ['n'] = '\n',  ['r'] = '\r',
    ['f'] = '\f', ['"'] = '"',  ['\''] = '\'', ['\\'] = '\\',
};

/* The bytes at which the loops over IRIs and strings must look closer. */
static const bool stops_iri[256] = {
    [0 ... ' '] = true, ['<'] = true, ['>'] = true, ['"'] = true, ['{'] = true,
    ['}'] = true,       ['|'] = true, ['^'] = true, ['`'] = true, ['\\'] = true,
};
static const bool stops_string[256] = {
    [0] = true, ['\n'] = true, ['\r'] = true, ['"'] = true, ['\''] = true, ['\\'] = true,
};

const char *
rdf_token_spelling(RdfTokenKind kind)
{
    return spellings[kind];
}

static RdfText
span(const char *start, const char *end)
{
    return (RdfText){start, (int) (end - start)};
}

static const char *
refuse(RdfScanner *scanner, const char *at, const char *problem)
{
    scanner->problem = problem;
    scanner->reach = at;
    return NULL;
}

/* The character at p, with its length in bytes. */
static inline int32
character_at(const char *p, int *length)
{
    const unsigned char *bytes = (const unsigned char *) p;

    *length = *bytes < 0x80 ? 1 : pg_utf_mblen(bytes);
    return *length == 1 ? *bytes : (int32) utf8_to_unicode(bytes);
}

static bool
starts_name(const char *p)
{
    int length;

    return is_name_start(character_at(p, &length));
}

/* Reads \uXXXX or \UXXXXXXXX, and returns what follows; NULL unless it names a character. */
static const char *
read_code_point(const char *p, uint32 *character)
{
    if (p[1] != 'u' && p[1] != 'U')
        return NULL;

    const char *digit = p + 2;
    *character = 0;
    for (int remaining = p[1] == 'u' ? 4 : 8; remaining > 0; remaining--, digit++)
    {
        if (!is_hex_digit(*digit))
            return NULL;
        *character = *character << 4 | (*digit <= '9' ? *digit - '0' : (*digit | 0x20) - 'a' + 10);
    }
    return *character > 0x10FFFF || (*character >= 0xD800 && *character <= 0xDFFF) ? NULL : digit;
}

int
scanner_unescape(RdfText text, char *out)
{
    char *start = out;

    for (const char *p = text.data; p < text.data + text.length;)
    {
        uint32 character = 0;

        if (*p != '\\')
            *out++ = *p++;
        else if (p[1] == 'u' || p[1] == 'U')
        {
            p = read_code_point(p, &character);
            out += pg_utf_mblen(unicode_to_utf8(character, (unsigned char *) out));
        }
        else
        {
            *out++ = is_ascii_letter(p[1]) ? string_escapes[(uint8) p[1]] : p[1];
            p += 2;
        }
    }
    return (int) (out - start);
}

/* Each scanner returns the end of its token, or NULL after refuse(). */

static const char *
scan_punctuation(RdfScanner *scanner, const char *start, RdfToken *token)
{
    size_t longest = 0;

    for (int kind = RDF_TOKEN_DOT; kind < (int) lengthof(spellings); kind++)
    {
        const char *spelling = spellings[kind];

        if (*spelling == *start && strlen(spelling) > longest &&
            strncmp(start, spelling, strlen(spelling)) == 0)
        {
            longest = strlen(spelling);
            token->kind = kind;
        }
        if (longest > 0 && kind <= RDF_TOKEN_OPEN_PARENTHESIS)
            break; /* the commonest marks start no longer one */
    }
    return longest > 0 ? start + longest : refuse(scanner, start, SCAN_BAD_CHARACTER);
}

static const char *
scan_iri(RdfScanner *scanner, const char *start, RdfToken *token)
{
    const char *p = start + 1;

    for (;;)
    {
        while (!stops_iri[(uint8) *p])
            p++;
        if (*p == '>')
            break;
        if (*p != '\\' && (scanner->is_query || start[1] == '<'))
        {
            scanner->has_escapes = false;
            return scan_punctuation(scanner, start, token);
        }
        if (*p != '\\')
            return refuse(scanner, p,
                          p == scanner->end || *p == '\n' || *p == '\r'
                              ? "an IRI has no closing \">\""
                              : "an IRI has an " SCAN_BAD_CHARACTER);

        uint32 character;
        const char *after = read_code_point(p, &character);
        if (after == NULL || !iri_allows_character(character))
            return refuse(scanner, p, "this escape does not give a character that an IRI can hold");
        scanner->has_escapes = true;
        p = after;
    }
    token->kind = RDF_TOKEN_IRI;
    token->text = span(start + 1, p);
    return p + 1;
}

static const char *
scan_string(RdfScanner *scanner, const char *start, RdfToken *token)
{
    char quote = *start;
    int quotes = start[1] == quote && start[2] == quote ? 3 : 1;
    const char *p = start + quotes;

    for (;;)
    {
        uint32 character;

        while (!stops_string[(uint8) *p])
            p++;
        if (*p == quote && (quotes == 1 || (p[1] == quote && p[2] == quote)))
            break;
        if (p == scanner->end || (quotes == 1 && (*p == '\n' || *p == '\r')))
            return refuse(scanner, p, "a string has no closing quote");
        if (*p == '\\')
        {
            if (!string_escapes[(uint8) p[1]] && read_code_point(p, &character) == NULL)
                return refuse(scanner, p, "invalid escape in a string");
            scanner->has_escapes = true;
            p++;
        }
        p++;
    }
    token->kind = RDF_TOKEN_STRING;
    token->is_long = quotes == 3;
    token->text = span(start + quotes, p);
    return p + quotes;
}

static const char *
skip_digits(const char *p)
{
    while (is_ascii_digit(*p))
        p++;
    return p;
}

/* Returns p if there is no exponent there. */
static const char *
skip_exponent(const char *p)
{
    if (*p != 'e' && *p != 'E')
        return p;

    const char *digits = p + 1 + (p[1] == '+' || p[1] == '-');
    return is_ascii_digit(*digits) ? skip_digits(digits) : p;
}

static const char *
scan_number(RdfScanner *scanner, const char *start, RdfToken *token)
{
    const char *digits = start + (*start == '+' || *start == '-');
    const char *p = skip_digits(digits);

    token->kind = RDF_TOKEN_INTEGER;
    if (*p == '.' && (is_ascii_digit(p[1]) || (p > digits && skip_exponent(p + 1) > p + 1)))
    {
        token->kind = RDF_TOKEN_DECIMAL;
        p = skip_digits(p + 1);
    }
    if (p == digits)
        return scan_punctuation(scanner, start, token);
    if (skip_exponent(p) > p)
        token->kind = RDF_TOKEN_DOUBLE;
    token->text = span(start, skip_exponent(p));
    return start + token->text.length;
}

static const char *
scan_language(RdfScanner *scanner, const char *start, RdfToken *token)
{
    const char *p = start + 1;

    while (is_ascii_letter(*p))
        p++;
    while (*p == '-' && (is_ascii_letter(p[1]) || is_ascii_digit(p[1])))
        for (p++; is_ascii_letter(*p) || is_ascii_digit(*p);)
            p++;
    token->kind = RDF_TOKEN_LANGUAGE;
    token->text = span(start + 1, p);
    if (!rdf_language_is_valid(token->text))
        return refuse(scanner, start, "malformed language tag");
    if (p[0] != '-' || p[1] != '-' || !is_ascii_letter(p[2]))
        return p;

    const char *name = p + 2;
    for (p = name; is_ascii_letter(*p);)
        p++;
    token->direction = rdf_direction_from_name(span(name, p));
    return token->direction ? p : refuse(scanner, name, "a base direction is \"ltr\" or \"rtl\"");
}

/* How many bytes at p are a colon or an escape, which only a local name may hold. */
static int
local_extra_length(RdfScanner *scanner, const char *p)
{
    if (*p == '%')
        return is_hex_digit(p[1]) && is_hex_digit(p[2]) ? 3 : 0;
    if (*p == '\\' && p[1] != '\0' && strchr("_~.-!$&'()*+,;=/?#@%", p[1]) != NULL)
    {
        scanner->has_escapes = true;
        return 2;
    }
    return *p == ':';
}

/* Skips name characters, and dots that are followed by more of them. */
static inline const char *
skip_name(RdfScanner *scanner, const char *p, bool is_local)
{
    const char *end = p;

    for (;;)
    {
        int length;

        if (is_name_character(character_at(p, &length)) ||
            (is_local && (length = local_extra_length(scanner, p)) > 0))
            end = p += length;
        else if (*p == '.')
            p++;
        else
            break;
    }
    scanner->reach = p;
    return end;
}

/* Skips the name characters that keywords and variables may hold. */
static const char *
skip_word(const char *p)
{
    int length;

    while (*p != '-' && is_name_character(character_at(p, &length)))
        p += length;
    return p;
}

static const char *
scan_blank_label(RdfScanner *scanner, const char *start, RdfToken *token)
{
    if (start[1] != ':' || !starts_name(start + 2))
        return refuse(scanner, start, "a blank node is \"_:\" and a label");

    const char *end = skip_name(scanner, start + 2, false);
    token->kind = RDF_TOKEN_BLANK_LABEL;
    token->text = span(start + 2, end);
    return end;
}

static const char *
scan_variable(RdfScanner *scanner, const char *start, RdfToken *token)
{
    if (!starts_name(start + 1))
        return scan_punctuation(scanner, start, token);
    token->kind = RDF_TOKEN_VARIABLE;
    token->text = span(start + 1, skip_word(start + 1));
    return start + 1 + token->text.length;
}

static const char *
scan_name(RdfScanner *scanner, const char *start, RdfToken *token)
{
    bool may_be_prefix = scanner->no_prefix_before == NULL || start >= scanner->no_prefix_before;
    const char *colon = may_be_prefix ? skip_name(scanner, start, false) : start;

    if (*colon != ':')
    {
        if (may_be_prefix)
            scanner->no_prefix_before = scanner->reach[0] == ':' ? colon : scanner->reach;
        token->kind = RDF_TOKEN_WORD;
        token->text = span(start, skip_word(start));
        return start + token->text.length;
    }

    const char *end = colon + 1;
    if (starts_name(end) || local_extra_length(scanner, end) > 0)
        end = skip_name(scanner, end, true);
    token->kind = RDF_TOKEN_PREFIXED_NAME;
    token->prefix = span(start, colon);
    token->text = span(colon + 1, end);
    return end;
}

static const char *
scan_by_first_character(RdfScanner *scanner, const char *start, RdfToken *token)
{
    int length;

    switch (*start)
    {
        case '<':
            return scan_iri(scanner, start, token);
        case '"':
        case '\'':
            return scan_string(scanner, start, token);
        case '@':
            return scan_language(scanner, start, token);
        case '_':
            return scan_blank_label(scanner, start, token);
        case '?':
        case '$':
            return scan_variable(scanner, start, token);
        case '+':
        case '-':
        case '.':
        case '0' ... '9':
            return scan_number(scanner, start, token);
        default:
            if (*start == ':' || is_name_letter(character_at(start, &length)))
                return scan_name(scanner, start, token);
            return start == scanner->end ? start : scan_punctuation(scanner, start, token);
    }
}

void
scanner_token(RdfScanner *scanner, const char *start, RdfToken *token)
{
    *token = (RdfToken){.kind = RDF_TOKEN_END};
    scanner->reach = start;
    scanner->problem = NULL;
    scanner->has_escapes = false;

    const char *end = scan_by_first_character(scanner, start, token);
    if (end != NULL)
    {
        token->source = span(start, end);
        scanner->reach = Max(scanner->reach, end);
    }
}
