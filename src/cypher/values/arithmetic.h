/* arithmetic.h: Cypher's arithmetic operators. With a null, each gives null. */
#ifndef CYPHER_ARITHMETIC_H
#define CYPHER_ARITHMETIC_H

#include "cypher/values/types.h"

/* symbol is one of + - * / % ^. Integers that overflow raise 22003. */
extern Value cypher_calculate(char symbol, Value left, Value right);

extern Value cypher_negate(Value value);

#endif
