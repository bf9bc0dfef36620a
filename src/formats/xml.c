/* xml.c: drives expat over a source. */
#include "graticule.h"

#include <expat.h>

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "formats/xml.h"
#include "formats/xml_entities.h"
#include "geometry/io/xml_support.h"

/* No XML document can hold this character, so it cannot occur inside a namespace name. */
#define NAME_SEPARATOR '\x01'

struct XmlReader
{
    Input *input;
    const XmlHandlers *handlers;
    void *state;
    XML_Parser parser;
    MemoryContext scratch; /* the names of one tag */
    int depth;

    TextMap *entities;
    bool has_unread_dtd;
    bool keeps_markup;     /* during a start tag or an ATTLIST declaration */
    StringInfoData markup; /* as it is written, in UTF-8 */
};

/* Expat gives "local", "uri|local" or "uri|local|prefix". */
static XmlName
split_name(XmlReader *reader, const char *joined)
{
    if (strchr(joined, NAME_SEPARATOR) == NULL)
        return (XmlName){"", joined, ""};

    char *uri = MemoryContextStrdup(reader->scratch, joined);
    char *local = strchr(uri, NAME_SEPARATOR);
    *local++ = '\0';

    char *prefix = strchr(local, NAME_SEPARATOR);
    if (prefix == NULL)
        return (XmlName){uri, local, ""};
    *prefix++ = '\0';
    return (XmlName){uri, local, prefix};
}

static void
fail_as_undefined(const XmlReader *reader, TextPosition position, const char *entity)
{
    input_fail_at(reader->input, position, "undefined entity \"%s\"", entity);
}

static void
check_markup(XmlReader *reader, TextPosition position)
{
    const char *unknown =
        xml_unknown_entity(reader->entities, (RdfText){reader->markup.data, reader->markup.len});

    if (unknown != NULL)
        fail_as_undefined(reader, position, unknown);
    resetStringInfo(&reader->markup);
    reader->keeps_markup = false;
}

/* Expat's default handler, which gets what no other handler takes, and the DTD token by token. */
static void
on_markup(void *argument, const char *text, int length)
{
    XmlReader *reader = argument;
    RdfText token = {text, length};

    if (reader->depth == 0 && rdf_text_equal(token, RDF_TEXT("<!ATTLIST")))
        reader->keeps_markup = true;
    if (reader->keeps_markup)
        appendBinaryStringInfo(&reader->markup, text, length);
    if (reader->depth == 0 && reader->keeps_markup && rdf_text_equal(token, RDF_TEXT(">")))
        check_markup(reader, xml_position(reader));
}

static int
on_unread_dtd(void *argument)
{
    XmlReader *reader = argument;

    reader->has_unread_dtd = true;
    XML_SetDefaultHandlerExpand(reader->parser, on_markup);
    return XML_STATUS_OK;
}

static void
on_entity_declaration(void *argument, const char *name, int is_parameter, const char *text,
                      int length, const char *base, const char *system_id, const char *public_id,
                      const char *notation)
{
    XmlReader *reader = argument;

    if (!is_parameter && text != NULL)
        text_map_put(reader->entities, rdf_text(name), (RdfText){text, length});
}

static void
check_start_tag(XmlReader *reader)
{
    TextPosition position = xml_position(reader);

    reader->keeps_markup = true;
    XML_DefaultCurrent(reader->parser);
    check_markup(reader, position);
}

static void
on_start(void *argument, const char *name, const char **pairs)
{
    XmlReader *reader = argument;
    int count = 0;

    query_tick();
    if (++reader->depth > XML_DEPTH_LIMIT)
        fail(ERRCODE_STATEMENT_TOO_COMPLEX, "%s at line %lld nests deeper than the limit of %d",
             reader->input->format, (long long) xml_position(reader).line, XML_DEPTH_LIMIT);
    if (reader->has_unread_dtd)
        check_start_tag(reader);
    while (pairs[2 * count] != NULL)
        count++;

    XmlAttribute *attributes = MemoryContextAllocHuge(reader->scratch, count * sizeof(*attributes));
    for (int i = 0; i < count; i++)
        attributes[i] = (XmlAttribute){split_name(reader, pairs[2 * i]), pairs[2 * i + 1]};
    reader->handlers->start(reader->state, split_name(reader, name), attributes, count);
    MemoryContextReset(reader->scratch);
}

static void
on_end(void *argument, const char *name)
{
    XmlReader *reader = argument;

    reader->depth--;
    reader->handlers->end(reader->state, split_name(reader, name));
    MemoryContextReset(reader->scratch);
}

static void
on_text(void *argument, const char *text, int length)
{
    XmlReader *reader = argument;

    query_tick();
    reader->handlers->text(reader->state, text, length);
}

