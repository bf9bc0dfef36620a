/* rdfxml_reader.c: reads RDF/XML 1.2, in which elements stand by turns for nodes and properties. */
#include "graticule.h"

#include "utils/memutils.h"

#include "formats/rdf/characters.h"
#include "formats/rdf/load.h"
#include "formats/rdf/reader.h"
#include "formats/rdf/xml_literal.h"
#include "value/id_set.h"
#include "value/rdf/iri.h"

#define XML_NAMESPACE "http://www.w3.org/XML/1998/namespace"

/* Every open element may hold a base of its own. */
#define MAX_BASE_LENGTH 8192

/* The names in the rdf: namespace that are syntax. The first few are attributes. */
typedef enum Syntax
{
    SYNTAX_ID,
    SYNTAX_ABOUT,
    SYNTAX_RESOURCE,
    SYNTAX_PARSE_TYPE,
    SYNTAX_NODE_ID,
    SYNTAX_DATATYPE,
    SYNTAX_ANNOTATION,
    SYNTAX_ANNOTATION_NODE_ID,
    SYNTAX_RDF,
    SYNTAX_DESCRIPTION,
    SYNTAX_LI,
    SYNTAX_ABOUT_EACH,
    SYNTAX_ABOUT_EACH_PREFIX,
    SYNTAX_BAG_ID,
    NOT_SYNTAX
} Syntax;

static const char *const syntax_names[NOT_SYNTAX] = {
    "ID",       "about",      "resource",         "parseType", "nodeID",
    "datatype", "annotation", "annotationNodeID", "RDF",       "Description",
    "li",       "aboutEach",  "aboutEachPrefix",  "bagID",
};

#define BIT(syntax) (1 << (syntax))
#define HAS_PROPERTIES BIT(NOT_SYNTAX)
#define ANY_PROPERTY_ELEMENT                                                                       \
    (BIT(SYNTAX_ID) | BIT(SYNTAX_ANNOTATION) | BIT(SYNTAX_ANNOTATION_NODE_ID))

typedef struct Attributes
{
    int present; /* a BIT for each kind */
    const char *value[NOT_SYNTAX + 1];
    const XmlAttribute *all;
    int count;
} Attributes;

/* What an element may still contain. */
typedef enum Content
{
    CONTENT_DOCUMENT,
    CONTENT_NODES,
    CONTENT_PROPERTIES,
    CONTENT_TEXT_OR_NODE,
    CONTENT_TEXT,
    CONTENT_NOTHING,
    CONTENT_COLLECTION,
    CONTENT_TRIPLE,
    CONTENT_XML,
    CONTENT_IGNORED
} Content;

/* What an element passes on to those inside it. */
typedef struct Scope
{
    RdfText base;
    RdfText language;
    RdfDirection direction;
    bool has_version;      /* RDF 1.2's features need rdf:version */
    struct Frame *quoting; /* takes the triples, within rdf:parseType="Triple" */
} Scope;

/* An open element. Frames are kept, with their memory contexts, for the next of their depth. */
typedef struct Frame
{
    struct Frame *parent;
    struct Frame *child;
    MemoryContext memory;
    Scope scope;
    Content content;

    TermId node;      /* the subject of the properties inside, or a property's object once known */
    int64 item_count; /* of rdf:li */

    /* Of a property element. */
    TermId predicate;
    TermId statement; /* rdf:ID */
    TermId reifier;
    RdfText datatype;
    RdfList list;
    XmlLiteral *literal;
} Frame;

typedef struct Reader
{
    RdfLoad load;
    Input *input;
    XmlReader *xml;
    Frame *frame;
    StringInfoData text; /* of the innermost property element */
    IdSet *used_ids;
} Reader;

#define refuse(reader, ...) input_fail_at((reader)->input, xml_position((reader)->xml), __VA_ARGS__)

static const char *
excerpt(const char *text)
{
    return rdf_text_excerpt(rdf_text(text));
}

static bool
is_named(XmlName name, const char *uri, const char *local)
{
    return strcmp(name.local, local) == 0 && strcmp(name.uri, uri) == 0;
}

static Syntax
syntax_of(XmlName name)
{
    Syntax syntax = strcmp(name.uri, RDF_NAMESPACE) == 0 ? SYNTAX_ID : NOT_SYNTAX;

    while (syntax < NOT_SYNTAX && strcmp(name.local, syntax_names[syntax]) != 0)
        syntax++;
    return syntax;
}

