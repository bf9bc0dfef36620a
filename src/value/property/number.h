/* number.h: arithmetic on Gremlin's eight number types, with TinkerPop's promotion. */
#ifndef VALUE_NUMBER_H
#define VALUE_NUMBER_H

#include <math.h>

#include "value/property/value.h"

typedef enum Arithmetic
{
    ARITHMETIC_ADD,
    ARITHMETIC_SUBTRACT,
    ARITHMETIC_MULTIPLY,
    ARITHMETIC_DIVIDE
} Arithmetic;

static inline bool
value_is_nan(Value value)
{
    return value_is_real(value) && isnan(value.real);
}

static inline double
real_calculate(Arithmetic operation, double left, double right)
{
    return operation == ARITHMETIC_ADD        ? left + right
           : operation == ARITHMETIC_SUBTRACT ? left - right
           : operation == ARITHMETIC_MULTIPLY ? left * right
                                              : left / right;
}

/*
 * Works in the operands' common type, and in a wider one if that overflows. A Long that overflows,
 * a division by zero and an operand that is no number raise 22000. With a null the result is left.
 */
extern Value number_calculate(Arithmetic operation, Value left, Value right);

/* Orders two numbers in their common type. NaN comes last. */
extern int number_compare(Value left, Value right);

/*
 * The lesser or greater of two values of one family, numbers in their common type. A null or a
 * NaN loses. Values that have no natural order raise 22000.
 */
extern Value value_minimum(Value left, Value right);
extern Value value_maximum(Value left, Value right);

/* Converts to a number type, cutting off any fraction that it cannot hold; 22000 on overflow. */
extern Value number_cast(Value number, ValueType type);

/* Java's doubleValue(). */
extern double number_to_double(Value number);

/* The number must be finite. */
extern Numeric number_to_decimal(Value number);

/*
 * Reads text without a suffix as a number of this type; a Float or Double may also be NaN or
 * Infinity. False if it is malformed, or out of the range of a whole-number type.
 */
extern bool number_parse(const char *text, Size length, ValueType type, Value *number);

/* Reads a UUID in its usual form of 36 characters. */
extern bool uuid_parse(const char *text, Size length, Value *uuid);

#endif
