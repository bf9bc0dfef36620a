/* parser.c: reads statements and chains of steps, and gives each modulator to its step. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "gremlin/parse/grammar.h"
#include "gremlin/parse/parser.h"
#include "gremlin/parse/signature.h"
#include "gremlin/parse/step_def.h"
#include "gremlin/parse/syntax.h"
#include "gremlin/plan/strategy.h"

static const StepDef configuration_methods[] = {
    {"with", "sv?"},
    {"withBulk", "b"},
    {"withComputer", ""},
    {"withPath", ""},
    {"withSack", "vF?"},
    {"withSideEffect", "svF?"},
    {0},
};

static const StepDef terminal_methods[] = {
    {"explain", ""}, {"hasNext", ""},   {"iterate", ""},
    {"next", "i?"},  {"toBulkSet", ""}, {"toList", ""},
    {"toSet", ""},   {"tryNext", ""},   {0},
};

void
grammar_expected(const Parser *parser, const char *what)
{
    const Lexeme *found = parser->at;

    if (found->kind == LEXEME_END)
        fail_syntax(parser->text, found->offset, "expected %s but the query ends", what);
    fail_syntax(parser->text, found->offset, "expected %s but found \"%s\"", what,
                text_excerpt(parser->text + found->offset, found->length));
}

void
grammar_unknown(const Parser *parser, const Lexeme *name, const char *kind,
                const Spelling *spelling)
{
    ereport(ERROR, (errcode(ERRCODE_SYNTAX_ERROR),
                    errmsg("unknown Gremlin %s \"%s\" at %s", kind,
                           text_excerpt(name->value.string, name->value.length),
                           gremlin_position(parser->text, name->offset)),
                    errhint_spelling(spelling)));
}

const Lexeme *
grammar_expect(Parser *parser, int kind, const char *what)
{
    if (parser->at->kind != kind)
        grammar_expected(parser, what);
    return parser->at++;
}

ValueList *
parse_call_arguments(Parser *parser, const char *signatures)
{
    const Lexeme *name = parser->at++;
    int first_variable = list_length(parser->variables);
    ValueList *arguments = parse_arguments(parser);

    grammar_resolve_arguments(parser, name, signatures, arguments, first_variable);
    if (!signature_accepts(signatures, arguments->items, arguments->count))
        ereport(ERROR, (errcode(ERRCODE_SYNTAX_ERROR),
                        errmsg("wrong arguments for %s() at %s", name->value.string,
                               gremlin_position(parser->text, name->offset)),
                        errhint("Its forms are: %s.",
                                signature_describe(name->value.string, signatures))));
    return arguments;
}

static const StepDef *
find_method(const StepDef *methods, const Lexeme *name)
{
    for (; methods->name != NULL; methods++)
        if (lexeme_is_name(name, methods->name))
            return methods;
    return NULL;
}

static void
consider_methods(Spelling *spelling, const StepDef *methods)
{
    for (; methods->name != NULL; methods++)
        spelling_consider(spelling, methods->name);
}

static Step *
parse_method(Parser *parser, const StepDef *def, const char *signatures)
{
    const Lexeme *name = parser->at;
    ValueList *arguments = parse_call_arguments(parser, signatures);
    Step *step = palloc0(sizeof(Step));

    *step = (Step){def, arguments->count, arguments->items, .offset = name->offset};
    if (step->count > 0 && strchr(def->signatures, 'S') != NULL)
    {
        step->local = value_is_token(step->arguments[0], TOKEN_SCOPE_LOCAL);
        if (step->local || value_is_token(step->arguments[0], TOKEN_SCOPE_GLOBAL))
        {
            step->arguments++;
            step->count--;
        }
    }
    return step;
}

/* After a step that has ends, such as addE(), to() names an end and never a Direction. */
static const char *
signatures_after(const StepDef *def, const List *steps)
{
    bool is_end = strcmp(def->name, "to") == 0 && steps != NIL && step_takes(llast(steps), "to");

    return is_end ? "x" : def->signatures;
}

