/*
 * regex.c: regular expressions on PCRE2.
 *
 * PCRE2 cannot be interrupted, and its match limit starts afresh at every position of the text.
 * So a pattern has two forms. The quick one runs on short texts, under a limit that bounds its
 * time. Everything else runs the watched one, which calls back before each item of the pattern.
 */
#include "graticule.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "common/hashfn.h"
#include "utils/memutils.h"

#include "base/regex.h"
#include "base/text.h"

#define CACHE_SIZE 32
#define PATTERN_LIMIT (32 * 1024)
#define QUICK_TEXT_LIMIT 2048
#define QUICK_WORK 200000000
#define STEP_BUDGET 100000000
#define STEPS_PER_BYTE 100
#define JIT_STACK_LIMIT (16 * 1024 * 1024)
#define HEAP_LIMIT_KILOBYTES (64 * 1024)

typedef struct CompiledRegex
{
    char *text;
    Size length;
    int flags;
    uint32 hash;
} CompiledRegex;

typedef struct Compiled
{
    CompiledRegex pattern;
    uint64 serial; /* 0 while the entry is empty */
    uint64 last_use;
    pcre2_code *quick;
    pcre2_code *watched; /* made when first needed */
    pcre2_match_data *match;
} Compiled;

struct Regex
{
    CompiledRegex pattern;
    Compiled *compiled; /* good while its serial is this one */
    uint64 serial;
};

/* All that PCRE2 allocates hangs from these, so an error leaks nothing. */
static Compiled cache[CACHE_SIZE];
static uint64 cache_clock;
static pcre2_match_context *match_context;
static pcre2_compile_context *compile_context;
static int64 steps_left;

static void *
require_allocated(void *pointer)
{
    if (pointer == NULL)
        fail(ERRCODE_OUT_OF_MEMORY, "out of memory for a regular expression");
    return pointer;
}

static int
watch(pcre2_callout_block *block, void *argument)
{
    if ((QueryCancelPending || ProcDiePending) && INTERRUPTS_CAN_BE_PROCESSED())
        return PCRE2_ERROR_CALLOUT;
    return --steps_left < 0 ? PCRE2_ERROR_MATCHLIMIT : 0;
}

static void
create_contexts(void)
{
    if (compile_context == NULL)
    {
        compile_context = require_allocated(pcre2_compile_context_create(NULL));
        pcre2_set_newline(compile_context, PCRE2_NEWLINE_ANYCRLF);
    }
    if (match_context == NULL)
    {
        match_context = require_allocated(pcre2_match_context_create(NULL));
        pcre2_set_callout(match_context, watch, NULL);
        pcre2_set_heap_limit(match_context, HEAP_LIMIT_KILOBYTES);
        pcre2_jit_stack_assign(match_context, NULL,
                               pcre2_jit_stack_create(32 * 1024, JIT_STACK_LIMIT, NULL));
    }
}

static uint32
compile_options(int flags)
{
    uint32 options = PCRE2_UTF | (flags & REGEX_IGNORE_CASE ? PCRE2_CASELESS : 0);

    if (flags & REGEX_LITERAL)
        return options | PCRE2_LITERAL;
    return options | PCRE2_NEVER_BACKSLASH_C | (flags & REGEX_MULTILINE ? PCRE2_MULTILINE : 0) |
           (flags & REGEX_DOT_ALL ? PCRE2_DOTALL : 0) |
           (flags & REGEX_DOLLAR_END_ONLY ? PCRE2_DOLLAR_ENDONLY : 0) |
           (flags & REGEX_UNICODE_CLASSES ? PCRE2_UCP : 0);
}

static char *
error_text(int error)
{
    PCRE2_UCHAR message[256];

    pcre2_get_error_message(error, message, sizeof message);
    return pstrdup((const char *) message);
}