bool
rdfxml_is_syntax_name(const char *local)
{
    return syntax_of((XmlName){RDF_NAMESPACE, local}) != NOT_SYNTAX;
}

static RdfText
resolve(Reader *reader, const char *reference)
{
    RdfText base = reader->frame->scope.base;
    const char *problem = rdf_reference_problem(base, rdf_text(reference));

    if (problem != NULL)
        refuse(reader, "%s", problem);
    if (!iri_has_legal_characters(rdf_text(reference)))
        refuse(reader, "\"%s\" has a character that an IRI cannot hold", excerpt(reference));
    return iri_resolve(base, rdf_text(reference));
}

static TermId
reference_id(Reader *reader, const char *reference)
{
    return rdf_load_term(&reader->load, rdf_iri(resolve(reader, reference)));
}

static TermId
name_id(Reader *reader, XmlName name)
{
    if (!iri_is_absolute(rdf_text(name.uri)))
        refuse(reader, "\"%s\" is in no namespace that is an absolute IRI", excerpt(name.local));

    char *iri = psprintf("%s%s", name.uri, name.local);
    TermId id = reference_id(reader, iri);
    pfree(iri);
    return id;
}

static bool
starts_xml_name(int32 c)
{
    return is_name_letter(c) || c == '_';
}

static void
require_xml_name(Reader *reader, const char *name)
{
    if (!is_name(rdf_text(name), starts_xml_name))
        refuse(reader, "\"%s\" is not an XML name, as an id must be", excerpt(name));
}

/* The IRI that an rdf:ID defines. */
static TermId
defined_id(Reader *reader, const char *name)
{
    require_xml_name(reader, name);

    TermId id = reference_id(reader, psprintf("#%s", name));
    if (!id_set_add(reader->used_ids, id))
        refuse(reader, "rdf:ID \"%s\" is used twice", excerpt(name));
    return id;
}

/* The node that a reference or a label names; TERM_NONE if both are NULL. */
static TermId
named_node(Reader *reader, const char *reference, const char *label)
{
    if (reference != NULL && label != NULL)
        refuse(reader, "a node cannot have both an IRI and a blank node's label");
    if (label == NULL)
        return reference == NULL ? TERM_NONE : reference_id(reader, reference);
    require_xml_name(reader, label);

    /* Turtle's labels cannot end in a dot, and XML's cannot start with a digit. */
    if (label[strlen(label) - 1] == '.')
        label = psprintf("0%s0", label);
    return blank_node_labelled(reader->load.blank_nodes, rdf_text(label));
}

static TermId
plain_literal(Reader *reader, RdfText text)
{
    const Scope *scope = &reader->frame->scope;
    RdfDirection direction = scope->has_version ? scope->direction : RDF_NO_DIRECTION;

    if (scope->language.length == 0)
        return rdf_load_term(&reader->load, rdf_literal(text, XSD_STRING));
    return rdf_load_term(&reader->load, rdf_language_literal(text, scope->language, direction));
}

static void
emit(Reader *reader, Frame *quoting, const TermId triple[3])
{
    if (quoting == NULL)
        rdf_load_triple(&reader->load, triple[0], triple[1], triple[2]);
    else if (quoting->node != TERM_NONE)
        refuse(reader, "a triple term holds only one triple");
    else
        quoting->node = rdf_triple_id(reader->load.graph, triple, MISSING_IS_ADDED);
}

static void
describe(Reader *reader, TermId subject, TermId predicate, TermId object)
{
    emit(reader, reader->frame->scope.quoting, (TermId[]){subject, predicate, object});
}

/* The oldest documents leave the namespace off five of RDF's attributes. */
static XmlName
attribute_name(XmlName name)
{
    XmlName qualified = {RDF_NAMESPACE, name.local, name.prefix};

    if (*name.uri == '\0' &&
        (syntax_of(qualified) <= SYNTAX_PARSE_TYPE || strcmp(name.local, "type") == 0))
        return qualified;
    return name;
}

/* Whether an attribute says nothing about the graph, except through the scope. */
static bool
is_scope_attribute(XmlName name)
{
    return pg_strncasecmp(*name.uri == '\0' ? name.local : name.prefix, "xml", 3) == 0 ||
           is_named(name, RDF_NAMESPACE, "version") || is_named(name, ITS_NAMESPACE, "dir") ||
           is_named(name, ITS_NAMESPACE, "version");
}

