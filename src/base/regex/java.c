/* java.c: the classes and anchors of java.util.regex.Pattern. */
#include "graticule.h"

#include "base/regex/translate.h"

#define OTHER_LINE_ENDS "\r\xC2\x85\xE2\x80\xA8\xE2\x80\xA9" /* and U+0085, U+2028, U+2029 */
#define AT_LAST_LINE_END "(?:(?=(?:\\r\\n|[" OTHER_LINE_ENDS "]|(?<!\\r)\\n)?\\z))"

#define SPACE "\\t-\\r\\x{85}\\p{Z}"
#define ALPHABETIC "\\p{Alphabetic}"
#define CASED "\\p{Lowercase}\\p{Uppercase}\\p{Lt}"
#define GRAPHIC "\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}\\p{Cf}\\p{Co}"
#define IDENTIFIER_START "\\p{L}\\p{Nl}\\p{Sc}\\p{Pc}"
#define IGNORABLE "\\x00-\\x08\\x0E-\\x1B\\x7F-\\x9F\\p{Cf}"

typedef struct Property
{
    const char *name;
    const char *members;
    const char *unicode_members; /* under (?U) or after "Is", if they differ */
    const char *caseless_name;   /* the property that stands for this one under (?i) */
} Property;

static const Property properties[] = {
    {"Digit", "0-9", "\\p{Nd}"},
    {"Space", " \\t-\\r", SPACE},
    {"Word", "0-9A-Z_a-z", ALPHABETIC "\\p{M}\\p{Nd}\\p{Pc}\\x{200C}\\x{200D}"},
    {"Lower", "a-z", "\\p{Lowercase}", "Cased"},
    {"Upper", "A-Z", "\\p{Uppercase}", "Cased"},
    {"Cased", "A-Za-z", CASED},
    {"Alpha", "A-Za-z", ALPHABETIC},
    {"Alnum", "0-9A-Za-z", ALPHABETIC "\\p{Nd}"},
    {"Punct", "!-/\\x3A-@\\[-`{-~", "\\p{P}"},
    {"Graph", "!-~", GRAPHIC},
    {"Print", " -~", GRAPHIC "\\p{Z}"},
    {"Blank", " \\t", "\\t\\p{Zs}"},
    {"Cntrl", "\\x00-\\x1F\\x7F", "\\p{Cc}"},
    {"XDigit", "0-9A-Fa-f", "\\p{Nd}\\p{Hex_Digit}"},
    {"ASCII", "\\x00-\\x7F"},
    {"L1", "\\x00-\\xFF"},
    {"all", "\\p{Any}"},
    {"Lu", "\\p{Lu}", NULL, "LC"},
    {"Ll", "\\p{Ll}", NULL, "LC"},
    {"Lt", "\\p{Lt}", NULL, "LC"},
    {"LC", "\\p{L&}"},
    {"LD", "\\p{L}\\p{Nd}"},
    {"Alphabetic", ALPHABETIC},
    {"Assigned", "\\P{Cn}"},
    {"Control", "\\p{Cc}"},
    {"Hex_Digit", "\\p{Nd}\\p{Hex_Digit}"},
    {"HexDigit", "\\p{Nd}\\p{Hex_Digit}"},
    {"Ideographic", "\\p{Ideographic}"},
    {"Join_Control", "\\x{200C}\\x{200D}"},
    {"Letter", "\\p{L}"},
    {"Lowercase", "\\p{Lowercase}", NULL, "Cased"},
    {"Uppercase", "\\p{Uppercase}", NULL, "Cased"},
    {"Titlecase", "\\p{Lt}", NULL, "Cased"},
    {"Noncharacter_Code_Point", "\\p{Noncharacter_Code_Point}"},
    {"Punctuation", "\\p{P}"},
    {"White_Space", SPACE},
    {"WhiteSpace", SPACE},
    {"javaLowerCase", "\\p{Lowercase}", NULL, "javaCased"},
    {"javaUpperCase", "\\p{Uppercase}", NULL, "javaCased"},
    {"javaTitleCase", "\\p{Lt}", NULL, "javaCased"},
    {"javaCased", CASED},
    {"javaAlphabetic", ALPHABETIC},
    {"javaIdeographic", "\\p{Ideographic}"},
    {"javaDigit", "\\p{Nd}"},
    {"javaDefined", "\\P{Cn}"},
    {"javaLetter", "\\p{L}"},
    {"javaLetterOrDigit", "\\p{L}\\p{Nd}"},
    {"javaJavaIdentifierStart", IDENTIFIER_START},
    {"javaJavaIdentifierPart", IDENTIFIER_START "\\p{Nd}\\p{Mc}\\p{Mn}" IGNORABLE},
    {"javaIdentifierIgnorable", IGNORABLE},
    {"javaSpaceChar", "\\p{Z}"},
    {"javaWhitespace",
     "\\t-\\r\\x1C- \\x{1680}\\x{2000}-\\x{2006}\\x{2008}-\\x{200A}\\x{2028}\\x{2029}\\x{205F}"
     "\\x{3000}"},
    {"javaISOControl", "\\p{Cc}"},
    {"javaMirrored", "\\p{Bidi_Mirrored}"},
};

static int
flag_named(char letter)
{
    static const int flags[256] = {
        ['i'] = REGEX_IGNORE_CASE,
        ['m'] = REGEX_MULTILINE,
        ['s'] = REGEX_DOT_ALL,
        ['x'] = REGEX_COMMENTS,
        ['d'] = REGEX_UNIX_LINES,
        ['u'] = REGEX_UNICODE_CASE,
        ['U'] = REGEX_UNICODE_CLASSES | REGEX_UNICODE_CASE,
    };

    return flags[(uint8) letter];
}

