/*
 * decimal.h: exact numbers of any size, on the server's numeric.
 *
 * Every Numeric here is finite. Where a result would need more digits than the limits below,
 * reading and arithmetic return NULL.
 */
#ifndef VALUE_DECIMAL_H
#define VALUE_DECIMAL_H

#include "utils/numeric.h"

#define DECIMAL_MAX_WHOLE_DIGITS 131072
#define DECIMAL_MAX_SCALE 16383

/* Reads [sign] digits [. digits] [e [sign] digits], keeping the scale. NULL for other text. */
extern Numeric decimal_parse(const char *text, Size length);

/* Without an exponent, and with as many digits after the point as the scale says. */
extern char *decimal_to_cstring(Numeric number);

/* unscaled / 10^scale, with that scale, which must not be negative. */
extern Numeric decimal_from_scaled(int64 unscaled, int scale);

/* False unless number * 10^scale is a whole number that an int64 holds. */
extern bool decimal_to_scaled(Numeric number, int scale, int64 *unscaled);

/* The shortest decimal that reads back as this finite number. */
extern Numeric decimal_from_double(double number);
extern Numeric decimal_from_float(float number);

/* The nearest, which may be an infinity or zero. */
extern double decimal_to_double(Numeric number);
extern float decimal_to_float(Numeric number);

extern int decimal_scale(Numeric number);
extern int decimal_sign(Numeric number);
extern int decimal_compare(Numeric left, Numeric right);

extern Numeric decimal_add(Numeric left, Numeric right);
extern Numeric decimal_subtract(Numeric left, Numeric right);
extern Numeric decimal_multiply(Numeric left, Numeric right);

/* The quotient cut off after scale digits. Also NULL when dividing by zero. */
extern Numeric decimal_divide(Numeric left, Numeric right, int scale);

extern Numeric decimal_negate(Numeric number);
extern Numeric decimal_floor(Numeric number);
extern Numeric decimal_ceiling(Numeric number);

/* Towards zero, and half away from zero. */
extern Numeric decimal_truncate(Numeric number, int scale);
extern Numeric decimal_round(Numeric number, int scale);

/* Drops the zeros that end the fraction. */
extern Numeric decimal_trim(Numeric number);

#endif
