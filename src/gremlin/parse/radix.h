/* radix.h: whole numbers in octal and hexadecimal, as in literals and asNumber(). */
#ifndef GREMLIN_RADIX_H
#define GREMLIN_RADIX_H

#include "value/property/value.h"

/*
 * digits has no sign or prefix, and radix is 8 or 16. The result is of the narrowest type from
 * Integer up. False if they are malformed.
 */
extern bool radix_parse(const char *digits, int radix, bool negative, Value *number);

#endif