static void
apply_to_scope(Reader *reader, const XmlAttribute *attribute)
{
    Scope *scope = &reader->frame->scope;
    RdfText value = rdf_text(attribute->value);

    if (is_named(attribute->name, XML_NAMESPACE, "base"))
    {
        scope->base = rdf_text_copy(resolve(reader, attribute->value));
        if (scope->base.length > MAX_BASE_LENGTH)
            fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "xml:base is longer than the limit of %d bytes",
                 MAX_BASE_LENGTH);
    }
    else if (is_named(attribute->name, XML_NAMESPACE, "lang"))
    {
        if (value.length > 0 && !rdf_language_is_valid(value))
            refuse(reader, "malformed language tag \"%s\"", excerpt(attribute->value));
        scope->language = rdf_text_copy(value);
    }
    else if (is_named(attribute->name, ITS_NAMESPACE, "dir"))
        scope->direction = rdf_direction_from_name(value);
    else if (is_named(attribute->name, RDF_NAMESPACE, "version"))
        scope->has_version = true;
}

static Attributes
read_attributes(Reader *reader, const XmlAttribute *all, int count)
{
    Attributes attributes = {.all = all, .count = count};

    for (int i = 0; i < count; i++)
    {
        Syntax syntax = syntax_of(attribute_name(all[i].name));

        if (is_scope_attribute(all[i].name))
            apply_to_scope(reader, &all[i]);
        else
        {
            attributes.present |= BIT(syntax);
            attributes.value[syntax] = all[i].value;
        }
    }
    return attributes;
}

static void
allow_only(Reader *reader, const Attributes *attributes, int allowed)
{
    for (int syntax = 0; syntax < NOT_SYNTAX; syntax++)
        if (attributes->present & ~allowed & BIT(syntax))
            refuse(reader, "the attribute rdf:%s is not allowed here", syntax_names[syntax]);
    if (attributes->present & ~allowed)
        refuse(reader, "attributes that state properties are not allowed here");
}

static void
describe_by_attributes(Reader *reader, TermId node, const Attributes *attributes)
{
    for (int i = 0; i < attributes->count; i++)
    {
        XmlName name = attribute_name(attributes->all[i].name);
        const char *value = attributes->all[i].value;

        if (is_scope_attribute(name) || syntax_of(name) != NOT_SYNTAX)
            continue;
        describe(reader, node, name_id(reader, name),
                 is_named(name, RDF_NAMESPACE, "type") ? reference_id(reader, value)
                                                       : plain_literal(reader, rdf_text(value)));
    }
}

static Syntax
element_syntax(Reader *reader, XmlName name, Syntax allowed, const char *role)
{
    Syntax syntax = syntax_of(name);

    if (syntax != NOT_SYNTAX && syntax != allowed)
        refuse(reader, "rdf:%s cannot name %s", name.local, role);
    return syntax;
}

static TermId
start_node(Reader *reader, XmlName name, const Attributes *attributes)
{
    Frame *frame = reader->frame;
    const char *const *value = attributes->value;
    Syntax syntax = element_syntax(reader, name, SYNTAX_DESCRIPTION, "a node");

    allow_only(reader, attributes,
               HAS_PROPERTIES |
                   (value[SYNTAX_ID] ? BIT(SYNTAX_ID) : BIT(SYNTAX_ABOUT) | BIT(SYNTAX_NODE_ID)));
    frame->content = CONTENT_PROPERTIES;
    frame->node = value[SYNTAX_ID] ? defined_id(reader, value[SYNTAX_ID])
                                   : named_node(reader, value[SYNTAX_ABOUT], value[SYNTAX_NODE_ID]);
    if (frame->node == TERM_NONE)
        frame->node = blank_node_new(reader->load.blank_nodes);
    if (syntax != SYNTAX_DESCRIPTION)
        describe(reader, frame->node, rdf_load_name(&reader->load, "type"), name_id(reader, name));
    describe_by_attributes(reader, frame->node, attributes);
    return frame->node;
}

static void
start_parse_type(Reader *reader, const char *type)
{
    Frame *frame = reader->frame;

    if (strcmp(type, "Resource") == 0)
    {
        frame->content = CONTENT_PROPERTIES;
        frame->node = blank_node_new(reader->load.blank_nodes);
    }
    else if (strcmp(type, "Collection") == 0)
        frame->content = CONTENT_COLLECTION;
    else if (strcmp(type, "Triple") == 0)
    {
        frame->content = frame->scope.has_version ? CONTENT_TRIPLE : CONTENT_IGNORED;
        frame->scope.quoting = frame;
    }
    else
    {
        frame->content = CONTENT_XML;
        frame->datatype = RDF_TEXT(RDF_NAMESPACE "XMLLiteral");
        frame->literal = xml_literal_create(&reader->text);
    }
}