/* NULL if the table lacks the name. */
static const char *
find_members(const char *name, int flags)
{
    for (const Property *row = properties; row < properties + lengthof(properties); row++)
    {
        if (pg_strcasecmp(row->name, name) != 0)
            continue;
        if ((flags & REGEX_IGNORE_CASE) && row->caseless_name != NULL)
            return find_members(row->caseless_name, flags);
        return (flags & REGEX_UNICODE_CLASSES) && row->unicode_members ? row->unicode_members
                                                                       : row->members;
    }
    return NULL;
}

static bool
strip_prefix(const char **name, const char *prefix)
{
    bool is_there = pg_strncasecmp(*name, prefix, strlen(prefix)) == 0;

    *name += is_there ? strlen(prefix) : 0;
    return is_there;
}

static NamedSet
read_property(Translation *translation)
{
    const char *name = read_property_name(translation);
    NamedSet set;

    if (strip_prefix(&name, "script=") || strip_prefix(&name, "sc="))
        return property_set(translation, psprintf("sc:%s", name));
    if ((strip_prefix(&name, "block=") || strip_prefix(&name, "blk=")) && block_set(name, &set))
        return set;
    if (strncmp(name, "In", 2) == 0 && block_set(name + 2, &set))
        return set;

    bool is_unicode = strip_prefix(&name, "Is") || strip_prefix(&name, "general_category=") ||
                      strip_prefix(&name, "gc=");

    set = (NamedSet){
        find_members(name, translation->flags | (is_unicode ? REGEX_UNICODE_CLASSES : 0))};
    if (set.members != NULL)
        return set;

    /* A bare script's name also takes in, for PCRE2, what the script shares with others. */
    return property_set(translation,
                        is_unicode && strlen(name) > 2 ? psprintf("sc:%s", name) : name);
}

static bool
read_set(Translation *translation, NamedSet *set)
{
    uint8 letter = translation->next < translation->end ? *translation->next : 0;
    char lower = (char) pg_ascii_tolower(letter);

    if (letter == 0 || strchr("dswhvp", lower) == NULL)
        return false;
    translation->next++;
    if (lower == 'p')
        *set = read_property(translation);
    else if (lower == 'h' || lower == 'v')
        set->members = lower == 'h' ? "\\h" : "\\v";
    else
        set->members = find_members(lower == 'd'   ? "Digit"
                                    : lower == 's' ? "Space"
                                                   : "Word",
                                    translation->flags);
    set->is_negated = letter != (uint8) lower;
    return true;
}

static const char *read_class(Translation *translation);

/* Takes members up to a "&&" or the end of the class. False if there are none. */
static bool
read_union(Translation *translation, CharacterClass *class, bool starts_class)
{
    for (bool is_empty = true;; is_empty = false)
    {
        skip_comments(translation);
        if (translation->problem != NULL || comes_next(translation, "&&") ||
            (comes_next(translation, "]") && !(starts_class && is_empty)))
            return !is_empty;
        if (take(translation, "["))
            class_add_matcher(class, read_class(translation));
        else if (take(translation, "\\Q"))
            while (translation->next < translation->end && !take(translation, "\\E"))
            {
                int32 character = read_character(translation);

                class_add_range(translation, class, character, character);
            }
        else
            class_read_member(translation, class);
    }
}

/* A negation applies last, to the whole of an intersection such as [^a-z&&[def]]. */
static const char *
read_class(Translation *translation)
{
    CharacterClass class = class_create();
    bool is_negated = take(translation, "^");

    check_stack_depth();

    bool has_members = read_union(translation, &class, true);
    StringInfo conditions = makeStringInfo();

    while (take(translation, "&&") && translation->problem == NULL)
    {
        CharacterClass other = class_create();

        if (!read_union(translation, &other, false))
            continue;
        if (has_members)
            appendStringInfo(conditions, "(?=%s)", class_matcher(&class, false));
        class = other;
        has_members = true;
    }
    take(translation, "]");
    if (conditions->len > 0)
    {
        appendStringInfoString(conditions, class_matcher(&class, false));
        class = class_create();
        class_add_matcher(&class, conditions->data);
    }
    return class_matcher(&class, is_negated);
}

/* CRLF is one line end, and no line starts at the end of the text. */
static const char *
spell(char symbol, int flags)
{
    bool is_unix = flags & REGEX_UNIX_LINES;

    if (symbol == '.' && (flags & REGEX_DOT_ALL))
        return ANY_CHARACTER;
    if (symbol == '.')
        return is_unix ? "[^\\n]" : "[^\\n" OTHER_LINE_ENDS "]";
    if (symbol == '^' && !(flags & REGEX_MULTILINE))
        return "(?:\\A)";
    if (symbol == '^')
        return is_unix ? "(?m:^(?!\\z))" : "(?:(?<![^\\n" OTHER_LINE_ENDS "])(?!\\z|(?<=\\r)\\n))";
    if (symbol == '$' && (flags & REGEX_MULTILINE))
        return is_unix ? "(?m:$)" : "(?:(?=[" OTHER_LINE_ENDS "]|(?<!\\r)\\n|\\z))";
    return is_unix ? "(?:\\Z)" : AT_LAST_LINE_END;
}

const RegexDialect regex_java = {0, flag_named, read_set, read_class, spell, false};
