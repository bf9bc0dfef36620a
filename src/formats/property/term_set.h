/* term_set.h: a set of term ids that takes a few bits a member where ids are close together. */
#ifndef FORMATS_PROPERTY_TERM_SET_H
#define FORMATS_PROPERTY_TERM_SET_H

#include "value/term.h"

typedef struct term_words_hash TermSet;

/* The set grows in the context given, and goes with it. */
extern TermSet *term_set_create(MemoryContext memory);

/* True if the term is new. */
extern bool term_set_add(TermSet *set, TermId term);
extern bool term_set_contains(TermSet *set, TermId term);

#endif
