/*
 * match.c: compiles, caches and runs regular expressions on PCRE2.
 *
 * PCRE2 cannot be interrupted, and its match limit starts afresh at every position of the text.
 * So a pattern has two forms. The quick one runs on short texts, under a limit that bounds its
 * time. Everything else runs the watched one, which calls back before each item of the pattern.
 *
 * This is PCRE2's library for UTF-32. The one for UTF-8, as systems build it, holds compiled code
 * to 64 kB, which the watched form of a few thousand characters passes.
 */
#include "graticule.h"

#define PCRE2_CODE_UNIT_WIDTH 32
#include <pcre2.h>

#include "common/hashfn.h"
#include "mb/pg_wchar.h"
#include "utils/memutils.h"

#include "base/interrupt.h"
#include "base/memory_limit.h"
#include "base/regex/translate.h"
#include "base/settings.h"
#include "base/text.h"

#define CACHE_SIZE 32
#define CACHE_BYTES ((Size) 32 * 1024 * 1024)
#define PATTERN_LIMIT (32 * 1024)
#define CODE_LIMIT ((Size) 8 * 1024 * 1024)
#define NESTING_LIMIT 500
#define QUICK_TEXT_LIMIT 2048
#define QUICK_WORK 200000000
#define STEP_BUDGET 100000000
#define STEPS_PER_BYTE 100
#define LEAST_STACK ((Size) 32 * 1024)
#define KEPT_STACK ((Size) 1024 * 1024)

typedef struct Pattern
{
    const RegexDialect *dialect;
    char *text;
    Size length;
    int flags;
    uint32 hash;
} Pattern;

typedef struct Compiled
{
    Pattern pattern;
    uint64 serial; /* 0 while the entry is empty */
    uint64 last_use;
    Size bytes;
    uint32 group_count; /* with the whole match */
    pcre2_code *quick;
    pcre2_code *watched; /* made when first needed */
} Compiled;

struct Regex
{
    Pattern pattern;
    Compiled *compiled; /* good while its serial is this one */
    uint64 serial;
};

/* All that PCRE2 allocates outside a memory context hangs from these, so an error leaks nothing. */
static Compiled cache[CACHE_SIZE];
static uint64 cache_clock;
static pcre2_general_context *in_memory_context;
static pcre2_match_context *match_context;
static pcre2_compile_context *compile_context;
static pcre2_jit_stack *kept_stack;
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
    if (interrupt_must_stop())
        return PCRE2_ERROR_CALLOUT;
    return --steps_left < 0 ? PCRE2_ERROR_MATCHLIMIT : 0;
}

/* Counted repeats multiply, so that a short pattern could compile to gigabytes. */
static void *
allocate_code(PCRE2_SIZE size, void *unused)
{
    return size <= CODE_LIMIT ? malloc(size) : NULL;
}

static void
free_code(void *pointer, void *unused)
{
    free(pointer);
}

static void *
allocate_in_context(PCRE2_SIZE size, void *unused)
{
    return palloc_extended(size, MCXT_ALLOC_HUGE | MCXT_ALLOC_NO_OOM);
}

static void
free_in_context(void *pointer, void *unused)
{
    if (pointer != NULL)
        pfree(pointer);
}

static void
create_contexts(void)
{
    if (compile_context == NULL)
    {
        pcre2_general_context *bounded =
            require_allocated(pcre2_general_context_create(allocate_code, free_code, NULL));

        compile_context = pcre2_compile_context_create(bounded);
        pcre2_general_context_free(bounded);
        pcre2_set_newline(require_allocated(compile_context), PCRE2_NEWLINE_LF);
        pcre2_set_parens_nest_limit(compile_context, NESTING_LIMIT);
    }
    if (in_memory_context == NULL)
    {
        MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);

        in_memory_context =
            pcre2_general_context_create(allocate_in_context, free_in_context, NULL);
        MemoryContextSwitchTo(caller);
        require_allocated(in_memory_context);
    }
    if (match_context == NULL)
    {
        match_context = require_allocated(pcre2_match_context_create(NULL));
        kept_stack = pcre2_jit_stack_create(LEAST_STACK, KEPT_STACK, NULL);
        pcre2_set_callout(match_context, watch, NULL);
        pcre2_jit_stack_assign(match_context, NULL, kept_stack);
    }
}