static pcre2_code *
compile(const CompiledRegex *pattern, uint32 more_options, char **problem)
{
    int error;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR) pattern->text, pattern->length,
                                     compile_options(pattern->flags) | more_options, &error,
                                     &offset, compile_context);

    if (code != NULL)
        pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    else
        *problem = psprintf("%s at character %zu", error_text(error),
                            utf8_count(pattern->text, Min(offset, pattern->length)) + 1);
    return code;
}

static void
empty_entry(Compiled *entry)
{
    pcre2_code_free(entry->quick);
    pcre2_code_free(entry->watched);
    pcre2_match_data_free(entry->match);
    if (entry->pattern.text != NULL)
        pfree(entry->pattern.text);
    *entry = (Compiled){0};
}

static Compiled *
find_or_compile(const CompiledRegex *pattern, char **problem)
{
    Compiled *oldest = cache;

    for (Compiled *entry = cache; entry < cache + CACHE_SIZE; entry++)
    {
        if (entry->serial != 0 && entry->pattern.hash == pattern->hash &&
            entry->pattern.flags == pattern->flags && entry->pattern.length == pattern->length &&
            memcmp(entry->pattern.text, pattern->text, pattern->length) == 0)
            return entry;
        if (entry->last_use < oldest->last_use)
            oldest = entry;
    }

    create_contexts();
    empty_entry(oldest);
    oldest->quick = compile(pattern, 0, problem);
    if (oldest->quick == NULL)
        return NULL;
    oldest->match = require_allocated(pcre2_match_data_create_from_pattern(oldest->quick, NULL));

    char *text = MemoryContextAlloc(TopMemoryContext, pattern->length);

    oldest->pattern = *pattern;
    oldest->pattern.text = memcpy(text, pattern->text, pattern->length);
    oldest->serial = ++cache_clock;
    return oldest;
}

/* Brings the handle's code back if other patterns have pushed it out of the cache. */
static bool
refresh(Regex *regex, char **problem)
{
    if (regex->compiled == NULL || regex->compiled->serial != regex->serial)
    {
        regex->compiled = find_or_compile(&regex->pattern, problem);
        if (regex->compiled == NULL)
            return false;
        regex->serial = regex->compiled->serial;
    }
    regex->compiled->last_use = ++cache_clock;
    return true;
}

Regex *
regex_compile(const char *pattern, Size length, int flags, char **problem)
{
    if (length > PATTERN_LIMIT)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "regular expression is longer than %d bytes",
             PATTERN_LIMIT);

    Regex *regex = palloc(sizeof(Regex) + length);

    *regex = (Regex){{memcpy(regex + 1, pattern, length), length, flags,
                      hash_bytes((const unsigned char *) pattern, (int) length)}};
    return refresh(regex, problem) ? regex : NULL;
}

/* A search for one or more matches in a text, which share one budget. */
typedef struct RegexSearch
{
    Compiled *compiled;
    const char *text;
    Size length;
    bool watched;
} RegexSearch;

static RegexSearch
search_start(Regex *regex, const char *text, Size length)
{
    char *problem;

    if (!refresh(regex, &problem))
        fail(ERRCODE_OUT_OF_MEMORY, "cannot compile a regular expression again: %s", problem);
    if (!utf8_is_valid(text, length))
        fail(ERRCODE_CHARACTER_NOT_IN_REPERTOIRE, "cannot match text that is not UTF-8");
    steps_left = STEP_BUDGET + (int64) length * STEPS_PER_BYTE;
    return (RegexSearch){regex->compiled, length == 0 ? "" : text, length,
                         length > QUICK_TEXT_LIMIT};
}

