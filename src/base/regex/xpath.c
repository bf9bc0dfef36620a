/* xpath.c: the classes and anchors of XPath 3.1, which takes its classes from XML Schema. */
#include "graticule.h"

#include "base/regex/translate.h"

/* NameStartChar and NameChar of XML 1.0. */
#define NAME_START                                                                                 \
    "A-Z_a-z:\\xC0-\\xD6\\xD8-\\xF6\\xF8-\\x{2FF}\\x{370}-\\x{37D}\\x{37F}-\\x{1FFF}"              \
    "\\x{200C}\\x{200D}\\x{2070}-\\x{218F}\\x{2C00}-\\x{2FEF}\\x{3001}-\\x{D7FF}"                  \
    "\\x{F900}-\\x{FDCF}\\x{FDF0}-\\x{FFFD}\\x{10000}-\\x{EFFFF}"
#define NAME_CHARACTER NAME_START "\\-.0-9\\xB7\\x{300}-\\x{36F}\\x{203F}\\x{2040}"

static const NamedSet escapes[128] = {
    ['s'] = {" \\t\\n\\r"},
    ['S'] = {" \\t\\n\\r", true},
    ['d'] = {"\\p{Nd}"},
    ['D'] = {"\\P{Nd}"},
    ['w'] = {"\\p{L}\\p{M}\\p{N}\\p{S}"},
    ['W'] = {"\\p{P}\\p{Z}\\p{C}"},
    ['i'] = {NAME_START},
    ['I'] = {NAME_START, true},
    ['c'] = {NAME_CHARACTER},
    ['C'] = {NAME_CHARACTER, true},
    ['h'] = {"\\h"},
    ['H'] = {"\\H"},
    ['v'] = {"\\v"},
    ['V'] = {"\\V"},
};

static int
flag_named(char letter)
{
    static const int flags[256] = {['i'] = REGEX_IGNORE_CASE,
                                   ['m'] = REGEX_MULTILINE,
                                   ['s'] = REGEX_DOT_ALL,
                                   ['x'] = REGEX_COMMENTS};

    return flags[(uint8) letter];
}

static NamedSet
read_property(Translation *translation)
{
    const char *name = read_property_name(translation);
    NamedSet set;

    if (strncmp(name, "Is", 2) == 0 && block_set(name + 2, &set))
        return set;
    return property_set(translation, name);
}

static bool
read_set(Translation *translation, NamedSet *set)
{
    uint8 letter = translation->next < translation->end ? *translation->next : 0;

    if (take(translation, "p") || take(translation, "P"))
    {
        *set = read_property(translation);
        set->is_negated = letter == 'P';
        return true;
    }
    if (letter >= lengthof(escapes) || escapes[letter].members == NULL)
        return false;
    *set = escapes[letter];
    translation->next++;
    return true;
}

/* A subtraction, as in [a-z-[aeiou]], comes last and applies after a negation. */
static const char *
read_class(Translation *translation)
{
    CharacterClass class = class_create();
    bool is_negated = take(translation, "^");

    check_stack_depth();
    if (comes_next(translation, "]"))
        refuse(translation, "a character class is empty");
    while (translation->problem == NULL && !take(translation, "]"))
    {
        if (take(translation, "-["))
        {
            const char *subtracted = read_class(translation);

            if (!take(translation, "]"))
                refuse(translation, "a subtraction must end its character class");
            return psprintf("(?:(?!%s)%s)", subtracted, class_matcher(&class, is_negated));
        }
        if (comes_next(translation, "[:"))
            refuse(translation, "POSIX classes are not supported");
        class_read_member(translation, &class);
    }
    return class_matcher(&class, is_negated);
}

/* Only a line feed ends a line, and none starts after a final one. */
static const char *
spell(char symbol, int flags)
{
    switch (symbol)
    {
        case '.':
            return flags & REGEX_DOT_ALL ? ANY_CHARACTER : "[^\\n\\r]";
        case '^':
            return flags & REGEX_MULTILINE ? "(?m:^)" : "(?:\\A)";
        case '$':
            return flags & REGEX_MULTILINE ? "(?:(?=\\n)|\\z(?<!\\n))" : "(?:\\z)";
        default:
            return "\\Z";
    }
}

const RegexDialect regex_xpath = {REGEX_UNICODE_CASE, flag_named, read_set,
                                  read_class,         spell,      true};