typedef struct Characters
{
    uint32 *codes;
    Size count;
    const char *ascii; /* the same text, if each character is one byte */
} Characters;

/* True if all were ASCII. A group of fixed size is one that the compiler makes vectors of. */
static inline bool
widen_bytes(uint32 *restrict codes, const uint8 *restrict bytes, Size length)
{
    uint64 all_bits = 0;
    Size done = 0;

    for (uint64 group[2]; done + sizeof(group) <= length; done += sizeof(group))
    {
        memcpy(group, bytes + done, sizeof(group));
        all_bits |= group[0] | group[1];
        for (Size i = 0; i < sizeof(group); i++)
            codes[done + i] = bytes[done + i];
    }
    for (; done < length; done++)
        all_bits |= codes[done] = bytes[done];
    return (all_bits & UINT64CONST(0x8080808080808080)) == 0;
}

static uint32 *
allocate_codes(Size length)
{
    return array_grow(NULL, &(int64){0}, (int64) length + 1, sizeof(uint32));
}

/* The codes need room for one to a byte. */
static inline Characters
decode(const char *text, Size length, uint32 *codes)
{
    Size count = 0;

    if (widen_bytes(codes, (const uint8 *) text, length))
        return (Characters){codes, length, text};
    if (!utf8_is_valid(text, length))
        fail(ERRCODE_CHARACTER_NOT_IN_REPERTOIRE, "cannot match text that is not UTF-8");
    for (Size position = 0; position < length;)
    {
        CHECK_FOR_INTERRUPTS();
        codes[count++] = IS_HIGHBIT_SET(text[position]) ? utf8_next(text, length, &position)
                                                        : (uint8) text[position++];
    }
    return (Characters){codes, count};
}

static char *
error_text(int error)
{
    PCRE2_UCHAR message[256] = {0};
    char *text = palloc0(lengthof(message));

    pcre2_get_error_message(error, message, lengthof(message));
    for (int i = 0; message[i] != 0; i++)
        text[i] = (char) message[i];
    return text;
}

static Translation
translate(const Pattern *pattern, Size stop_at)
{
    return translate_pattern(pattern->dialect, pattern->text, pattern->length, pattern->flags,
                             stop_at);
}

static char *
locate_problem(const Pattern *pattern, const char *problem, Translation stopped)
{
    return psprintf("%s at character %zu", problem,
                    utf8_count(pattern->text, pattern->length - (stopped.end - stopped.next)) + 1);
}

static pcre2_code *
compile(const Pattern *pattern, uint32 options, char **problem)
{
    Translation translation = translate(pattern, SIZE_MAX);

    if (translation.problem != NULL)
    {
        *problem = locate_problem(pattern, translation.problem, translation);
        return NULL;
    }

    Characters source =
        decode(translation.out.data, translation.out.len, allocate_codes(translation.out.len));
    int error;
    PCRE2_SIZE offset;

    if (pattern->flags & REGEX_WHOLE)
        options |= PCRE2_ANCHORED | PCRE2_ENDANCHORED;
    if (pattern->flags & REGEX_IGNORE_CASE)
        options |= PCRE2_CASELESS;

    pcre2_code *code = pcre2_compile(source.codes, source.count,
                                     options | PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C,
                                     &error, &offset, compile_context);

    if (code != NULL)
        pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    else if (error == PCRE2_ERROR_HEAP_FAILED || error == PCRE2_ERROR_PATTERN_TOO_LARGE ||
             error == PCRE2_ERROR_PARENTHESES_NEST_TOO_DEEP ||
             error == PCRE2_ERROR_QUANTIFIER_TOO_BIG)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "regular expression \"%s\" is too complex",
             text_excerpt(pattern->text, pattern->length));
    else
        *problem =
            locate_problem(pattern, error_text(error),
                           translate(pattern, utf8_skip(translation.out.data, translation.out.len,
                                                        (int64) offset)));
    return code;
}

