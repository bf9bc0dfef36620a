/* signature.h: checks arguments against the signatures that stage.h describes. */
#ifndef GREMLIN_SIGNATURE_H
#define GREMLIN_SIGNATURE_H

#include "gremlin/parse/syntax.h"

/* What is not bound yet passes for any data. */
extern bool signature_accepts(const char *signatures, const Value *arguments, int count);

/* Whether the step's own signatures take its arguments, with the Scope that it was given. */
extern bool step_arguments_fit(const Step *step);

/* In words, as in "limit(integer), limit(Scope, integer)". */
extern char *signature_describe(const char *name, const char *signatures);

/* Whether some form fits the other arguments, and asks for this token's family in the position. */
extern bool signature_takes_token(const char *signatures, ValueList *arguments, int position,
                                  Token token);

#endif
