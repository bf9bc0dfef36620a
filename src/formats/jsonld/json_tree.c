/* json_tree.c: builds trees on the server's lexer. */
#include "graticule.h"

#include "common/jsonapi.h"
#include "mb/pg_wchar.h"

#include "base/memory_limit.h"
#include "formats/jsonld/json_tree.h"
#include "formats/value_json.h"

typedef struct TreeReader
{
    Input *input; /* NULL for text from elsewhere */
    JsonLexContext *lexer;
    const char *problem; /* the first; from then on, no token is taken */
    bool defers_graph;
    int depth;

    /* The items of all open arrays and objects. */
    Json *stack;
    int64 height, capacity;
} TreeReader;

static Json read_value(TreeReader *reader);

static bool
require(TreeReader *reader, bool holds, const char *problem)
{
    const JsonLexContext *lexer = reader->lexer;

    if (likely(holds) || reader->problem != NULL)
        return holds;
    reader->problem = problem;

    /* The lexer has no token at the end of the text. */
    if (reader->input != NULL)
        input_fail(reader->input,
                   lexer->token_start ? lexer->token_start : lexer->input + lexer->input_length,
                   "%s", problem);
    return false;
}

static void
advance(TreeReader *reader)
{
    require(reader, json_lex(reader->lexer) == JSON_SUCCESS, "malformed string, number or word");
}

static bool
is_at(const TreeReader *reader, JsonTokenType type)
{
    return reader->problem == NULL && reader->lexer->token_type == type;
}

static bool
take(TreeReader *reader, JsonTokenType type)
{
    if (!is_at(reader, type))
        return false;
    advance(reader);
    return true;
}

static RdfText
read_string(TreeReader *reader)
{
    const JsonLexContext *lexer = reader->lexer;

    if (!require(reader, is_at(reader, JSON_TOKEN_STRING), "expected a string"))
        return RDF_TEXT("");

    Value text =
        value_string(lexer->token_start + 1, lexer->token_terminator - lexer->token_start - 2);

    if (memchr(text.string, '\\', text.length) != NULL)
        require(reader, json_unescape(&text), "half of a surrogate pair");
    advance(reader);
    return (RdfText){text.string, (int) text.length};
}

/* Only the brackets are matched. The items are checked when they are read. */
static Json
skip_array(TreeReader *reader)
{
    const JsonLexContext *lexer = reader->lexer;
    Json array = {JSON_UNREAD, .text.data = lexer->token_start, .at = lexer->token_start};

    for (int64 depth = 0; depth > 0 || array.text.length == 0; advance(reader))
    {
        CHECK_FOR_INTERRUPTS();
        require(reader, !is_at(reader, JSON_TOKEN_END), "expected \"]\"");
        depth += is_at(reader, JSON_TOKEN_ARRAY_START) - is_at(reader, JSON_TOKEN_ARRAY_END);
        array.text.length = (int) (lexer->token_terminator - array.text.data);
    }
    return array;
}

static Json
read_member(TreeReader *reader)
{
    RdfText key = read_string(reader);

    require(reader, take(reader, JSON_TOKEN_COLON), "expected \":\"");

    Json member = reader->defers_graph && reader->depth == 1 &&
                          is_at(reader, JSON_TOKEN_ARRAY_START) &&
                          rdf_text_equal(key, RDF_TEXT("@graph"))
                      ? skip_array(reader)
                      : read_value(reader);

    member.key = key;
    return member;
}

static int
compare_members(const void *left, const void *right, void *unused)
{
    const Json *a = *(const Json *const *) left, *b = *(const Json *const *) right;
    int order = rdf_text_compare(a->key, b->key);

    CHECK_FOR_INTERRUPTS();
    return order != 0 ? order : (a > b) - (a < b);
}

/* A copy in the order of the keys, which leaves equal ones in their order. */
static Json *
sorted_members(const Json *members, int count)
{
    const Json **order = palloc(count * sizeof(Json *));
    Json *sorted = palloc(count * sizeof(Json));

    for (int i = 0; i < count; i++)
        order[i] = &members[i];
    qsort_arg((void *) order, count, sizeof(Json *), compare_members, NULL);
    for (int i = 0; i < count; i++)
        sorted[i] = *order[i];
    pfree((void *) order);
    return sorted;
}

