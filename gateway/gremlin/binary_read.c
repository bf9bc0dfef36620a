/* binary_read.c: reads GraphBinary's collections, elements and bytecode. */
#include "base/failure.h"
#include "gremlin/bytecode.h"
#include "gremlin/graphbinary.h"

typedef struct Reader
{
    Text *rest;
    int depth;
} Reader;

static Json *read_whole(Reader *reader);

static Json *
read_string(Reader *reader)
{
    return binary_read_scalar(reader->rest, binary_type_of_code(BINARY_STRING));
}

/* Reads a count, and adds that many values, or pairs of them, to an array. */
static Json *
read_items(Reader *reader, Json *array, int width)
{
    for (uint64_t count = width * take_unsigned(reader->rest, 4); count > 0; count--)
        json_add(array, NULL, read_whole(reader));
    return array;
}

static Json *
read_bulk_set(Reader *reader, Json *array)
{
    for (uint64_t count = take_unsigned(reader->rest, 4); count > 0; count--)
    {
        json_add(array, NULL, read_whole(reader));
        json_add(array, NULL, json_integer("g:Int64", take_signed(reader->rest, 8)));
    }
    return array;
}

static void
read_instructions(Reader *reader, Json *bytecode, const char *key)
{
    Json *instructions = json_add(bytecode, key, json_create(JSON_ARRAY, NULL));

    for (uint64_t count = take_unsigned(reader->rest, 4); count > 0; count--)
    {
        Json *instruction = json_add(instructions, NULL, json_create(JSON_ARRAY, NULL));

        json_add(instruction, NULL, read_string(reader));
        read_items(reader, instruction, 1);
    }
}

/* A list as an operand is spread out, so eq([1]) cannot be told from eq(1). */
static void
read_predicate(Reader *reader, Json *predicate)
{
    Text name = json_add(predicate, "predicate", read_string(reader))->text;
    Json *operands = read_items(reader, json_create(JSON_ARRAY, "g:List"), 1);

    json_add(predicate, "value",
             operands->count == 1 && !predicate_takes_list(name) ? operands->first : operands);
}

/* The members of each record in order. "$" marks a bare string, and "-" what is of no use here. */
static const char *const *const members_by_code[] = {
    [BINARY_VERTEX] = (const char *const[]){"id", "$label", "-", NULL},
    [BINARY_EDGE] = (const char *const[]){"id", "$label", "-", "$-", "-", "$-", "-", "-", NULL},
    [BINARY_VERTEX_PROPERTY] = (const char *const[]){"id", "$label", "value", "-", "-", NULL},
    [BINARY_PROPERTY] = (const char *const[]){"$key", "value", "-", NULL},
    [BINARY_PATH] = (const char *const[]){"labels", "objects", NULL},
    [BINARY_BINDING] = (const char *const[]){"$key", "value", NULL},
};

static void
read_members(Reader *reader, Json *record, const char *const *members)
{
    for (; *members != NULL; members++)
    {
        bool is_string = **members == '$';
        Json *member = is_string ? read_string(reader) : read_whole(reader);

        if ((*members)[is_string] != '-')
            json_add(record, *members + is_string, member);
    }
}

static Json *
read_record(Reader *reader, const BinaryType *type)
{
    Json *record = json_create(JSON_OBJECT, type->name);

    if (type->code == BINARY_BYTECODE)
    {
        read_instructions(reader, record, "step");
        read_instructions(reader, record, "source");
    }
    else if (type->code == BINARY_P || type->code == BINARY_TEXT_P)
        read_predicate(reader, record);
    else if (type->code == BINARY_STRATEGY)
    {
        json_add(record, "fqcn", read_string(reader));
        json_add(record, "conf", read_items(reader, json_create(JSON_ARRAY, "g:Map"), 2));
    }
    else if (type->code < lengthof(members_by_code) && members_by_code[type->code] != NULL)
        read_members(reader, record, members_by_code[type->code]);
    else
        fail(UNSUPPORTED, "values of the type %s are not supported", type->name);
    return record;
}

static Json *
read_bare(Reader *reader, int code)
{
    const BinaryType *type = binary_type_of_code(code);

    if (type == NULL)
        fail(UNSUPPORTED, "values of GraphBinary's type 0x%02X are not supported", code);
    if (code == BINARY_LAMBDA)
        refuse_lambda();
    if (type->is_token)
        return json_scalar(JSON_STRING, type->name, json_text(read_whole(reader)));
    if (code == BINARY_LIST || code == BINARY_SET || code == BINARY_MAP)
        return read_items(reader, json_create(JSON_ARRAY, type->name), code == BINARY_MAP ? 2 : 1);
    if (code == BINARY_BULK_SET)
        return read_bulk_set(reader, json_create(JSON_ARRAY, type->name));

    Json *scalar = binary_read_scalar(reader->rest, type);

    return scalar != NULL ? scalar : read_record(reader, type);
}

static Json *
read_whole(Reader *reader)
{
    int code = (int) take_unsigned(reader->rest, 1);

    if (take_unsigned(reader->rest, 1) & 1)
        return json_create(JSON_NULL, NULL);
    check_nesting(reader->depth++);

    Json *value = read_bare(reader, code);

    reader->depth--;
    return value;
}

Json *
binary_read_bare(Text *rest, BinaryCode code)
{
    return read_bare(&(Reader){rest}, code);
}
