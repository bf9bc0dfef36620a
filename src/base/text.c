/* text.c: Unicode text as UTF-8 bytes and a length. */
#include "graticule.h"

#include <utf8proc.h>

#include "base/memory_limit.h"
#include "base/text.h"

#define REPLACEMENT_CHARACTER 0xFFFD
#define CAPITAL_I_WITH_DOT 0x130
#define COMBINING_DOT_ABOVE 0x307
#define CAPITAL_SIGMA 0x3A3
#define FINAL_SIGMA 0x3C2

#define EXCERPT_CHARACTERS 100

#define EACH_BYTE(byte) (UINT64CONST(0x0101010101010101) * (byte))

/* The size of the character at position, or a negative number if it is malformed. */
static inline int
decode(const char *text, Size length, Size position, int32 *character)
{
    *character = (uint8) text[position];
    if (!IS_HIGHBIT_SET(*character))
        return 1;
    return utf8proc_iterate((const uint8 *) text + position, length - position, character);
}

bool
utf8_is_valid(const char *text, Size length)
{
    Size position = 0;

    /* Most text is ASCII throughout. */
    for (uint64 word; position + sizeof word <= length; position += sizeof word)
    {
        memcpy(&word, text + position, sizeof word);
        if (word & EACH_BYTE(0x80))
            break;
    }
    while (position < length)
    {
        int32 character;
        int size = decode(text, length, position, &character);

        if (size > 1)
            CHECK_FOR_INTERRUPTS();
        if (size < 0)
            return false;
        position += size;
    }
    return true;
}

int32
utf8_next(const char *text, Size length, Size *position)
{
    int32 character;
    int size = decode(text, length, *position, &character);

    CHECK_FOR_INTERRUPTS();
    *position += Max(size, 1);
    return size < 0 ? REPLACEMENT_CHARACTER : character;
}

void
utf8_append(StringInfo out, int32 character)
{
    uint8 bytes[4];

    if (character < 0x80 && out->len + 1 < out->maxlen)
        appendStringInfoCharMacro(out, (char) character);
    else
        text_append(out, (const char *) bytes, utf8proc_encode_char(character, bytes));
}

Size
utf8_count(const char *text, Size length)
{
    Size count = 0;

    for (Size position = 0; position < length; count++)
        utf8_next(text, length, &position);
    return count;
}

Size
utf8_skip(const char *text, Size length, int64 count)
{
    Size position = 0;

    for (; position < length && count > 0; count--)
        utf8_next(text, length, &position);
    return position;
}

bool
character_is_space(int32 character)
{
    if (character <= ' ')
        return (character >= '\t' && character <= '\r') || character >= 0x1C;

    utf8proc_category_t category = utf8proc_category(character);

    return category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP &&
           character != 0xA0 && character != 0x2007 && character != 0x202F;
}

/*
 * utf8proc knows only the one-to-one capitals. The letters that grow, such as the sharp s and the
 * ligatures, are the small ones that grow when folded, and their capitals are those of the parts.
 */
static void
append_upper(StringInfo out, int32 character)
{
    int32 parts[4];
    int count = 0;
    int boundary = 0;

    if (utf8proc_category(character) != UTF8PROC_CATEGORY_LU)
        count = utf8proc_decompose_char(character, parts, lengthof(parts), UTF8PROC_CASEFOLD,
                                        &boundary);
    if (count < 2 || count > lengthof(parts))
    {
        parts[0] = character;
        count = 1;
    }
    for (int i = 0; i < count; i++)
        utf8_append(out, utf8proc_toupper(parts[i]));
}

/* Appends the ASCII at a position, with the letters from first on in their other case. */
static inline Size
append_ascii_run(StringInfo out, const char *text, Size length, Size position, char first)
{
    Size end = position;

    CHECK_FOR_INTERRUPTS();
    while (end < length && !IS_HIGHBIT_SET(text[end]))
        end++;
    text_append(out, text + position, end - position);
    for (char *last = out->data + out->len, *byte = last - (end - position); byte < last; byte++)
        if (*byte >= first && *byte <= first + ('z' - 'a'))
            *byte ^= 'a' ^ 'A';
    return end;
}

void
utf8_upper(StringInfo out, const char *text, Size length)
{
    for (Size position = 0;
         (position = append_ascii_run(out, text, length, position, 'a')) < length;)
        append_upper(out, utf8_next(text, length, &position));
}