static void
read_items(TreeReader *reader, Json *json)
{
    bool is_object = json->kind == JSON_OBJECT;
    JsonTokenType end = is_object ? JSON_TOKEN_OBJECT_END : JSON_TOKEN_ARRAY_END;
    int64 first = reader->height;

    check_stack_depth();
    if (++reader->depth > JSON_MAX_DEPTH)
        fail(ERRCODE_STATEMENT_TOO_COMPLEX, "JSON may nest at most %d deep", JSON_MAX_DEPTH);
    for (bool more = !is_at(reader, end); more; more = take(reader, JSON_TOKEN_COMMA))
    {
        Json item = is_object ? read_member(reader) : read_value(reader);

        reader->stack =
            array_grow(reader->stack, &reader->capacity, reader->height + 1, sizeof(Json));
        reader->stack[reader->height++] = item;
    }
    require(reader, take(reader, end),
            is_object ? "expected \",\" or \"}\"" : "expected \",\" or \"]\"");
    reader->depth--;
    json->count = (int) (reader->height - first);
    reader->height = first;

    Size size = json->count * sizeof(Json);

    memory_limit_reserve(size);
    if (json->count == 0)
        json->items = palloc(0);
    else if (is_object)
        json->items = sorted_members(reader->stack + first, json->count);
    else
        json->items = memcpy(palloc(size), reader->stack + first, size);
}

static Json
read_value(TreeReader *reader)
{
    const JsonLexContext *lexer = reader->lexer;
    Json json = {.at = reader->input != NULL ? lexer->token_start : NULL};

    query_tick();
    if (is_at(reader, JSON_TOKEN_STRING))
    {
        json.kind = JSON_STRING;
        json.text = read_string(reader);
    }
    else if (is_at(reader, JSON_TOKEN_NUMBER))
    {
        json.kind = JSON_NUMBER;
        json.text =
            (RdfText){lexer->token_start, (int) (lexer->token_terminator - lexer->token_start)};
        advance(reader);
    }
    else if (is_at(reader, JSON_TOKEN_ARRAY_START) || is_at(reader, JSON_TOKEN_OBJECT_START))
    {
        json.kind = is_at(reader, JSON_TOKEN_ARRAY_START) ? JSON_ARRAY : JSON_OBJECT;
        advance(reader);
        read_items(reader, &json);
    }
    else if (take(reader, JSON_TOKEN_TRUE))
        json.kind = JSON_TRUE;
    else if (take(reader, JSON_TOKEN_FALSE))
        json.kind = JSON_FALSE;
    else
        require(reader, take(reader, JSON_TOKEN_NULL), "expected a value");
    return json;
}

static bool
parse(Input *input, RdfText text, Json *json)
{
    TreeReader reader = {input, json_lexer_create(text.data, text.length),
                         .defers_graph = input != NULL};

    advance(&reader);
    *json = read_value(&reader);
    require(&reader, is_at(&reader, JSON_TOKEN_END), "expected the end");
    if (reader.stack != NULL)
        pfree(reader.stack);
    return reader.problem == NULL;
}

Json
json_parse_window(Input *input, RdfText text)
{
    Json json;

    parse(input, text, &json);
    return json;
}

bool
json_parse(RdfText text, Json *json)
{
    return parse(NULL, text, json);
}

void
json_visit_unread(Input *input, const Json *array, MemoryContext memory,
                  void (*visit)(void *state, const Json *item), void *state)
{
    JsonLexContext *lexer = json_lexer_create(array->text.data, array->text.length);
    TreeReader reader = {input, lexer};

    advance(&reader);
    advance(&reader);
    for (bool more = !is_at(&reader, JSON_TOKEN_ARRAY_END); more;
         more = take(&reader, JSON_TOKEN_COMMA))
    {
        MemoryContext outer = MemoryContextSwitchTo(memory);

        reader = (TreeReader){input, lexer, .depth = 2};

        Json item = read_value(&reader);

        MemoryContextSwitchTo(outer);
        visit(state, &item);
    }
    require(&reader, take(&reader, JSON_TOKEN_ARRAY_END), "expected \",\" or \"]\"");
}

const Json *
json_find(const Json *object, RdfText key)
{
    int low = 0, high = object->count;

    while (low < high)
    {
        int middle = low + (high - low) / 2;

        if (rdf_text_compare(object->items[middle].key, key) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && rdf_text_equal(object->items[low - 1].key, key) ? &object->items[low - 1]
                                                                      : NULL;
}

Json
json_merge(const Json *first, const Json *second)
{
    Json merged = {JSON_OBJECT, first->count + second->count, .at = second->at};

    memory_limit_reserve(merged.count * sizeof(Json));

    Json *both = palloc(merged.count * sizeof(Json));

    memcpy(both, first->items, first->count * sizeof(Json));
    memcpy(both + first->count, second->items, second->count * sizeof(Json));
    merged.items = sorted_members(both, merged.count);
    pfree(both);
    return merged;
}

bool
json_equal(const Json *left, const Json *right)
{
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    if (left->kind != right->kind || left->count != right->count ||
        !rdf_text_equal(left->text, right->text))
        return false;
    for (int i = 0; i < left->count; i++)
        if (!rdf_text_equal(left->items[i].key, right->items[i].key) ||
            !json_equal(&left->items[i], &right->items[i]))
            return false;
    return true;
}
