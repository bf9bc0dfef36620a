/* translate.c: the syntax that the dialects share: groups, flags, escapes and back references. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/regex/translate.h"
#include "base/text.h"

#define LAST_CHARACTER 0x10FFFF

static void translate_branches(Translation *translation, Size stop_at, bool is_outermost);

static bool
is_letter(int32 character)
{
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

static bool
next_is_one_of(const Translation *translation, const char *characters)
{
    return translation->next < translation->end && *translation->next != '\0' &&
           strchr(characters, *translation->next) != NULL;
}

static void
emit(Translation *translation, const char *text)
{
    text_append(&translation->out, text, strlen(text));
}

int32
read_character(Translation *translation)
{
    Size taken = 0;
    int32 character = utf8_next(translation->next, translation->end - translation->next, &taken);

    translation->next += taken;
    return character;
}

char *
take_until(Translation *translation, char closing)
{
    const char *start = translation->next;
    const char *stop = memchr(start, closing, translation->end - start);

    if (stop == NULL)
        refuse(translation, psprintf("missing closing %c", closing));
    translation->next = stop != NULL ? stop + 1 : translation->end;
    return pnstrdup(start, stop != NULL ? stop - start : 0);
}

/* For names and the like, which mean the same to PCRE2. */
static void
copy_through(Translation *translation, char closing)
{
    emit(translation, psprintf("%s%c", take_until(translation, closing), closing));
}

void
skip_comments(Translation *translation)
{
    while ((translation->flags & REGEX_COMMENTS) && next_is_one_of(translation, " \t\n\v\f\r#"))
        if (*translation->next++ == '#')
            while (translation->next < translation->end && !next_is_one_of(translation, "\n\r"))
                translation->next++;
}

static int32
read_digits(Translation *translation, int base, int least, int most)
{
    const char *digits = base == 8 ? "01234567" : "0123456789abcdefABCDEF";
    int32 number = 0;
    int count = 0;

    for (; count < most && number <= LAST_CHARACTER && next_is_one_of(translation, digits); count++)
    {
        char digit = *translation->next++;

        number = number * base + (digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10);
    }
    if (count < least || number > LAST_CHARACTER)
        refuse(translation, "malformed character code");
    return number;
}

/* Java writes a character past U+FFFF as two. */
static int32
read_utf16(Translation *translation)
{
    int32 high = read_digits(translation, 16, 4, 4);
    const char *after = translation->next;

    if (high >> 10 == 0xD800 >> 10 && take(translation, "\\u"))
    {
        int32 low = read_digits(translation, 16, 4, 4);

        if (low >> 10 == 0xDC00 >> 10)
            return 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF);
    }
    translation->next = after;
    return high;
}

int32
read_escaped_character(Translation *translation)
{
    static const char letters[] = "tnrfae";

    if (translation->next == translation->end)
        return -1;
    if (next_is_one_of(translation, letters))
        return "\t\n\r\f\a\x1B"[strchr(letters, *translation->next++) - letters];
    if (take(translation, "0"))
        return read_digits(translation, 8, 0, next_is_one_of(translation, "0123") ? 3 : 2);
    if (take(translation, "u"))
        return read_utf16(translation);
    if (take(translation, "x{"))
    {
        int32 character = read_digits(translation, 16, 1, PG_INT32_MAX);

        return take(translation, "}") ? character : -1;
    }
    if (take(translation, "x"))
        return read_digits(translation, 16, 2, 2);
    if (translation->end - translation->next > 1 && take(translation, "c"))
        return read_character(translation) ^ 0x40;
    if (is_letter(*translation->next) || next_is_one_of(translation, "123456789"))
        return -1;
    return read_character(translation);
}

char *
read_property_name(Translation *translation)
{
    if (take(translation, "{"))
        return take_until(translation, '}');
    if (translation->next < translation->end && is_letter(*translation->next))
        return pnstrdup(translation->next++, 1);
    return pstrdup("");
}

NamedSet
property_set(Translation *translation, const char *name)
{
    for (const char *next = name; *next != '\0'; next++)
        if (!is_letter(*next) && strchr("_-&:=^ ", *next) == NULL)
            refuse(translation, "unknown property name");
    return (NamedSet){psprintf("\\p{%s}", name)};
}