static void
start_property(Reader *reader, XmlName name, const Attributes *attributes)
{
    const int names_object = BIT(SYNTAX_RESOURCE) | BIT(SYNTAX_NODE_ID) | HAS_PROPERTIES;
    const char *const *value = attributes->value;
    Frame *frame = reader->frame;

    if (element_syntax(reader, name, SYNTAX_LI, "a property") == SYNTAX_LI)
        name.local = psprintf("_%lld", (long long) ++frame->parent->item_count);
    allow_only(reader, attributes,
               ANY_PROPERTY_ELEMENT | (value[SYNTAX_PARSE_TYPE] ? BIT(SYNTAX_PARSE_TYPE)
                                       : value[SYNTAX_DATATYPE] ? BIT(SYNTAX_DATATYPE)
                                                                : names_object));
    frame->predicate = name_id(reader, name);
    frame->statement = value[SYNTAX_ID] ? defined_id(reader, value[SYNTAX_ID]) : TERM_NONE;
    frame->reifier = named_node(reader, value[SYNTAX_ANNOTATION], value[SYNTAX_ANNOTATION_NODE_ID]);
    frame->content = CONTENT_TEXT_OR_NODE;
    resetStringInfo(&reader->text);

    if (value[SYNTAX_PARSE_TYPE])
        start_parse_type(reader, value[SYNTAX_PARSE_TYPE]);
    else if (value[SYNTAX_DATATYPE])
    {
        frame->content = CONTENT_TEXT;
        frame->datatype = rdf_text_copy(resolve(reader, value[SYNTAX_DATATYPE]));
    }
    else if (attributes->present & names_object)
    {
        frame->content = CONTENT_NOTHING;
        frame->node = named_node(reader, value[SYNTAX_RESOURCE], value[SYNTAX_NODE_ID]);
        if (frame->node == TERM_NONE)
            frame->node = blank_node_new(reader->load.blank_nodes);
        describe_by_attributes(reader, frame->node, attributes);
    }
}

static TermId
property_object(Reader *reader, Frame *frame)
{
    RdfText text = {reader->text.data, reader->text.len};

    if (frame->content == CONTENT_COLLECTION)
        return rdf_load_list_end(&reader->load, &frame->list);
    if (frame->content == CONTENT_TEXT_OR_NODE)
        return plain_literal(reader, text);
    if (frame->content == CONTENT_TEXT || frame->content == CONTENT_XML)
    {
        RdfTerm literal = rdf_typed_literal(text, frame->datatype);

        if (rdf_datatype_has_language(literal.datatype))
            refuse(reader, "a literal of this datatype is written with xml:lang");
        return rdf_load_term(&reader->load, literal);
    }
    if (frame->node == TERM_NONE)
        refuse(reader, "a triple term needs a triple");
    return frame->node;
}

static void
end_property(Reader *reader, Frame *frame)
{
    RdfLoad *load = &reader->load;
    TermId triple[3] = {frame->parent->node, frame->predicate, property_object(reader, frame)};

    emit(reader, frame->parent->scope.quoting, triple);
    if (frame->reifier != TERM_NONE)
        rdf_load_reifier(load, frame->reifier, triple);
    if (frame->statement == TERM_NONE)
        return;
    describe(reader, frame->statement, rdf_load_name(load, "type"),
             rdf_load_name(load, "Statement"));
    describe(reader, frame->statement, rdf_load_name(load, "subject"), triple[0]);
    describe(reader, frame->statement, rdf_load_name(load, "predicate"), triple[1]);
    describe(reader, frame->statement, rdf_load_name(load, "object"), triple[2]);
}

static void
require_space(Reader *reader, const char *text, int length)
{
    for (int i = 0; i < length; i++)
        if (text[i] != ' ' && text[i] != '\t' && text[i] != '\n' && text[i] != '\r')
            refuse(reader, "unexpected text \"%s\"",
                   rdf_text_excerpt((RdfText){text + i, length - i}));
}