static int
run_once(const RegexSearch *search, Size start)
{
    Compiled *compiled = search->compiled;
    char *problem;

    if (search->watched && compiled->watched == NULL)
    {
        compiled->watched = compile(&compiled->pattern, PCRE2_AUTO_CALLOUT, &problem);
        if (compiled->watched == NULL)
            fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "regular expression is too complex: %s", problem);
    }

    /* Each start may use the whole limit, and each step of it may scan the whole text. */
    uint32 span = (uint32) search->length + 8;

    pcre2_set_match_limit(match_context,
                          search->watched ? PG_INT32_MAX : QUICK_WORK / (span * span));

    const pcre2_code *code = search->watched ? compiled->watched : compiled->quick;
    PCRE2_SPTR text = (PCRE2_SPTR) search->text;
    int result =
        pcre2_jit_match(code, text, search->length, start, 0, compiled->match, match_context);

    /* Where there is no JIT code the interpreter gives the same answers. */
    if (result != PCRE2_ERROR_JIT_BADOPTION)
        return result;
    return pcre2_match(code, text, search->length, start, PCRE2_NO_UTF_CHECK, compiled->match,
                       match_context);
}

static bool
search_from(RegexSearch *search, Size start)
{
    int result;

    for (;;)
    {
        CHECK_FOR_INTERRUPTS();
        result = run_once(search, start);
        if (result == PCRE2_ERROR_MATCHLIMIT && !search->watched)
            search->watched = true;
        else if (result != PCRE2_ERROR_CALLOUT)
            break;
    }

    if (result < PCRE2_ERROR_NOMATCH)
        ereport(
            ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
            errmsg("regular expression \"%s\" needs too much backtracking",
                   text_excerpt(search->compiled->pattern.text, search->compiled->pattern.length)),
            errdetail("The limit is %d steps and %d for each byte of text: %s.", STEP_BUDGET,
                      STEPS_PER_BYTE, error_text(result)));

    return result != PCRE2_ERROR_NOMATCH;
}

bool
regex_matches(Regex *regex, const char *text, Size length)
{
    RegexSearch search = search_start(regex, text, length);

    return search_from(&search, 0);
}

static bool
replacement_is_valid(const char *replacement, Size length)
{
    for (Size i = 0; i < length; i++)
    {
        char next = i + 1 < length ? replacement[i + 1] : '\0';

        if (replacement[i] == '$' && !isdigit((uint8) next))
            return false;
        if (replacement[i] == '\\' && next != '\\' && next != '$')
            return false;
        i += replacement[i] == '\\';
    }
    return true;
}

static void
append_replacement(StringInfo out, const RegexSearch *search, const char *replacement, Size length)
{
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(search->compiled->match);
    Size groups = pcre2_get_ovector_count(search->compiled->match);

    for (Size i = 0; i < length; i++)
    {
        CHECK_FOR_INTERRUPTS();
        if (replacement[i] != '$')
        {
            i += replacement[i] == '\\';
            text_append(out, replacement + i, 1);
            continue;
        }

        /* Further digits belong to the number only while there is such a group. */
        Size group = replacement[++i] - '0';

        while (i + 1 < length && isdigit((uint8) replacement[i + 1]) &&
               group * 10 + (replacement[i + 1] - '0') < groups)
            group = group * 10 + (replacement[++i] - '0');
        if (group < groups && bounds[2 * group] < bounds[2 * group + 1])
            text_append(out, search->text + bounds[2 * group],
                        bounds[2 * group + 1] - bounds[2 * group]);
    }
}

bool
regex_replace(Regex *regex, const char *text, Size length, const char *replacement,
              Size replacement_length, StringInfo out)
{
    bool literal = (regex->pattern.flags & REGEX_LITERAL) != 0;

    if (regex_matches(regex, "", 0) ||
        (!literal && !replacement_is_valid(replacement, replacement_length)))
        return false;

    RegexSearch search = search_start(regex, text, length);
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(search.compiled->match);
    Size done = 0;

    for (; done < length && search_from(&search, done); done = bounds[1])
    {
        /* Assertions such as \b can match nothing inside a text, though not an empty one. */
        if (bounds[0] < done || bounds[1] <= bounds[0])
            return false;
        text_append(out, text + done, bounds[0] - done);
        if (literal)
            text_append(out, replacement, replacement_length);
        else
            append_replacement(out, &search, replacement, replacement_length);
    }
    text_append(out, text + done, length - done);
    return true;
}
