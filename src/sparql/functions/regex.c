/* regex.c: REGEX and REPLACE, which rewrite XPath's patterns for PCRE2. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/regex.h"
#include "base/text.h"
#include "sparql/functions/call.h"

/* XPath's "x" flag, which we apply ourselves: PCRE2's own would also make "#" a comment. */
#define IGNORE_SPACE 0x1000

/* What \i and \c stand for inside brackets: the characters of XML names. */
#define NAME_START ":_\\p{L}\\p{Nl}"
#define NAME_CHARACTER NAME_START "\\p{Nd}\\p{M}.\\-\\x{B7}"

/* PCRE2 knows Unicode's scripts and not its blocks, which XPath names as \p{IsGreek}. */
static const struct
{
    const char *name;
    int first;
    int last;
} blocks[] = {
    {"BasicLatin", 0, 0x7F},
    {"Latin-1Supplement", 0x80, 0xFF},
    {"LatinExtended-A", 0x100, 0x17F},
    {"LatinExtended-B", 0x180, 0x24F},
    {"IPAExtensions", 0x250, 0x2AF},
    {"CombiningDiacriticalMarks", 0x300, 0x36F},
    {"Greek", 0x370, 0x3FF},
    {"GreekandCoptic", 0x370, 0x3FF},
    {"Cyrillic", 0x400, 0x4FF},
    {"Armenian", 0x530, 0x58F},
    {"Hebrew", 0x590, 0x5FF},
    {"Arabic", 0x600, 0x6FF},
    {"Devanagari", 0x900, 0x97F},
    {"Bengali", 0x980, 0x9FF},
    {"Tamil", 0xB80, 0xBFF},
    {"Thai", 0xE00, 0xE7F},
    {"Georgian", 0x10A0, 0x10FF},
    {"LatinExtendedAdditional", 0x1E00, 0x1EFF},
    {"GreekExtended", 0x1F00, 0x1FFF},
    {"GeneralPunctuation", 0x2000, 0x206F},
    {"CurrencySymbols", 0x20A0, 0x20CF},
    {"Hiragana", 0x3040, 0x309F},
    {"Katakana", 0x30A0, 0x30FF},
    {"CJKUnifiedIdeographs", 0x4E00, 0x9FFF},
    {"HangulSyllables", 0xAC00, 0xD7AF},
};

/* The first pattern that a call met, which is the only one if it is a constant or a parameter. */
typedef struct KeptRegex
{
    TermId pattern;
    TermId flags;
    Regex *regex;
} KeptRegex;

typedef struct Translation
{
    RdfText rest;
    int flags;
    StringInfoData out;
} Translation;

static bool
take(Translation *translation, const char *expected)
{
    if (!rdf_text_starts_with(translation->rest, rdf_text(expected)))
        return false;
    translation->rest = rdf_text_after(translation->rest, (int) strlen(expected));
    return true;
}

static void
emit(Translation *translation, const char *text)
{
    text_append(&translation->out, text, strlen(text));
}

/* Copies one byte, or a backslash and the byte after it. */
static void
copy_next(Translation *translation)
{
    int length = Min(translation->rest.data[0] == '\\' ? 2 : 1, translation->rest.length);

    text_append(&translation->out, translation->rest.data, length);
    translation->rest = rdf_text_after(translation->rest, length);
}

static const char *
take_block(Translation *translation, bool negated)
{
    for (size_t i = 0; i < lengthof(blocks); i++)
    {
        int first = blocks[i].first;
        int last = blocks[i].last;

        if (!take(translation, psprintf("%s}", blocks[i].name)))
            continue;
        if (!negated)
            return psprintf("\\x{%X}-\\x{%X}", first, last);
        return psprintf("%s\\x{%X}-\\x{10FFFF}",
                        first > 0 ? psprintf("\\0-\\x{%X}", first - 1) : "", last + 1);
    }
    fail(ERRCODE_FEATURE_NOT_SUPPORTED, "the Unicode block at \"%s\" in a pattern is not supported",
         rdf_text_excerpt(translation->rest));
}

/* If an escape that PCRE2 lacks comes next, takes it and gives what it means inside brackets. */
static const char *
take_class_escape(Translation *translation)
{
    if (take(translation, "\\i"))
        return NAME_START;
    if (take(translation, "\\c"))
        return NAME_CHARACTER;
    if (take(translation, "\\p{Is"))
        return take_block(translation, false);
    return take(translation, "\\P{Is") ? take_block(translation, true) : NULL;
}

