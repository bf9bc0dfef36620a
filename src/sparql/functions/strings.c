/* strings.c: SPARQL's functions on strings, and its digests. */
#include "graticule.h"

#include "common/cryptohash.h"
#include "common/md5.h"
#include "common/sha1.h"
#include "common/sha2.h"
#include "utils/builtins.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "formats/rdf/characters.h"
#include "sparql/functions/call.h"

typedef enum Search
{
    SEARCH_STARTS,
    SEARCH_ENDS,
    SEARCH_CONTAINS,
    SEARCH_BEFORE,
    SEARCH_AFTER
} Search;

bool
call_return_text(const Call *call, RdfText text, Operand *result)
{
    if (call->arguments[0].type == OPERAND_STRING)
        return operand_set_string(result, text);

    RdfTerm term = call->arguments[0].term;

    term.text = text;
    return operand_set_term(result, term);
}

static bool
compute_strlen(const Call *call, Operand *result)
{
    const RdfText *text = &call->arguments[0].term.text;

    return operand_is_text(&call->arguments[0]) &&
           operand_set_number(result, xsd_integer((int64) utf8_count(text->data, text->length)));
}

/* XPath rounds a position, and lets it be infinite. */
static bool
position_argument(const Call *call, int index, double *position)
{
    XsdNumber rounded;

    if (call->arguments[index].type != OPERAND_NUMBER ||
        !xsd_number_round(&call->arguments[index].number, ROUNDING_NEAREST, &rounded))
        return false;
    *position = xsd_number_to_double(&rounded);
    return true;
}

static bool
compute_substr(const Call *call, Operand *result)
{
    double start;
    double length = 0;

    if (!operand_is_text(&call->arguments[0]) || !position_argument(call, 1, &start) ||
        (call->count == 3 && !position_argument(call, 2, &length)))
        return false;

    RdfText text = call->arguments[0].term.text;
    double past = call->count == 3 ? start + length : HUGE_VAL;
    double first = start < 1 ? 1 : start;
    if (!isless(first, past))
        return call_return_text(call, RDF_TEXT(""), result);
    text =
        rdf_text_after(text, (int) utf8_skip(text.data, text.length, Min(first - 1, text.length)));
    text.length = (int) utf8_skip(text.data, text.length, Min(past - first, text.length));
    return call_return_text(call, text, result);
}

static bool
compute_case(const Call *call, Operand *result)
{
    const RdfText *text = &call->arguments[0].term.text;
    StringInfoData out;

    if (!operand_is_text(&call->arguments[0]))
        return false;
    initStringInfo(&out);
    (call->variant ? utf8_upper : utf8_lower)(&out, text->data, text->length);
    return call_return_text(call, (RdfText){out.data, out.len}, result);
}

static bool
same_language(const RdfTerm *a, const RdfTerm *b)
{
    return a->direction == b->direction && rdf_text_equal(a->language, b->language);
}

static bool
compute_search(const Call *call, Operand *result)
{
    const Operand *whole = &call->arguments[0];
    const Operand *sought = &call->arguments[1];

    if (!operand_is_text(whole) || !operand_is_text(sought) ||
        (sought->type != OPERAND_STRING && !same_language(&whole->term, &sought->term)))
        return false;

    RdfText text = whole->term.text;
    RdfText part = sought->term.text;
    if (call->variant == SEARCH_ENDS && text.length > part.length)
        text = rdf_text_after(text, text.length - part.length);
    if (call->variant == SEARCH_STARTS || call->variant == SEARCH_ENDS)
        return operand_set_boolean(result, rdf_text_starts_with(text, part));

    const char *found = utf8_find(text.data, text.length, part.data, part.length);
    if (call->variant == SEARCH_CONTAINS)
        return operand_set_boolean(result, found != NULL);
    if (found == NULL)
        return operand_set_string(result, RDF_TEXT(""));

    RdfText before = {text.data, (int) (found - text.data)};
    return call_return_text(
        call,
        call->variant == SEARCH_BEFORE ? before : rdf_text_after(text, before.length + part.length),
        result);
}

static bool
compute_encode_for_uri(const Call *call, Operand *result)
{
    if (!operand_is_text(&call->arguments[0]))
        return false;

    RdfText text = call->arguments[0].term.text;
    rdf_check_text_length(text.length);
    memory_limit_reserve(3 * (Size) text.length);

    char *encoded = palloc(3 * (Size) text.length);
    char *end = encoded;
    for (int i = 0; i < text.length; i++)
    {
        uint8 c = text.data[i];

        if (is_ascii_letter(c) || is_ascii_digit(c) || c == '-' || c == '_' || c == '.' || c == '~')
            *end++ = (char) c;
        else
        {
            *end++ = '%';
            *end++ = "0123456789ABCDEF"[c >> 4];
            *end++ = "0123456789ABCDEF"[c & 15];
        }
    }
    return operand_set_string(result, (RdfText){encoded, (int) (end - encoded)});
}

