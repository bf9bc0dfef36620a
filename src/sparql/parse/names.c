/* names.c: the prefixes, variables and blank node labels that a request has used so far. */
#include "graticule.h"

#include "common/hashfn.h"

#include "sparql/parse/parser.h"
#include "store/graph.h"

typedef struct NameEntry
{
    RdfText text;
    char status;
    int number; /* of a variable or a blank node */
    int scope;  /* of a blank node; or the level that named a variable last */
    Prefix *prefix;
} NameEntry;

#define SH_PREFIX names
#define SH_ELEMENT_TYPE NameEntry
#define SH_KEY_TYPE RdfText
#define SH_KEY text
#define SH_HASH_KEY(table, key) hash_bytes((const unsigned char *) (key).data, (key).length)
#define SH_EQUAL(table, a, b) rdf_text_equal(a, b)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

struct NameTable
{
    names_hash *names;
};

NameTable *
name_table_create(void)
{
    NameTable *table = palloc(sizeof(NameTable));

    table->names = names_create(CurrentMemoryContext, 8, NULL);
    return table;
}

void
parser_begin_level(Parser *parser)
{
    parser->level = list_length(parser->request->levels);
    parser->request->levels = lappend(parser->request->levels, NIL);
}

SparqlQuery *
parser_begin_query(Parser *parser)
{
    parser->query = palloc0(sizeof(SparqlQuery));
    parser->variables = name_table_create();
    parser->blank_variables = NIL;
    parser->pattern_count = 0;
    parser_begin_level(parser);
    return parser->query;
}

void
parser_declare_prefix(Parser *parser, RdfText name, RdfText iri)
{
    bool found;
    NameEntry *entry = names_insert(parser->prefixes->names, name, &found);

    if (!found)
    {
        entry->prefix = palloc(sizeof(Prefix));
        entry->prefix->name = rdf_text_copy(name).data;
        parser->request->prefixes = lappend(parser->request->prefixes, entry->prefix);
    }
    entry->prefix->iri = rdf_text_copy(iri).data;
}

RdfText
parser_prefix_iri(Parser *parser, RdfText name, RdfText local)
{
    const NameEntry *entry = names_lookup(parser->prefixes->names, name);
    const RequestText *source = parser->source;

    if (entry != NULL)
        return rdf_text(entry->prefix->iri);

    BorrowedPrefix *borrowed = palloc(sizeof(BorrowedPrefix));

    *borrowed = (BorrowedPrefix){rdf_text_copy(name), rdf_text_copy(local)};
    if (source->borrow_prefix == NULL || !source->borrow_prefix(source->lender, borrowed))
        parser_fail(parser, "prefix \"%s:\" is not declared", rdf_text_excerpt(name));
    parser->request->borrowed = lappend(parser->request->borrowed, borrowed);
    if (borrowed->holds_for_all)
        parser_declare_prefix(parser, borrowed->name, rdf_text(borrowed->iri));
    return rdf_text(borrowed->iri);
}

static Variable
add_variable(SparqlQuery *query, char *name)
{
    if (list_length(query->variable_names) >= SPARQL_MAX_VARIABLES)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED,
             "SPARQL query has more than the limit of %d variables and blank nodes",
             SPARQL_MAX_VARIABLES);
    query->variable_names = lappend(query->variable_names, name);
    return list_length(query->variable_names) - 1;
}

Variable
parser_hidden_variable(Parser *parser)
{
    return add_variable(parser->query, NULL);
}

const char *
parser_variable_name(const Parser *parser, Variable variable)
{
    const char *name = list_nth(parser->query->variable_names, variable);

    return name == NULL ? NULL : rdf_text_excerpt(rdf_text(name));
}

Variable
parser_named_variable(Parser *parser, RdfText name)
{
    bool found;
    NameEntry *entry = names_insert(parser->variables->names, name, &found);
    ListCell *level = list_nth_cell(parser->request->levels, parser->level);

    if (!found)
        entry->number = add_variable(parser->query, pnstrdup(name.data, name.length));
    if (!found || entry->scope != parser->level)
        lfirst(level) =
            lappend(lfirst(level), list_nth(parser->query->variable_names, entry->number));
    entry->scope = parser->level;
    return entry->number;
}

Variable
parse_variable(Parser *parser)
{
    if (!parser_at(parser, RDF_TOKEN_VARIABLE))
        parser_expected(parser, "a variable");

    Variable variable = parser_named_variable(parser, parser->token.text);

    parser_advance(parser);
    return variable;
}

PatternTerm
parser_new_blank(Parser *parser)
{
    if (!(parser->syntax & ALLOW_BLANKS))
        parser_fail(parser, "a blank node is not allowed here");
    parser->blank_variables = lappend_int(parser->blank_variables, NO_VARIABLE);
    return (PatternTerm){.kind = PATTERN_BLANK, .blank = parser->query->blank_count++};
}

PatternTerm
parse_blank_label(Parser *parser)
{
    bool found;
    NameEntry *entry = names_insert(parser->blank_labels->names, parser->token.text, &found);

    if (!found || !(parser->syntax & ALLOW_BLANKS))
    {
        entry->number = parser_new_blank(parser).blank;
        entry->scope = parser->blank_scope;
    }
    else if (entry->scope != parser->blank_scope)
        parser_fail(parser, "blank node %s is already used in another pattern",
                    rdf_token_describe(&parser->token));
    parser_advance(parser);
    return (PatternTerm){.kind = PATTERN_BLANK, .blank = entry->number};
}