static void
emit_character(Translation *translation, int32 character)
{
    bool needs_both_cases = (translation->flags & REGEX_IGNORE_CASE) && is_letter(character) &&
                            !ignores_unicode_case(translation);

    if (needs_both_cases)
        appendStringInfo(&translation->out, "[%c%c]", character, character ^ 0x20);
    else if (is_letter(character))
        appendStringInfoChar(&translation->out, (char) character);
    else if (character >> 11 == 0xD800 >> 11)
        emit(translation, NO_CHARACTER);
    else
        appendStringInfo(&translation->out, "\\x{%X}", character);
}

static void
emit_set(Translation *translation, NamedSet set)
{
    CharacterClass class = class_create();

    class_add_set(translation, &class, set);
    emit(translation, class_matcher(&class, false));
}

/* Digits belong to the number only while there is such a group. */
static void
translate_reference(Translation *translation)
{
    int group = *translation->next++ - '0';

    while (next_is_one_of(translation, "0123456789") &&
           group * 10 + (*translation->next - '0') <= translation->group_count)
        group = group * 10 + (*translation->next++ - '0');
    if (translation->dialect->unset_group_is_empty)
        appendStringInfo(&translation->out, "(?(%d)\\g{%d})", group, group);
    else
        appendStringInfo(&translation->out, "(?%si:\\g{%d})",
                         translation->flags & REGEX_IGNORE_CASE ? "" : "-", group);
}

/* An assertion such as \b, or a reference by name. */
static void
copy_escape(Translation *translation)
{
    bool has_argument = next_is_one_of(translation, "gk");

    appendStringInfo(&translation->out, "(?%si:\\%c",
                     translation->flags & REGEX_IGNORE_CASE ? "" : "-", *translation->next++);
    if (has_argument && next_is_one_of(translation, "<{"))
        copy_through(translation, *translation->next == '<' ? '>' : '}');
    emit(translation, ")");
}

static void
translate_escape(Translation *translation)
{
    NamedSet set;
    int32 character;

    if (translation->dialect->read_set(translation, &set))
        emit_set(translation, set);
    else if (next_is_one_of(translation, "123456789"))
        translate_reference(translation);
    else if (take(translation, "Z"))
        emit(translation, translation->dialect->spell('Z', translation->flags));
    else if (take(translation, "Q"))
        while (translation->next < translation->end && !take(translation, "\\E"))
            emit_character(translation, read_character(translation));
    else if (take(translation, "R"))
        emit(translation, "(?:\\r\\n|\\v)");
    else if (next_is_one_of(translation, "AbBGgKkNXz"))
        copy_escape(translation);
    else if ((character = read_escaped_character(translation)) >= 0)
        emit_character(translation, character);
    else
        refuse(translation, "unrecognized character follows \\");
}

/* After "(?": takes flags such as i-s, if a ")" or ":" follows them. */
static bool
read_flags(Translation *translation)
{
    Translation trial = *translation;
    bool turns_on = true;

    for (; trial.next < trial.end && !next_is_one_of(&trial, "):"); trial.next++)
    {
        int flag = trial.dialect->flag_named(*trial.next);

        if (*trial.next == '-' && turns_on)
            turns_on = false;
        else if (flag == 0)
            return false;
        trial.flags = turns_on ? trial.flags | flag : trial.flags & ~flag;
    }
    translation->next = trial.next;
    translation->flags = trial.flags;
    return true;
}

/* After "(": takes what comes before a group's content. False if it was an item by itself. */
static bool
open_group(Translation *translation)
{
    static const char *const kinds[] = {"?=", "?!", "?>", "?|", "?<=", "?<!"};
    const char *start = translation->next;

    emit(translation, "(");
    for (size_t i = 0; i < lengthof(kinds); i++)
        if (take(translation, kinds[i]))
        {
            emit(translation, kinds[i]);
            return true;
        }
    if (take(translation, "?<") || take(translation, "?P<"))
    {
        emit(translation, "?<");
        copy_through(translation, '>');
    }
    else if (take(translation, "?") && read_flags(translation))
    {
        emit(translation, ignores_unicode_case(translation) ? "?i" : "?-i");
        if (take(translation, ")"))
        {
            emit(translation, ")");
            return false;
        }
        take(translation, ":");
        emit(translation, ":");
        return true;
    }
    else if (translation->next > start || comes_next(translation, "*"))
    {
        /* PCRE2's verbs, comments, recursions and conditions. */
        translation->next = start;

        bool is_condition = comes_next(translation, "?(");

        copy_through(translation, ')');
        return is_condition;
    }
    translation->group_count++;
    return true;
}