static bool
has_case(int32 character)
{
    utf8proc_category_t category = utf8proc_category(character);

    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LT;
}

/* A sigma that follows a letter and ends its word has a form of its own. */
static bool
ends_word(int32 previous, const char *text, Size length, Size next)
{
    return has_case(previous) && (next == length || !has_case(utf8_next(text, length, &next)));
}

void
utf8_lower(StringInfo out, const char *text, Size length)
{
    int32 previous = 0;

    for (Size position = 0;
         (position = append_ascii_run(out, text, length, position, 'A')) < length;)
    {
        if (position > 0 && !IS_HIGHBIT_SET(text[position - 1]))
            previous = (uint8) text[position - 1];

        int32 character = utf8_next(text, length, &position);

        if (character == CAPITAL_SIGMA && ends_word(previous, text, length, position))
            utf8_append(out, FINAL_SIGMA);
        else
            utf8_append(out, utf8proc_tolower(character));
        if (character == CAPITAL_I_WITH_DOT)
            utf8_append(out, COMBINING_DOT_ABOVE);
        previous = character;
    }
}

bool
utf8_equal_ignoring_case(const char *left, Size left_length, const char *right, Size right_length)
{
    Size i = 0;
    Size j = 0;

    while (i < left_length && j < right_length)
    {
        int32 a = utf8_next(left, left_length, &i);
        int32 b = utf8_next(right, right_length, &j);

        if (a != b && utf8proc_tolower(a) != utf8proc_tolower(b))
            return false;
    }
    return i == left_length && j == right_length;
}

const char *
utf8_find(const char *text, Size length, const char *part, Size part_length)
{
    return part_length == 0 ? text : memmem(text, length, part, part_length);
}

void
text_append(StringInfo out, const char *text, Size length)
{
    Size needed = out->len + length + 1;

    if (unlikely(needed > (Size) out->maxlen))
    {
        memory_limit_reserve(needed);
        enlargeStringInfo(out, (int) length);
    }
    if (length > 0)
        memcpy(out->data + out->len, text, length);
    out->len += (int) length;
    out->data[out->len] = '\0';
}

static void
append_json_escape(StringInfo out, char byte)
{
    static const char special[] = "\"\\\n\r\t\b\f";
    const char *found = byte == '\0' ? NULL : strchr(special, byte);

    if (found != NULL)
        appendStringInfo(out, "\\%c", "\"\\nrtbf"[found - special]);
    else
        appendStringInfo(out, "\\u%04x", byte);
}

/* Whether any byte of the word is less than limit, which is at most 128. */
static inline bool
has_byte_below(uint64 word, uint8 limit)
{
    return ((word - EACH_BYTE(limit)) & ~word & EACH_BYTE(0x80)) != 0;
}

/* How many bytes at the start need no escape in JSON. */
static inline Size
plain_json_length(const char *text, Size length)
{
    Size count = 0;

    for (uint64 word; count + sizeof word <= length; count += sizeof word)
    {
        memcpy(&word, text + count, sizeof word);
        if (has_byte_below(word, ' ') || has_byte_below(word ^ EACH_BYTE('"'), 1) ||
            has_byte_below(word ^ EACH_BYTE('\\'), 1))
            break;
    }
    while (count < length && (uint8) text[count] >= ' ' && text[count] != '"' &&
           text[count] != '\\')
        count++;
    return count;
}

void
text_append_json(StringInfo out, const char *text, Size length)
{
    appendStringInfoCharMacro(out, '"');
    for (;;)
    {
        Size plain = plain_json_length(text, length);

        text_append(out, text, plain);
        if (plain == length)
            break;
        CHECK_FOR_INTERRUPTS();
        append_json_escape(out, text[plain]);
        text += plain + 1;
        length -= plain + 1;
    }
    appendStringInfoCharMacro(out, '"');
}

char *
text_excerpt(const char *text, Size length)
{
    StringInfoData out;
    Size position = 0;

    initStringInfo(&out);
    for (int count = 0; position < length && count < EXCERPT_CHARACTERS; count++)
    {
        int32 character = utf8_next(text, length, &position);

        utf8_append(&out, character == 0 ? REPLACEMENT_CHARACTER : character);
    }
    if (position < length)
        appendStringInfoString(&out, "...");
    return out.data;
}