static Step *
parse_step(Parser *parser, const List *earlier)
{
    const Lexeme *name = parser->at;

    if (name->kind != LEXEME_NAME)
        grammar_expected(parser, "a step");

    const StepDef *def = step_find(name->value.string, name->value.length);
    if (def != NULL && (def->flags & STEP_INTERNAL) == 0)
        return parse_method(parser, def, signatures_after(def, earlier));

    Spelling spelling = spelling_start(name->value.string);
    ListCell *cell;
    foreach (cell, step_definitions())
        if ((((StepDef *) lfirst(cell))->flags & STEP_INTERNAL) == 0)
            spelling_consider(&spelling, ((StepDef *) lfirst(cell))->name);
    consider_methods(&spelling, terminal_methods);
    consider_methods(&spelling, configuration_methods);
    spelling_consider(&spelling, "withStrategies");
    spelling_consider_functions(&spelling);
    grammar_unknown(parser, name, "step", &spelling);
}

static Step *
append_step(Traversal *traversal, Step *step)
{
    traversal->steps = lappend(traversal->steps, step);
    return step;
}

static void
attach_labels(Parser *parser, Step *step, Step *labels)
{
    for (int i = 0; i < labels->count; i++)
    {
        if (labels->arguments[i].type != VALUE_STRING)
            fail_syntax(parser->text, labels->offset, "as() needs its labels written as strings");
        step->labels = lappend(step->labels, &labels->arguments[i]);
    }
}

/* emit(), until() and times() may stand on either side of their repeat(). */
static void
attach_to_repeat(Traversal *traversal, Step *last, Step *modulator)
{
    bool taken = true;

    if (step_is(last, "repeat"))
        taken = step_is(modulator, "emit") ? step_modulator(last, "emit") != NULL
                                           : step_modulator(last, "until") != NULL ||
                                                 step_modulator(last, "times") != NULL;
    if (taken)
        last = append_step(traversal, step_make("repeat", 0));
    modulator->leads = last->count == 0;
    last->modulators = lappend(last->modulators, modulator);
}

/* Some forms of a step have no use for the by() that its other forms take. */
static bool
ignores_by(const Step *step)
{
    if (step_is(step, "select"))
        return step->count == 1 && step->arguments[0].type == VALUE_TOKEN;
    return step_is(step, "sack") ? step->count == 0 : step->local && !step_is(step, "order");
}

static void
attach_modulator(Parser *parser, Step *step, Step *modulator)
{
    if (step_is(modulator, "by") && ignores_by(step))
        fail_syntax(parser->text, modulator->offset, "by() cannot follow %s",
                    step_to_cstring(step));
    if ((step_is(modulator, "from") || step_is(modulator, "to")) &&
        step_modulator(step, modulator->def->name) != NULL)
        fail_syntax(parser->text, modulator->offset, "%s() has a second %s()", step->def->name,
                    modulator->def->name);
    if (step_is(modulator, "with") && modulator->arguments[0].type == VALUE_STRING)
        grammar_check_option(parser, step, modulator);
    step->modulators = lappend(step->modulators, modulator);
}

static void
add_step(Parser *parser, Traversal *traversal, Step *step)
{
    Step *last = traversal->steps == NIL ? NULL : llast(traversal->steps);
    bool is_hop = step_is(step, "to") && step->arguments[0].type == VALUE_TOKEN &&
                  signature_accepts("Dn*", step->arguments, step->count);
    bool taken = last != NULL && !is_hop && step_takes(last, step->def->name);

    if (step_is(step, "as"))
        attach_labels(parser, last != NULL ? last : append_step(traversal, step_make("start", 0)),
                      step);
    else if (step_is(step, "emit") || step_is(step, "until") ||
             (step_is(step, "times") && (!taken || step_is(last, "repeat"))))
        attach_to_repeat(traversal, last, step);
    else if (step_is(step, "repeat") && step_is(last, "repeat") && last->count == 0)
    {
        last->count = step->count;
        last->arguments = step->arguments;
    }
    else if (taken)
        attach_modulator(parser, last, step);
    else if ((step->def->flags & STEP_MODULATOR) == 0 && (is_hop || !step_is(step, "to")))
        append_step(traversal, step);
    else if (last == NULL)
        fail_syntax(parser->text, step->offset, "%s() has no step to modulate", step->def->name);
    else
        fail_syntax(parser->text, step->offset, "%s() cannot follow %s()", step->def->name,
                    last->def->name);
}

