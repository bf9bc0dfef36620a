/* claims.h: facts that a load is to check once it is all written, each with its place in the input.
 */
#ifndef FORMATS_PROPERTY_CLAIMS_H
#define FORMATS_PROPERTY_CLAIMS_H

#include "base/position.h"
#include "store/fact.h"

typedef struct Claims Claims;

/* They go to disk past work_mem. */
extern Claims *claims_create(void);
extern void claims_free(Claims *claims);

extern void claims_add(Claims *claims, Fact fact, TextPosition position);

/* In the order in which they were added; false at the end. */
extern bool claims_next(Claims *claims, Fact *fact, TextPosition *position);

#endif