/* After a "[". A subtraction, as in [a-z-[aeiou]], becomes a look behind at what has matched. */
static void
translate_class(Translation *translation)
{
    check_stack_depth();
    emit(translation, "(?:[");

    /* PCRE2 would take [:a:], [.a.] and [=a=] for POSIX's classes. */
    if (translation->rest.length > 0 && translation->rest.data[0] != '\0' &&
        strchr(":.=", translation->rest.data[0]) != NULL)
        emit(translation, "\\");
    while (translation->rest.length > 0)
    {
        const char *members = take_class_escape(translation);

        query_tick();
        if (members != NULL)
            emit(translation, members);
        else if (take(translation, "\\I") || take(translation, "\\C"))
            fail(ERRCODE_FEATURE_NOT_SUPPORTED,
                 "\\I and \\C between brackets in a pattern are not supported");
        else if (take(translation, "-["))
        {
            emit(translation, "](?<!");
            translate_class(translation);
            emit(translation, take(translation, "]") ? "))" : ")");
            return;
        }
        else if (take(translation, "]"))
        {
            emit(translation, "])");
            return;
        }
        else
            copy_next(translation);
    }
}

static void
translate_next(Translation *translation)
{
    const char *members = take_class_escape(translation);

    if (members != NULL)
        emit(translation, psprintf("[%s]", members));
    else if (take(translation, "\\I"))
        emit(translation, "[^" NAME_START "]");
    else if (take(translation, "\\C"))
        emit(translation, "[^" NAME_CHARACTER "]");
    else if (take(translation, "["))
        translate_class(translation);
    else if (!(translation->flags & REGEX_DOT_ALL) && take(translation, "."))
        emit(translation, "[^\\n\\r]");
    else if (!(translation->flags & IGNORE_SPACE) ||
             !(take(translation, " ") || take(translation, "\t") || take(translation, "\n") ||
               take(translation, "\r")))
        copy_next(translation);
}

/* -1 for an unknown letter. */
static int
parse_flags(RdfText letters)
{
    static const int meanings[256] = {
        ['i'] = REGEX_IGNORE_CASE, ['m'] = REGEX_MULTILINE, ['s'] = REGEX_DOT_ALL,
        ['q'] = REGEX_LITERAL,     ['x'] = IGNORE_SPACE,
    };
    int flags = 0;

    for (int i = 0; i < letters.length; i++)
    {
        if (meanings[(uint8) letters.data[i]] == 0)
            return -1;
        flags |= meanings[(uint8) letters.data[i]];
    }
    return flags;
}

/* NULL if the pattern or the flags are malformed. */
static Regex *
compile(RdfText pattern, RdfText letters)
{
    Translation translation = {.rest = pattern, .flags = parse_flags(letters)};
    char *problem;

    if (translation.flags < 0)
        return NULL;
    if (translation.flags & REGEX_LITERAL)
        return regex_compile(pattern.data, pattern.length,
                             translation.flags & (REGEX_LITERAL | REGEX_IGNORE_CASE), &problem);
    initStringInfo(&translation.out);
    while (translation.rest.length > 0)
    {
        query_tick();
        translate_next(&translation);
    }
    return regex_compile(translation.out.data, translation.out.len,
                         (translation.flags & ~IGNORE_SPACE) | REGEX_DOLLAR_END_ONLY |
                             REGEX_UNICODE_CLASSES,
                         &problem);
}

/* Checks the arguments' types. The pattern is the second, and the flags may be at flags_index. */
static Regex *
call_regex(const Call *call, int flags_index)
{
    for (int i = 1; i < call->count; i++)
        if (call->arguments[i].type != OPERAND_STRING)
            return NULL;
    if (!operand_is_text(&call->arguments[0]))
        return NULL;

    RdfText pattern = call->arguments[1].term.text;
    RdfText flags =
        flags_index < call->count ? call->arguments[flags_index].term.text : RDF_TEXT("");
    TermId pattern_id = call->arguments[1].id;
    TermId flags_id = flags_index < call->count ? call->arguments[flags_index].id : TERM_MAX;
    KeptRegex *kept = *call_state(call);

    if (kept == NULL && pattern_id != TERM_NONE && flags_id != TERM_NONE)
    {
        MemoryContext caller = MemoryContextSwitchTo(call->evaluator->memory);

        kept = *call_state(call) = palloc(sizeof(KeptRegex));
        *kept = (KeptRegex){pattern_id, flags_id, compile(pattern, flags)};
        MemoryContextSwitchTo(caller);
    }
    if (kept != NULL && kept->pattern == pattern_id && kept->flags == flags_id)
        return kept->regex;
    return compile(pattern, flags);
}

static bool
compute_regex(const Call *call, Operand *result)
{
    Regex *regex = call_regex(call, 2);
    const RdfText *text = &call->arguments[0].term.text;

    return regex != NULL &&
           operand_set_boolean(result, regex_matches(regex, text->data, text->length));
}

static bool
compute_replace(const Call *call, Operand *result)
{
    Regex *regex = call_regex(call, 3);
    const RdfText *text = &call->arguments[0].term.text;
    const RdfText *replacement = &call->arguments[2].term.text;
    StringInfoData out;

    initStringInfo(&out);
    return regex != NULL &&
           regex_replace(regex, text->data, text->length, replacement->data, replacement->length,
                         &out) &&
           call_return_text(call, (RdfText){out.data, out.len}, result);
}

const SparqlFunction regex_functions[] = {
    {"REGEX", 2, 3, compute_regex},
    {"REPLACE", 3, 4, compute_replace},
    {0},
};
