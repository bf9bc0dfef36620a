/*
 * translate.h: rewrites a pattern of some dialect as a PCRE2 pattern that means the same.
 *
 * The dialects share groups, quantifiers and escaped characters, and differ in their classes and
 * anchors. The result spells those out, so it depends on no default of PCRE2's.
 * Syntax of PCRE2's that a dialect lacks passes through.
 */
#ifndef REGEX_TRANSLATE_H
#define REGEX_TRANSLATE_H

#include "base/regex.h"

/* Flags that only a pattern itself can set, as in (?x). */
#define REGEX_COMMENTS 0x100
#define REGEX_UNIX_LINES 0x200
#define REGEX_UNICODE_CASE 0x400
#define REGEX_UNICODE_CLASSES 0x800

#define ANY_CHARACTER "(?s:.)"
#define NO_CHARACTER "(?:(?!))"

typedef struct Translation
{
    const RegexDialect *dialect;
    const char *next, *end;
    int flags;
    int group_count; /* that capture, so far */
    int64 folded;    /* characters in ranges whose other case PCRE2 must look up */
    const char *problem;
    StringInfoData out;
} Translation;

/* Characters with a name, such as \w. Ignoring case does not add to them. */
typedef struct NamedSet
{
    const char *members; /* as they stand between brackets; may be "" */
    bool is_negated;
} NamedSet;

/* The union of what stands between one pair of brackets. */
typedef struct CharacterClass
{
    StringInfoData members;
    StringInfoData exact_members; /* that must keep their case while the others ignore it */
    StringInfoData matchers;      /* patterns for one character, each after a "|" */
} CharacterClass;

struct RegexDialect
{
    int flags; /* that always hold */

    /* What a letter stands for in (?i); 0 if nothing. */
    int (*flag_named)(char letter);

    /* If the escape after a backslash names a set, takes it. */
    bool (*read_set)(Translation *translation, NamedSet *set);

    /* After a "[": takes the class, and gives a pattern for one of its characters. */
    const char *(*read_class)(Translation *translation);

    /* The pattern for ".", "^", "$", or the "Z" of \Z. */
    const char *(*spell)(char symbol, int flags);

    bool unset_group_is_empty; /* to a back reference, which otherwise fails */
};

/* Stops at a problem, or once the output has reached stop_at bytes. */
extern Translation translate_pattern(const RegexDialect *dialect, const char *pattern, Size length,
                                     int flags, Size stop_at);

/* The rest is for dialects. */

static inline bool
comes_next(const Translation *translation, const char *text)
{
    return (Size) (translation->end - translation->next) >= strlen(text) &&
           memcmp(translation->next, text, strlen(text)) == 0;
}

static inline bool
take(Translation *translation, const char *text)
{
    if (!comes_next(translation, text))
        return false;
    translation->next += strlen(text);
    return true;
}

/* The first problem is kept. */
static inline void
refuse(Translation *translation, const char *problem)
{
    if (translation->problem == NULL)
        translation->problem = problem;
}

/* Takes text up to a closing character, and that too. */
extern char *take_until(Translation *translation, char closing);

/* Takes white space and comments, under REGEX_COMMENTS. */
extern void skip_comments(Translation *translation);

/* If the escape after a backslash stands for one character, takes it; otherwise -1. */
extern int32 read_escaped_character(Translation *translation);

/* Takes one character as it is. */
extern int32 read_character(Translation *translation);

/* Takes the name after \p, in braces or of one letter. */
extern char *read_property_name(Translation *translation);

/* A general category, script or property under PCRE2's name for it. */
extern NamedSet property_set(Translation *translation, const char *name);

/* Case, spaces, hyphens and underscores do not count. False if Unicode has no such block. */
extern bool block_set(const char *name, NamedSet *set);

/* Whether PCRE2 is to ignore case here. Without REGEX_UNICODE_CASE, classes spell out both. */
static inline bool
ignores_unicode_case(const Translation *translation)
{
    return (translation->flags & REGEX_IGNORE_CASE) && (translation->flags & REGEX_UNICODE_CASE);
}

extern CharacterClass class_create(void);
extern void class_add_range(Translation *translation, CharacterClass *class, int32 first,
                            int32 last);
extern void class_add_set(Translation *translation, CharacterClass *class, NamedSet set);
extern void class_add_matcher(CharacterClass *class, const char *matcher);

/* Takes a character, a range or a named set, or notes that the class is not closed. */
extern void class_read_member(Translation *translation, CharacterClass *class);

/* A pattern for one character, which a quantifier may follow. */
extern const char *class_matcher(const CharacterClass *class, bool is_negated);

#endif
