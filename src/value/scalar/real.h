/* real.h: floating-point numbers to and from their shortest decimal text. */
#ifndef VALUE_REAL_H
#define VALUE_REAL_H

#include "lib/stringinfo.h"

/* The number is digits[0].digits[1]... times 10^exponent. Zero is "0" with exponent 0. */
typedef struct RealDigits
{
    bool negative;
    int exponent;
    int count;
    char digits[24]; /* terminated, and without zeros at the end */
} RealDigits;

/* The fewest digits that read back as this finite number, as a float if single is set. */
extern RealDigits real_digits(double number, bool single);

/* 1.5E-7 and 1.0E0: both XSD's canonical form, and Java's for large and small numbers. */
extern void real_print_scientific(StringInfo out, const RealDigits *digits);

/* 0.00000015 and 100, without a point where there is no fraction. */
extern void real_print_plain(StringInfo out, const RealDigits *digits);

/* As Java prints any double or float: 1.0, 1.0E7, NaN, -Infinity. */
extern void real_print_java(StringInfo out, double number, bool single);

/*
 * Reads [sign] digits [. digits] [e [sign] digits], where one run of digits around the point may
 * be empty. What is out of range becomes an infinity or zero. False for other text.
 */
extern bool real_parse(const char *text, Size length, bool single, double *number);

/* Whether the text has the form above. */
extern bool real_syntax_is_valid(const char *text, Size length);

#endif
