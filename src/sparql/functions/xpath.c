/* xpath.c: the fn: functions of XPath that no keyword of SPARQL stands for. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "sparql/functions/call.h"
#include "value/id_map.h"

typedef enum DurationPart
{
    PART_YEARS,
    PART_MONTHS,
    PART_DAYS,
    PART_HOURS,
    PART_MINUTES,
    PART_SECONDS
} DurationPart;

/* fn:true and fn:false have no argument, and fn:boolean and fn:not one. The variant negates. */
static bool
compute_truth(const Call *call, Operand *result)
{
    Truth truth = call->count == 0 ? TRUTH_TRUE : operand_truth(call->graph, &call->arguments[0]);

    return truth != TRUTH_ERROR &&
           operand_set_boolean(result, (truth == TRUTH_TRUE) != call->variant);
}

static bool
are_texts(const Call *call)
{
    for (int i = 0; i < call->count; i++)
        if (!operand_is_text(&call->arguments[i]))
            return false;
    return true;
}

static bool
return_buffer(const Call *call, const StringInfoData *out, Operand *result)
{
    rdf_check_text_length(out->len);
    return call_return_text(call, (RdfText){out->data, out->len}, result);
}

/* Unlike CONCAT, it takes any literal or IRI. */
static bool
compute_concat(const Call *call, Operand *result)
{
    StringInfoData out;

    initStringInfo(&out);
    for (int i = 0; i < call->count; i++)
    {
        RdfKind kind = operand_kind(&call->arguments[i]);

        if (kind != RDF_IRI && kind != RDF_LITERAL)
            return false;

        RdfText part = operand_text(&call->arguments[i]);

        rdf_check_text_length((int64) out.len + part.length);
        text_append(&out, part.data, part.length);
    }
    return operand_set_string(result, (RdfText){out.data, out.len});
}

/* UTF-8 sorts as its code points do. */
static bool
compute_compare(const Call *call, Operand *result)
{
    if (!are_texts(call))
        return false;

    RdfText a = call->arguments[0].term.text;
    RdfText b = call->arguments[1].term.text;
    int order = memcmp(a.data, b.data, Min(a.length, b.length));

    order = order != 0 ? order : a.length - b.length;
    return operand_set_number(result, xsd_integer((order > 0) - (order < 0)));
}

static bool
compute_normalize_space(const Call *call, Operand *result)
{
    if (!are_texts(call))
        return false;

    RdfText text = call->arguments[0].term.text;
    bool follows_blank = false;
    StringInfoData out;

    initStringInfo(&out);
    for (int i = 0; i < text.length; i++)
    {
        bool is_blank = text.data[i] != '\0' && strchr(" \t\r\n", text.data[i]) != NULL;

        CHECK_FOR_INTERRUPTS();
        if (!is_blank && follows_blank && out.len > 0)
            appendStringInfoChar(&out, ' ');
        if (!is_blank)
            appendStringInfoChar(&out, text.data[i]);
        follows_blank = is_blank;
    }
    return return_buffer(call, &out, result);
}

/* Each character's replacement plus 1, or -1 if it is dropped. Its first mention counts. */
static IdMap
replacements_of(RdfText from, RdfText to)
{
    IdMap replacements = {CurrentMemoryContext};

    for (Size at = 0, to_at = 0; at < (Size) from.length;)
    {
        int64 *replacement = id_map_enter(&replacements, utf8_next(from.data, from.length, &at));
        int64 given = to_at < (Size) to.length ? utf8_next(to.data, to.length, &to_at) + 1 : -1;

        CHECK_FOR_INTERRUPTS();
        if (*replacement == 0)
            *replacement = given;
    }
    return replacements;
}

static bool
compute_translate(const Call *call, Operand *result)
{
    if (!are_texts(call))
        return false;

    RdfText text = call->arguments[0].term.text;
    IdMap replacements =
        replacements_of(call->arguments[1].term.text, call->arguments[2].term.text);
    StringInfoData out;

    initStringInfo(&out);
    for (Size at = 0; at < (Size) text.length;)
    {
        int32 character = utf8_next(text.data, text.length, &at);
        int64 replacement = id_map_get(&replacements, character);

        query_tick();
        if (replacement >= 0)
            utf8_append(&out, replacement == 0 ? character : (int32) replacement - 1);
    }
    return return_buffer(call, &out, result);
}

static bool
compute_duration_part(const Call *call, Operand *result)
{
    if (call->arguments[0].type != OPERAND_DURATION)
        return false;

    XsdDuration duration = call->arguments[0].duration;
    int64 parts[] = {
        [PART_YEARS] = duration.months / MONTHS_PER_YEAR,
        [PART_MONTHS] = duration.months % MONTHS_PER_YEAR,
        [PART_DAYS] = duration.seconds / SECS_PER_DAY,
        [PART_HOURS] = duration.seconds % SECS_PER_DAY / SECS_PER_HOUR,
        [PART_MINUTES] = duration.seconds % SECS_PER_HOUR / SECS_PER_MINUTE,
        [PART_SECONDS] = duration.seconds % SECS_PER_MINUTE * NANOS_PER_SECOND + duration.nanos,
    };

    return operand_set_number(result, call->variant == PART_SECONDS
                                          ? xsd_decimal(parts[PART_SECONDS], 9)
                                          : xsd_integer(parts[call->variant]));
}

const SparqlFunction xpath_functions[] = {
    {FN_NAMESPACE "true", 0, 0, compute_truth, false},
    {FN_NAMESPACE "false", 0, 0, compute_truth, true},
    {FN_NAMESPACE "boolean", 1, 1, compute_truth, false},
    {FN_NAMESPACE "not", 1, 1, compute_truth, true},
    {FN_NAMESPACE "concat", 0, ANY_ARGUMENT_COUNT, compute_concat},
    {FN_NAMESPACE "compare", 2, 2, compute_compare},
    {FN_NAMESPACE "normalize-space", 1, 1, compute_normalize_space},
    {FN_NAMESPACE "translate", 3, 3, compute_translate},
    {FN_NAMESPACE "years-from-duration", 1, 1, compute_duration_part, PART_YEARS},
    {FN_NAMESPACE "months-from-duration", 1, 1, compute_duration_part, PART_MONTHS},
    {FN_NAMESPACE "days-from-duration", 1, 1, compute_duration_part, PART_DAYS},
    {FN_NAMESPACE "hours-from-duration", 1, 1, compute_duration_part, PART_HOURS},
    {FN_NAMESPACE "minutes-from-duration", 1, 1, compute_duration_part, PART_MINUTES},
    {FN_NAMESPACE "seconds-from-duration", 1, 1, compute_duration_part, PART_SECONDS},
    {0},
};