static bool
at_method(const Parser *parser, const char *name)
{
    return parser->at->kind == '.' && lexeme_is_name(parser->at + 1, name);
}

Traversal *
parse_chain(Parser *parser)
{
    Traversal *traversal = traversal_make(NIL).opaque;

    do
    {
        query_tick();
        add_step(parser, traversal, parse_step(parser, traversal->steps));
    } while (parser->at->kind == '.' && find_method(terminal_methods, parser->at + 1) == NULL &&
             !at_method(parser, "toString") && grammar_accept(parser, '.'));
    return traversal;
}

static const StrategyDef *
parse_strategy_name(Parser *parser)
{
    const Lexeme *name = grammar_expect(parser, LEXEME_NAME, "a strategy");
    Spelling spelling = spelling_start(name->value.string);

    for (const StrategyDef *def = strategy_definitions; def->name != NULL; def++)
        if (lexeme_is_name(name, def->name))
            return def;
    for (const StrategyDef *def = strategy_definitions; def->name != NULL; def++)
        spelling_consider(&spelling, def->name);
    grammar_unknown(parser, name, "strategy", &spelling);
}

/* A misspelt option would be ignored, and a filter that is ignored shows too much. */
static Value
parse_option_name(Parser *parser, const StrategyDef *def)
{
    const Lexeme *name = grammar_expect(parser, LEXEME_NAME, "the name of an option");
    Spelling spelling = spelling_start(name->value.string);

    if (def->options == NULL)
        return name->value;
    for (const char *const *known = def->options; *known != NULL; known++)
    {
        if (lexeme_is_name(name, *known))
            return name->value;
        spelling_consider(&spelling, *known);
    }
    grammar_unknown(parser, name, psprintf("%s option", def->name), &spelling);
}

static ValueMap *
parse_strategy_options(Parser *parser, const StrategyDef *def)
{
    ValueMap *options = map_create(0);

    if (!grammar_accept(parser, '(') || grammar_accept(parser, ')'))
        return options;
    do
    {
        Value key = parse_option_name(parser, def);

        grammar_expect(parser, ':', "\":\"");

        Value value = parse_value(parser);

        if (def->options != NULL)
            grammar_refuse_null(value, def->name);
        map_put(options, key, value);
    } while (grammar_accept(parser, ','));
    grammar_expect(parser, ')', "\",\" or \")\"");
    return options;
}

/* A strategy replaces any earlier one of its name. */
static void
parse_strategies(Parser *parser, Statement *statement, bool adding)
{
    parser->at += 2;
    grammar_expect(parser, '(', "\"(\"");
    do
    {
        Strategy *strategy = palloc(sizeof(Strategy));
        ListCell *cell;

        parser->at += lexeme_is_name(parser->at, "new");
        strategy->def = parse_strategy_name(parser);
        strategy->options = parse_strategy_options(parser, strategy->def);
        foreach (cell, statement->strategies)
            if (((Strategy *) lfirst(cell))->def == strategy->def)
                statement->strategies = foreach_delete_current(statement->strategies, cell);
        if (strcmp(strategy->def->name, "ConnectiveStrategy") == 0)
            statement->without_infix = !adding;
        if (adding)
            statement->strategies = lappend(statement->strategies, strategy);
    } while (grammar_accept(parser, ','));
    grammar_expect(parser, ')', "\",\" or \")\"");
}