static void
translate_group(Translation *translation, Size stop_at)
{
    int outer_flags = translation->flags;

    if (!open_group(translation))
        return;
    translate_branches(translation, stop_at, false);
    if (take(translation, ")"))
        emit(translation, ")");
    translation->flags = outer_flags;
}

static bool
may_refer_to_group(const Translation *translation)
{
    for (const char *next = translation->next; next + 1 < translation->end; next++)
        if ((next[0] == '\\' && strchr("123456789gk", next[1]) != NULL) ||
            (next[0] == '(' && next[1] == '?'))
            return true;
    return false;
}

/*
 * A branch that starts with .* and fails at the start of a line fails in the rest of it too. PCRE2
 * sees that only in a dot of its own, and would take quadratic time.
 */
static void
guard_leading_dot(Translation *translation)
{
    if (comes_next(translation, ".*") ||
        (comes_next(translation, "(.*)") && !comes_next(translation, "(.*){") &&
         translation->group_count == 0 && !may_refer_to_group(translation)))
        appendStringInfo(&translation->out, "(?:\\G|(?<!%s))",
                         translation->dialect->spell('.', translation->flags));
}

static void
translate_item(Translation *translation, Size stop_at)
{
    if (take(translation, "\\"))
        translate_escape(translation);
    else if (take(translation, "["))
        emit(translation, translation->dialect->read_class(translation));
    else if (take(translation, "("))
        translate_group(translation, stop_at);
    else if (next_is_one_of(translation, ".^$"))
        emit(translation, translation->dialect->spell(*translation->next++, translation->flags));
    else if (next_is_one_of(translation, "|*+?{},0123456789)"))
        appendStringInfoChar(&translation->out, *translation->next++);
    else
        emit_character(translation, read_character(translation));
}

static bool
has_more(Translation *translation, Size stop_at)
{
    query_tick();
    skip_comments(translation);
    return translation->next < translation->end && translation->problem == NULL &&
           (Size) translation->out.len < stop_at;
}

static void
translate_branches(Translation *translation, Size stop_at, bool is_outermost)
{
    bool starts_branch = true;

    check_stack_depth();
    while (has_more(translation, stop_at) && (is_outermost || !comes_next(translation, ")")))
    {
        int flags = translation->flags;
        bool ends_branch = comes_next(translation, "|");

        if (is_outermost && starts_branch)
            guard_leading_dot(translation);
        translate_item(translation, stop_at);
        starts_branch = ends_branch || (starts_branch && translation->flags != flags);
    }
}

static void
remove_white_space(Translation *translation)
{
    char *kept = palloc(translation->end - translation->next + 1);
    char *end = kept;
    int depth = 0;
    bool is_escaped = false;

    for (; translation->next < translation->end; translation->next++)
    {
        char next = *translation->next;

        if (depth == 0 && next_is_one_of(translation, " \t\n\r"))
            continue;
        if (!is_escaped)
            depth += (next == '[') - (next == ']' && depth > 0);
        is_escaped = !is_escaped && next == '\\';
        *end++ = next;
    }
    translation->next = kept;
    translation->end = end;
}

Translation
translate_pattern(const RegexDialect *dialect, const char *pattern, Size length, int flags,
                  Size stop_at)
{
    Translation translation = {dialect, pattern, pattern + length, flags | dialect->flags};

    initStringInfo(&translation.out);
    if (flags & REGEX_LITERAL)
    {
        while (has_more(&translation, stop_at))
            emit_character(&translation, read_character(&translation));
        return translation;
    }
    if (flags & REGEX_IGNORE_SPACE)
        remove_white_space(&translation);
    translate_branches(&translation, stop_at, true);
    return translation;
}