static void
empty_entry(Compiled *entry)
{
    pcre2_code_free(entry->quick);
    pcre2_code_free(entry->watched);
    if (entry->pattern.text != NULL)
        pfree(entry->pattern.text);
    *entry = (Compiled){0};
}

/* Counts an entry's new code, and drops the other entries if the cache has grown too large. */
static void
account_for(Compiled *entry, const pcre2_code *code)
{
    size_t bytes = 0;
    size_t native_bytes = 0;
    Size total = 0;

    pcre2_pattern_info(code, PCRE2_INFO_SIZE, &bytes);
    pcre2_pattern_info(code, PCRE2_INFO_JITSIZE, &native_bytes);
    entry->bytes += bytes + native_bytes;
    for (int i = 0; i < CACHE_SIZE; i++)
        total += cache[i].bytes;
    for (int i = 0; i < CACHE_SIZE && total > CACHE_BYTES; i++)
        if (&cache[i] != entry)
            empty_entry(&cache[i]);
}

static bool
same_pattern(const Pattern *a, const Pattern *b)
{
    return a->hash == b->hash && a->dialect == b->dialect && a->flags == b->flags &&
           a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

static Compiled *
find_or_compile(const Pattern *pattern, char **problem)
{
    Compiled *oldest = cache;

    for (Compiled *entry = cache; entry < cache + CACHE_SIZE; entry++)
    {
        if (entry->serial != 0 && same_pattern(&entry->pattern, pattern))
            return entry;
        if (entry->last_use < oldest->last_use)
            oldest = entry;
    }

    create_contexts();
    empty_entry(oldest);
    oldest->quick = compile(pattern, 0, problem);
    if (oldest->quick == NULL)
        return NULL;
    account_for(oldest, oldest->quick);
    pcre2_pattern_info(oldest->quick, PCRE2_INFO_CAPTURECOUNT, &oldest->group_count);
    oldest->group_count++;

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
regex_compile(const RegexDialect *dialect, const char *pattern, Size length, int flags,
              char **problem)
{
    if (length > PATTERN_LIMIT)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "regular expression is longer than %d bytes",
             PATTERN_LIMIT);

    Regex *regex = palloc(sizeof(Regex) + length);

    *regex = (Regex){{dialect, memcpy(regex + 1, pattern, length), length, flags,
                      hash_bytes((const unsigned char *) pattern, (int) length)}};
    return refresh(regex, problem) ? regex : NULL;
}

/* A search for one or more matches in a text, which share one budget. */
typedef struct RegexSearch
{
    Compiled *compiled;
    Characters text;
    pcre2_match_data *match;
    bool watched;
    uint32 short_text[256];
} RegexSearch;

static inline void
search_start(RegexSearch *search, Regex *regex, const char *text, Size length)
{
    char *problem;

    if (!refresh(regex, &problem))
        fail(ERRCODE_OUT_OF_MEMORY, "cannot compile a regular expression again: %s", problem);

    /* A search that tries each item of the pattern once at each place is never refused. */
    steps_left = STEP_BUDGET + (int64) (length * (STEPS_PER_BYTE + 2 * regex->pattern.length));
    search->compiled = regex->compiled;
    search->text =
        decode(text, length,
               length < lengthof(search->short_text) ? search->short_text : allocate_codes(length));
    search->match =
        require_allocated(pcre2_match_data_create(regex->compiled->group_count, in_memory_context));
    search->watched = length > QUICK_TEXT_LIMIT;
}

static void
search_end(RegexSearch *search)
{
    pcre2_match_data_free(search->match);
    if (search->text.codes != search->short_text)
        pfree(search->text.codes);
}

static int
run_code(const RegexSearch *search, const pcre2_code *code, Size start)
{
    const Characters *text = &search->text;
    int result =
        pcre2_jit_match(code, text->codes, text->count, start, 0, search->match, match_context);

    /* Where there is no JIT code the interpreter gives the same answers. */
    if (result != PCRE2_ERROR_JIT_BADOPTION)
        return result;
    pcre2_set_heap_limit(match_context, setting_memory_limit);
    return pcre2_match(code, text->codes, text->count, start, PCRE2_NO_UTF_CHECK, search->match,
                       match_context);
}

/* A repeated group takes stack for each turn. A large stack is held for one match only. */
static int
run_on_large_stack(const RegexSearch *search, const pcre2_code *code, Size start)
{
    pcre2_jit_stack *stack = require_allocated(
        pcre2_jit_stack_create(LEAST_STACK, (Size) setting_memory_limit * 1024, NULL));

    pcre2_jit_stack_assign(match_context, NULL, stack);

    int result = run_code(search, code, start);

    pcre2_jit_stack_assign(match_context, NULL, kept_stack);
    pcre2_jit_stack_free(stack);
    return result;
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
        account_for(compiled, compiled->watched);
    }

    /* Each start may use the whole limit, and each step of it may scan the whole text. */
    Size span = search->text.count + 8;

    pcre2_set_match_limit(match_context,
                          search->watched ? PG_UINT32_MAX : QUICK_WORK / (span * span));

    const pcre2_code *code = search->watched ? compiled->watched : compiled->quick;
    int result = run_code(search, code, start);

    return result == PCRE2_ERROR_JIT_STACKLIMIT ? run_on_large_stack(search, code, start) : result;
}

