/* regex.c: REGEX and REPLACE. */
#include "graticule.h"

#include "base/regex.h"
#include "sparql/functions/call.h"

/* The first pattern that a call met, which is the only one if it is a constant or a parameter. */
typedef struct KeptRegex
{
    TermId pattern;
    TermId flags;
    Regex *regex;
} KeptRegex;

/* -1 for an unknown letter. */
static int
parse_flags(RdfText letters)
{
    static const int meanings[256] = {
        ['i'] = REGEX_IGNORE_CASE, ['m'] = REGEX_MULTILINE,    ['s'] = REGEX_DOT_ALL,
        ['q'] = REGEX_LITERAL,     ['x'] = REGEX_IGNORE_SPACE,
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

/* A type error would leave an update's new value unbound, after it has deleted the old one. */
static bool
reject(const Call *call, const char *problem)
{
    if (call->evaluator->is_for_update)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s in an update: %s", call->expression->name,
             problem);
    return false;
}

/* NULL if the pattern or the flags are malformed. */
static Regex *
compile(const Call *call, RdfText pattern, RdfText letters)
{
    int flags = parse_flags(letters);
    char *problem = "unknown flag";
    Regex *regex = flags < 0
                       ? NULL
                       : regex_compile(&regex_xpath, pattern.data, pattern.length, flags, &problem);

    if (regex == NULL)
        reject(call, problem);
    return regex;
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
        *kept = (KeptRegex){pattern_id, flags_id, compile(call, pattern, flags)};
        MemoryContextSwitchTo(caller);
    }
    if (kept != NULL && kept->pattern == pattern_id && kept->flags == flags_id)
        return kept->regex;
    return compile(call, pattern, flags);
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
           (regex_replace(regex, text->data, text->length, replacement->data, replacement->length,
                          &out) ||
            reject(call, "the replacement is malformed, or the pattern matches an empty string")) &&
           call_return_text(call, (RdfText){out.data, out.len}, result);
}

const SparqlFunction regex_functions[] = {
    {"REGEX", 2, 3, compute_regex},
    {"REPLACE", 3, 4, compute_replace},
    {0},
};
