/* class.c: builds a PCRE2 pattern for one character from the members of a class. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/regex/translate.h"

#define FIRST_SURROGATE 0xD800
#define LAST_SURROGATE 0xDFFF

/* PCRE2 looks up each one while it compiles, which no cancel interrupts. */
#define FOLDED_LIMIT 20000000

CharacterClass
class_create(void)
{
    CharacterClass class;

    initStringInfo(&class.members);
    initStringInfo(&class.exact_members);
    initStringInfo(&class.matchers);
    return class;
}

/* No text holds a surrogate, and PCRE2 refuses one as the end of a range. */
static void
append_range(StringInfo out, int32 first, int32 last)
{
    if (first >= FIRST_SURROGATE && first <= LAST_SURROGATE)
        first = LAST_SURROGATE + 1;
    if (last >= FIRST_SURROGATE && last <= LAST_SURROGATE)
        last = FIRST_SURROGATE - 1;
    if (first <= last)
        appendStringInfo(out, "\\x{%X}", first);
    if (first < last)
        appendStringInfo(out, "-\\x{%X}", last);
}

void
class_add_range(Translation *translation, CharacterClass *class, int32 first, int32 last)
{
    int32 shift = 'a' - 'A';

    append_range(&class->members, first, last);
    if (ignores_unicode_case(translation) && (translation->folded += last - first) > FOLDED_LIMIT)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED,
             "a regular expression that ignores case may have %d characters in its ranges",
             FOLDED_LIMIT);
    if (!(translation->flags & REGEX_IGNORE_CASE) || ignores_unicode_case(translation))
        return;
    append_range(&class->members, Max(first, 'A') + shift, Min(last, 'Z') + shift);
    append_range(&class->members, Max(first, 'a') - shift, Min(last, 'z') - shift);
}

void
class_add_matcher(CharacterClass *class, const char *matcher)
{
    appendStringInfo(&class->matchers, "|%s", matcher);
}

void
class_add_set(Translation *translation, CharacterClass *class, NamedSet set)
{
    bool keeps_case = ignores_unicode_case(translation);

    if (!set.is_negated)
        appendStringInfoString(keeps_case ? &class->exact_members : &class->members, set.members);
    else if (set.members[0] == '\0')
        class_add_matcher(class, ANY_CHARACTER);
    else
        class_add_matcher(class, psprintf(keeps_case ? "(?-i:[^%s])" : "[^%s]", set.members));
}

/* A character, or else -1 and a set. */
static int32
read_atom(Translation *translation, NamedSet *set)
{
    if (translation->next == translation->end)
        refuse(translation, "missing terminating ] for character class");
    else if (!take(translation, "\\"))
        return read_character(translation);
    else if (!translation->dialect->read_set(translation, set))
    {
        int32 character = read_escaped_character(translation);

        if (character < 0)
            refuse(translation, "escape sequence is invalid in character class");
        return character;
    }
    return -1;
}

void
class_read_member(Translation *translation, CharacterClass *class)
{
    NamedSet set = {""};
    int32 first = read_atom(translation, &set);
    int32 last = first;

    query_tick();
    if (first < 0)
    {
        class_add_set(translation, class, set);
        return;
    }
    if (!comes_next(translation, "-]") && !comes_next(translation, "-[") && take(translation, "-"))
        last = read_atom(translation, &set);
    if (last < first)
        refuse(translation, "range out of order in character class");
    class_add_range(translation, class, first, last);
}

const char *
class_matcher(const CharacterClass *class, bool is_negated)
{
    StringInfoData choices;

    if (class->exact_members.len == 0 && class->matchers.len == 0)
    {
        if (class->members.len == 0)
            return is_negated ? ANY_CHARACTER : NO_CHARACTER;
        return psprintf(is_negated ? "[^%s]" : "[%s]", class->members.data);
    }
    initStringInfo(&choices);
    if (class->members.len > 0)
        appendStringInfo(&choices, "|[%s]", class->members.data);
    if (class->exact_members.len > 0)
        appendStringInfo(&choices, "|(?-i:[%s])", class->exact_members.data);
    appendStringInfoString(&choices, class->matchers.data);

    const char *matcher = choices.data + 1;

    if (is_negated)
        return psprintf("(?:(?!%s)" ANY_CHARACTER ")", matcher);

    /* A lone class repeats without a group's cost. Choices may overlap, so only the first counts.
     */
    return matcher[0] == '[' && strchr(matcher, '|') == NULL ? matcher
                                                             : psprintf("(?>%s)", matcher);
}