static void
on_declare(void *argument, const char *prefix, const char *uri)
{
    XmlReader *reader = argument;

    if (reader->handlers->declare != NULL)
        reader->handlers->declare(reader->state, prefix ? prefix : "", uri ? uri : "");
}

static void
on_comment(void *argument, const char *text)
{
    XmlReader *reader = argument;

    if (reader->handlers->comment != NULL)
        reader->handlers->comment(reader->state, text);
}

static void
on_instruction(void *argument, const char *target, const char *text)
{
    XmlReader *reader = argument;

    if (reader->handlers->instruction != NULL)
        reader->handlers->instruction(reader->state, target, text);
}

/* Left to itself expat would drop these two kinds of reference, and their text with them. */
static int
on_external_entity(XML_Parser parser, const char *context, const char *base, const char *system_id,
                   const char *public_id)
{
    XmlReader *reader = XML_GetUserData(parser);

    input_fail_at(reader->input, xml_position(reader), "external entity \"%s\" is not loaded",
                  system_id);
}

static void
on_skipped_entity(void *argument, const char *name, int is_parameter)
{
    XmlReader *reader = argument;

    if (!is_parameter)
        fail_as_undefined(reader, xml_position(reader), name);
}

XmlReader *
xml_open(Input *input, const XmlHandlers *handlers, void *state)
{
    static const char separator[] = {NAME_SEPARATOR, '\0'};
    XmlReader *reader = palloc(sizeof(XmlReader));

    input->unchecked = true;
    *reader = (XmlReader){
        .input = input,
        .handlers = handlers,
        .state = state,
        .parser = xml_parser_create(input->is_text ? "UTF-8" : NULL, separator),
        .scratch = AllocSetContextCreate(CurrentMemoryContext, "XML names", ALLOCSET_DEFAULT_SIZES),
        .entities = xml_entities_create(),
    };
    initStringInfo(&reader->markup);
    XML_SetUserData(reader->parser, reader);
    XML_SetReturnNSTriplet(reader->parser, true);
    XML_SetElementHandler(reader->parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader->parser, on_text);
    XML_SetStartNamespaceDeclHandler(reader->parser, on_declare);
    XML_SetCommentHandler(reader->parser, on_comment);
    XML_SetProcessingInstructionHandler(reader->parser, on_instruction);
    XML_SetExternalEntityRefHandler(reader->parser, on_external_entity);
    XML_SetSkippedEntityHandler(reader->parser, on_skipped_entity);
    XML_SetEntityDeclHandler(reader->parser, on_entity_declaration);
    XML_SetNotStandaloneHandler(reader->parser, on_unread_dtd);
    return reader;
}

/* Whether expat stopped at a byte that is not ASCII. */
static bool
has_bad_byte(const XmlReader *reader)
{
    int offset, size;
    const char *bytes = XML_GetInputContext(reader->parser, &offset, &size);

    return bytes != NULL && offset < size && IS_HIGHBIT_SET(bytes[offset]);
}

static bool
blames_encoding(const XmlReader *reader, enum XML_Error code)
{
    const Input *input = reader->input;

    return code == XML_ERROR_UNKNOWN_ENCODING || code == XML_ERROR_INCORRECT_ENCODING ||
           (code == XML_ERROR_INVALID_TOKEN && !input->is_text && has_bad_byte(reader));
}

static void
raise_parse_error(XmlReader *reader)
{
    enum XML_Error code = XML_GetErrorCode(reader->parser);

    if (code == XML_ERROR_NO_MEMORY || code == XML_ERROR_AMPLIFICATION_LIMIT_BREACH)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "%s at line %lld is too large to read: %s",
             reader->input->format, (long long) xml_position(reader).line, XML_ErrorString(code));
    input_fail_at(reader->input, xml_position(reader), "%s%s", XML_ErrorString(code),
                  blames_encoding(reader, code) ? "; " ENCODING_ADVICE : "");
}

void
xml_read(XmlReader *reader)
{
    Input *input = reader->input;
    int64 fed = 0;

    for (bool more = true; more;)
    {
        /* Expat scans an unfinished token from its start each time, so feed it as much again. */
        int64 pending = fed - Max(XML_GetCurrentByteIndex(reader->parser), 0);

        do
            more = input_fill(input);
        while (more && input->end - input->next < pending);

        int length = (int) (input->end - input->next);
        if (XML_Parse(reader->parser, input->next, length, !more) != XML_STATUS_OK)
            raise_parse_error(reader);
        memory_limit_reserve(length); /* a DTD takes memory without calling any handler */
        fed += length;
        input->next = input->end;
    }
}

TextPosition
xml_position(const XmlReader *reader)
{
    return (TextPosition){(int64) XML_GetCurrentLineNumber(reader->parser),
                          (int64) XML_GetCurrentColumnNumber(reader->parser) + 1};
}
