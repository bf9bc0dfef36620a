/* reader.c: loads JSON-LD. A document that is an array is read an item at a time. */
#include "graticule.h"

#include "formats/jsonld/to_rdf.h"
#include "formats/rdf/reader.h"

/* False at the end of the input. */
static bool
skip_white_space(Input *input)
{
    do
        input->next += strspn(input->next, " \t\r\n");
    while (input->next == input->end && input_fill(input));
    return input->next < input->end;
}

static bool
take(Input *input, char character)
{
    if (!skip_white_space(input) || *input->next != character)
        return false;
    input->next++;
    return true;
}

/* Brings the next value into the window, and returns its text. The lexer checks that later. */
static RdfText
next_value(Input *input)
{
    bool in_string = false, is_escaped = false;
    int64 depth = 0;
    int length = 0;

    for (; input->next + length < input->end || input_fill(input); length++)
    {
        char byte = input->next[length];

        if (in_string)
        {
            in_string = is_escaped || byte != '"';
            is_escaped = !is_escaped && byte == '\\';
        }
        else if (depth == 0 && (byte == ',' || byte == ']' || byte == '}'))
            break;
        else
        {
            in_string = byte == '"';
            depth += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
        }
    }
    return (RdfText){input->next, length};
}

static void
load_next_value(QuadMaker *maker, const ActiveContext *initial, bool is_whole_document)
{
    Processor *processor = maker->processor;
    Input *input = processor->input;
    RdfText text = next_value(input);
    MemoryContext outer = MemoryContextSwitchTo(processor->memory[FOR_TOP_ITEM]);
    Json json = json_parse_window(input, text);

    if (is_whole_document && json.kind != JSON_OBJECT)
        input_fail(input, json.at, "expected an object or an array");
    processor->reading = FOR_TOP_ITEM;
    jsonld_load_value(maker, initial, &json, is_whole_document);
    input->next += text.length;
    MemoryContextSwitchTo(outer);
    processor_forget(processor, FOR_TOP_ITEM);
    rdf_load_between_statements(&processor->load);
}

static void
load_document(QuadMaker *maker)
{
    Input *input = maker->processor->input;
    const ActiveContext *initial = context_initial(maker->processor);

    if (!take(input, '['))
        load_next_value(maker, initial, true);
    else if (!take(input, ']'))
    {
        do
            load_next_value(maker, initial, false);
        while (take(input, ','));
        if (!take(input, ']'))
            input_fail(input, input->next, "expected \",\" or \"]\"");
    }
    if (skip_white_space(input))
        input_fail(input, input->next, "expected the end");
}

int64
jsonld_load(const LoadRequest *request)
{
    Processor processor = processor_begin(request);
    MemoryContext outer = MemoryContextSwitchTo(processor.memory[FOR_LOAD]);

    load_document(&(QuadMaker){&processor, map_create(0)});
    if (processor.dropped_count > 0)
        load_warn(request,
                  psprintf("JSON-LD left out %lld %s %s", (long long) processor.dropped_count,
                           processor.dropped_count == 1 ? "entry:" : "entries, such as",
                           processor.first_dropped));
    MemoryContextSwitchTo(outer);
    return rdf_load_finish(&processor.load);
}