static bool
compute_concat(const Call *call, Operand *result)
{
    bool keeps_language = call->count > 0;
    int64 length = 0;

    for (int i = 0; i < call->count; i++)
    {
        if (!operand_is_text(&call->arguments[i]))
            return false;
        keeps_language &= same_language(&call->arguments[0].term, &call->arguments[i].term);
        length += call->arguments[i].term.text.length;
    }
    rdf_check_text_length(length);
    memory_limit_reserve(length);

    char *joined = palloc(length);
    RdfText text = {joined, (int) length};
    for (int i = 0; i < call->count; i++)
    {
        RdfText part = call->arguments[i].term.text;

        joined = (char *) memcpy(joined, part.data, part.length) + part.length;
    }
    return keeps_language ? call_return_text(call, text, result) : operand_set_string(result, text);
}

/* RFC 4647's basic filtering. */
static bool
compute_lang_matches(const Call *call, Operand *result)
{
    if (call->arguments[0].type != OPERAND_STRING || call->arguments[1].type != OPERAND_STRING)
        return false;

    RdfText tag = call->arguments[0].term.text;
    RdfText range = call->arguments[1].term.text;
    if (rdf_text_equal(range, RDF_TEXT("*")))
        return operand_set_boolean(result, tag.length > 0);
    if (tag.length > range.length && tag.data[range.length] == '-')
        tag.length = range.length;
    return operand_set_boolean(result, tag.length == range.length &&
                                           pg_strncasecmp(tag.data, range.data, tag.length) == 0);
}

static bool
compute_digest(const Call *call, Operand *result)
{
    static const int lengths[] = {
        [PG_MD5] = MD5_DIGEST_LENGTH,          [PG_SHA1] = SHA1_DIGEST_LENGTH,
        [PG_SHA256] = PG_SHA256_DIGEST_LENGTH, [PG_SHA384] = PG_SHA384_DIGEST_LENGTH,
        [PG_SHA512] = PG_SHA512_DIGEST_LENGTH,
    };

    if (call->arguments[0].type != OPERAND_STRING)
        return false;

    RdfText text = call->arguments[0].term.text;
    int length = lengths[call->variant];
    uint8 digest[PG_SHA512_DIGEST_LENGTH];
    pg_cryptohash_ctx *hash = pg_cryptohash_create(call->variant);
    if (pg_cryptohash_init(hash) < 0 ||
        pg_cryptohash_update(hash, (const uint8 *) text.data, text.length) < 0 ||
        pg_cryptohash_final(hash, digest, length) < 0)
        fail(ERRCODE_FEATURE_NOT_SUPPORTED, "this server cannot compute %s: %s",
             call->expression->function->name, pg_cryptohash_error(hash));
    pg_cryptohash_free(hash);

    char *hex = palloc(2 * length);
    return operand_set_string(result,
                              (RdfText){hex, (int) hex_encode((char *) digest, length, hex)});
}

const SparqlFunction string_functions[] = {
    {"STRLEN", 1, 1, compute_strlen},
    {"SUBSTR", 2, 3, compute_substr},
    {"UCASE", 1, 1, compute_case, true},
    {"LCASE", 1, 1, compute_case, false},
    {"STRSTARTS", 2, 2, compute_search, SEARCH_STARTS},
    {"STRENDS", 2, 2, compute_search, SEARCH_ENDS},
    {"CONTAINS", 2, 2, compute_search, SEARCH_CONTAINS},
    {"STRBEFORE", 2, 2, compute_search, SEARCH_BEFORE},
    {"STRAFTER", 2, 2, compute_search, SEARCH_AFTER},
    {"ENCODE_FOR_URI", 1, 1, compute_encode_for_uri},
    {"CONCAT", 0, ANY_ARGUMENT_COUNT, compute_concat},
    {"langMatches", 2, 2, compute_lang_matches},
    {"MD5", 1, 1, compute_digest, PG_MD5},
    {"SHA1", 1, 1, compute_digest, PG_SHA1},
    {"SHA256", 1, 1, compute_digest, PG_SHA256},
    {"SHA384", 1, 1, compute_digest, PG_SHA384},
    {"SHA512", 1, 1, compute_digest, PG_SHA512},
    {0},
};