static void
parse_configuration(Parser *parser, Statement *statement)
{
    while (parser->at->kind == '.')
    {
        const StepDef *def = find_method(configuration_methods, parser->at + 1);

        if (at_method(parser, "withStrategies") || at_method(parser, "withoutStrategies"))
            parse_strategies(parser, statement, at_method(parser, "withStrategies"));
        else if (at_method(parser, "tx"))
            ereport(ERROR,
                    (errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("g.tx() is not supported"),
                     errhint("A traversal runs in the SQL transaction: use BEGIN, COMMIT "
                             "and ROLLBACK.")));
        else if (def == NULL)
            return;
        else
        {
            parser->at++;
            statement->configuration =
                lappend(statement->configuration, parse_method(parser, def, def->signatures));
        }
    }
}

Statement *
parse_statement(Parser *parser)
{
    Statement *statement = palloc0(sizeof(Statement));

    if (!lexeme_is_name(parser->at, "g"))
        grammar_expected(parser, "a traversal that starts with \"g\"");
    parser->at++;
    parse_configuration(parser, statement);
    if (!grammar_accept(parser, '.'))
    {
        statement->traversal = traversal_make(NIL).opaque;
        return statement;
    }

    const Lexeme *first_name = parser->at;
    statement->traversal = parse_chain(parser);

    Step *first = linitial(statement->traversal->steps);
    if ((first->def->flags & STEP_START) == 0)
        fail_syntax(parser->text, first_name->offset, "a traversal cannot start with %s()",
                    first_name->value.string);
    first->starts = true;
    if (!at_method(parser, "toString") && grammar_accept(parser, '.'))
    {
        const StepDef *terminal = find_method(terminal_methods, parser->at);

        statement->terminal = parse_method(parser, terminal, terminal->signatures);
    }
    while (at_method(parser, "toString"))
    {
        statement->to_string = true;
        parser->at += 2;
        grammar_expect(parser, '(', "\"(\"");
        grammar_expect(parser, ')', "\")\"");
    }
    return statement;
}

/* Groovy's map{it.get()}, Java's x -> x and T::get, and the drivers' Lambda.function(). */
static bool
starts_lambda(const Lexeme *at, const ValueSet *parameters)
{
    if (at[0].kind == '-' || at[0].kind == ':')
        return at[1].kind == (at[0].kind == '-' ? '>' : ':');
    if (at[0].kind == '{')
        return lexeme_is_name(&at[1], "it") && set_find(parameters, at[1].value) < 0;
    if (at[1].kind == '.')
        return lexeme_is_name(at, "Lambda") || lexeme_is_name(at, "it");
    return at[1].kind == '{' && (at[0].kind == LEXEME_NAME || at[0].kind == ')');
}

/* A lambda's body is no Gremlin, so it is looked for before anything is parsed. */
static void
refuse_lambdas(const Parser *parser)
{
    for (const Lexeme *at = parser->at; at->kind != LEXEME_END; at++)
        if (starts_lambda(at, parser->parameters))
            ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                            errmsg("lambdas and closures are not supported, at %s",
                                   gremlin_position(parser->text, at->offset)),
                            errhint("Write it as a traversal, or compute it in SQL.")));
}

Script *
gremlin_parse(const char *text, const ValueSet *parameters)
{
    Lexeme *lexemes = gremlin_lex(text);
    Script *script = palloc0(sizeof(Script));
    Parser parser = {text, lexemes, parameters, script};

    refuse_lambdas(&parser);
    do
    {
        /* The grammar has an empty string for a statement that does nothing. */
        if (parser.at->value.type == VALUE_STRING && parser.at->value.length == 0)
            parser.at++;
        else
            script->statements = lappend(script->statements, parse_statement(&parser));
        if (!grammar_accept(&parser, ';') && parser.at->kind != LEXEME_END &&
            !lexeme_is_name(parser.at, "g"))
            grammar_expected(&parser, "\".\" or \";\"");
    } while (parser.at->kind != LEXEME_END);
    pfree(lexemes);
    return script;
}