static void
start_element(Reader *reader, XmlName name, const Attributes *attributes)
{
    Frame *parent = reader->frame->parent;

    if (parent->content == CONTENT_DOCUMENT && syntax_of(name) == SYNTAX_RDF)
    {
        allow_only(reader, attributes, 0);
        reader->frame->content = CONTENT_NODES;
    }
    else if (parent->content == CONTENT_PROPERTIES)
        start_property(reader, name, attributes);
    else if (parent->content == CONTENT_TEXT || parent->content == CONTENT_NOTHING)
        refuse(reader, "unexpected element \"%s\" in a property that has its value",
               excerpt(name.local));
    else if (parent->content == CONTENT_COLLECTION)
        rdf_load_list_item(&reader->load, &parent->list, start_node(reader, name, attributes));
    else if (parent->content == CONTENT_TEXT_OR_NODE)
    {
        require_space(reader, reader->text.data, reader->text.len);
        parent->node = start_node(reader, name, attributes);
        parent->content = CONTENT_NOTHING;
    }
    else
        start_node(reader, name, attributes);
}

static Frame *
push_frame(Reader *reader)
{
    Frame *parent = reader->frame;

    if (parent->child == NULL)
    {
        parent->child = MemoryContextAllocZero(reader->load.memory, sizeof(Frame));
        parent->child->memory =
            AllocSetContextCreate(reader->load.memory, "RDF/XML element", ALLOCSET_SMALL_SIZES);
    }

    Frame *frame = parent->child;
    *frame = (Frame){parent, frame->child, frame->memory, parent->scope, CONTENT_IGNORED};
    return reader->frame = frame;
}

static void
on_start(void *state, XmlName name, const XmlAttribute *all, int count)
{
    Reader *reader = state;
    Frame *parent = reader->frame;
    Frame *frame = parent->content == CONTENT_XML ? parent : push_frame(reader);
    MemoryContext caller = MemoryContextSwitchTo(frame->memory);

    if (parent->content == CONTENT_XML)
        xml_literal_start(frame->literal, name, all, count);
    else if (parent->content != CONTENT_IGNORED)
    {
        Attributes attributes = read_attributes(reader, all, count);

        start_element(reader, name, &attributes);
    }
    MemoryContextSwitchTo(caller);
}

static void
on_end(void *state, XmlName name)
{
    Reader *reader = state;
    Frame *frame = reader->frame;

    if (frame->content == CONTENT_XML && xml_literal_depth(frame->literal) > 0)
    {
        xml_literal_end(frame->literal, name);
        return;
    }

    MemoryContext caller = MemoryContextSwitchTo(frame->memory);
    if (frame->predicate != TERM_NONE && frame->content != CONTENT_IGNORED)
        end_property(reader, frame);
    MemoryContextSwitchTo(caller);
    MemoryContextReset(frame->memory);
    reader->frame = frame->parent;
}

static void
on_text(void *state, const char *text, int length)
{
    Reader *reader = state;
    Content content = reader->frame->content;

    rdf_check_text_length((int64) reader->text.len + length);
    if (content == CONTENT_XML)
        xml_literal_text(reader->frame->literal, text, length);
    else if (content == CONTENT_TEXT || content == CONTENT_TEXT_OR_NODE)
        appendBinaryStringInfo(&reader->text, text, length);
    else if (content != CONTENT_IGNORED)
        require_space(reader, text, length);
}

static void
on_declare(void *state, const char *prefix, const char *uri)
{
    Reader *reader = state;

    rdf_load_prefix(&reader->load, rdf_text(prefix), rdf_text(uri));
}

static void
on_comment(void *state, const char *text)
{
    Reader *reader = state;

    if (reader->frame->content == CONTENT_XML)
        appendStringInfo(&reader->text, "<!--%s-->", text);
}

static void
on_instruction(void *state, const char *target, const char *text)
{
    Reader *reader = state;

    if (reader->frame->content == CONTENT_XML)
        appendStringInfo(&reader->text, "<?%s%s%s?>", target, *text ? " " : "", text);
}

int64
rdfxml_load(const LoadRequest *request)
{
    static const XmlHandlers handlers = {on_start,   on_end,     on_text,
                                         on_declare, on_comment, on_instruction};
    Reader reader = {.load = rdf_load_begin(request), .input = request->input};
    Frame document = {.scope.base = reader.load.base_iri, .content = CONTENT_DOCUMENT};
    MemoryContext caller = MemoryContextSwitchTo(reader.load.memory);

    reader.frame = &document;
    reader.used_ids = id_set_create(reader.load.memory);
    initStringInfo(&reader.text);
    reader.xml = xml_open(request->input, &handlers, &reader);
    xml_read(reader.xml);
    MemoryContextSwitchTo(caller);
    return rdf_load_finish(&reader.load);
}