static void
raise_limit(const Pattern *pattern, int error)
{
    char *excerpt = text_excerpt(pattern->text, pattern->length);

    if (error == PCRE2_ERROR_JIT_STACKLIMIT || error == PCRE2_ERROR_HEAPLIMIT ||
        error == PCRE2_ERROR_NOMEMORY)
        fail(ERRCODE_OUT_OF_MEMORY,
             "regular expression \"%s\" needs more memory than graticule.memory_limit (%d kB)",
             excerpt, setting_memory_limit);
    ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
            errmsg("regular expression \"%s\" needs too much backtracking", excerpt),
            errdetail("The limit is %d steps and %zu for each byte of text: %s.", STEP_BUDGET,
                      STEPS_PER_BYTE + 2 * pattern->length, error_text(error)));
}

static bool
search_from(RegexSearch *search, Size start)
{
    int result;

    do
    {
        result = run_once(search, start);
        interrupt_raise();
        if (result == PCRE2_ERROR_MATCHLIMIT && !search->watched)
        {
            search->watched = true;
            result = PCRE2_ERROR_CALLOUT;
        }
    } while (result == PCRE2_ERROR_CALLOUT);
    if (result < PCRE2_ERROR_NOMATCH)
        raise_limit(&search->compiled->pattern, result);
    return result != PCRE2_ERROR_NOMATCH;
}

bool
regex_matches(Regex *regex, const char *text, Size length)
{
    RegexSearch search;

    search_start(&search, regex, text, length);

    bool is_found = search_from(&search, 0);

    search_end(&search);
    return is_found;
}

static void
append_characters(StringInfo out, Characters text, Size start, Size end)
{
    unsigned char bytes[256];
    int length = 0;

    if (text.ascii != NULL && start < end)
        text_append(out, text.ascii + start, end - start);
    for (Size i = start; text.ascii == NULL && i < end; i++)
    {
        length += pg_utf_mblen(unicode_to_utf8(text.codes[i], bytes + length));
        if (i + 1 == end || length + MAX_MULTIBYTE_CHAR_LEN > (int) sizeof bytes)
        {
            CHECK_FOR_INTERRUPTS();
            text_append(out, (const char *) bytes, length);
            length = 0;
        }
    }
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
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(search->match);
    Size groups = pcre2_get_ovector_count(search->match);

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
        if (group < groups)
            append_characters(out, search->text, bounds[2 * group], bounds[2 * group + 1]);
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

    RegexSearch search;

    search_start(&search, regex, text, length);

    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(search.match);
    Size done = 0;

    for (; done < search.text.count && search_from(&search, done); done = bounds[1])
    {
        /* Assertions such as \b can match nothing inside a text, though not an empty one. */
        if (bounds[0] < done || bounds[1] <= bounds[0])
            return false;
        append_characters(out, search.text, done, bounds[0]);
        if (literal)
            text_append(out, replacement, replacement_length);
        else
            append_replacement(out, &search, replacement, replacement_length);
    }
    append_characters(out, search.text, done, search.text.count);
    search_end(&search);
    return true;
}
