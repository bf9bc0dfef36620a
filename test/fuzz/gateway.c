/* gateway.c: libFuzzer's way into each of the gateway's decoders. FUZZ_TARGET names the one to run.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "base/options.h"
#include "bolt/chunks.h"
#include "bolt/packstream.h"
#include "gremlin/bytecode.h"
#include "gremlin/message.h"
#include "http/fields.h"
#include "sparql/formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static Dechunker dechunker;
static Batch batch;

static void
fuzz_bolt(Text input)
{
    while (dechunk(&dechunker, &input))
    {
        Text message = buffer_text(&dechunker.message);
        int count;

        unpack_structure(&message, &count);
        while (count-- > 0)
            json_write_parameter(&(Buffer){0}, unpack(&message));
        buffer_clear(&dechunker.message);
    }
}

/* Outside its step labels, a translation may hold only names and punctuation. */
static void
check_query(Text query)
{
    bool in_label = false;

    for (size_t i = 0; i < query.length; i++)
    {
        char byte = query.data[i];

        in_label ^= byte == '"';
        if (!in_label && (byte == '\0' || strchr("\"._,:()[]{}", byte) == NULL) &&
            !(byte >= '0' && byte <= '9') && !((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'))
            abort();
    }
    if (in_label)
        abort();
}

static void
fuzz_request(Text input, bool is_text)
{
    Request request = {0};

    request_read(&request, input, is_text);
    response_write(&request, STATUS_NO_CONTENT, NULL, NULL);
    for (Entry entry = {0}; next_entry(json_get(request.arguments, "bindings"), &entry);)
        json_write_parameter(&(Buffer){0}, entry.value);
    check_query(bytecode_translate(json_require(request.arguments, "gremlin")).query);
    bytecode_is_profiled(json_get(request.arguments, "gremlin"));
}

static void
fuzz_graphbinary(Text input)
{
    fuzz_request(input, false);
}

static void
fuzz_graphson(Text input)
{
    fuzz_request(input, true);
}

/* The first byte chooses the encoding and the options. */
static void
fuzz_gremlin_rows(Text input)
{
    uint64_t choice = take_unsigned(&input, 1);

    batch = (Batch){&(Request){choice & 1}, choice & 2, choice & 4, choice & 8, LASTING_BUFFER};
    batch_add(&batch, (Text){memory_copy(input), input.length});
}

static void
fuzz_cypher_rows(Text input)
{
    json_foreach (value, json_parse(input))
        pack_result(&(Buffer){0}, value);
}

static void
fuzz_http(Text input)
{
    Text first = text_split(&input, "\n");

    offer_names(formats_accepted(first));
    header_lists(first, "websocket");
    form_value(form_parse(first, NULL), "query");
    if (input.data == NULL)
        base64_decode(first);
    for (const Part *part = multipart_parse(input, header_parameter(first, "boundary"));
         part != NULL; part = part->next)
        format_of_document(part->type, part->file_name);
}

static const struct
{
    const char *name;
    void (*run)(Text input);
} targets[] = {
    {"bolt", fuzz_bolt},
    {"graphbinary", fuzz_graphbinary},
    {"graphson", fuzz_graphson},
    {"gremlin-rows", fuzz_gremlin_rows},
    {"cypher-rows", fuzz_cypher_rows},
    {"http", fuzz_http},
};

static void
run_target(void *input)
{
    for (size_t i = 0; i < lengthof(targets); i++)
        if (strcmp(targets[i].name, getenv("FUZZ_TARGET")) == 0)
            targets[i].run(*(Text *) input);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Failure failure;

    dechunker = (Dechunker){LASTING_BUFFER, options.max_message};
    attempt(run_target, &(Text){(const char *) data, size}, &failure);
    buffer_free(&dechunker.message);
    buffer_free(&batch.items);
    memory_release_all();
    return 0;
}
