/*
 * errors.h: Cypher's errors. Each has a SQLSTATE, and a detail that gives openCypher's type and
 * code for it, as in "SyntaxError: UndefinedVariable."
 */
#ifndef CYPHER_ERRORS_H
#define CYPHER_ERRORS_H

#include "base/spelling.h"

typedef struct ErrorKind
{
    int sqlstate;
    const char *detail;
} ErrorKind;

#define ERROR_KIND(sqlstate, type, code) ((ErrorKind){sqlstate, #type ": " #code "."})

/* The text is at fault. */
#define SYNTAX_ERROR(code) ERROR_KIND(ERRCODE_SYNTAX_ERROR, SyntaxError, code)
#define UNSUPPORTED ERROR_KIND(ERRCODE_FEATURE_NOT_SUPPORTED, SemanticError, UnsupportedFeature)

/* A value is. */
#define TYPE_ERROR(code) ERROR_KIND(ERRCODE_DATA_EXCEPTION, TypeError, code)
#define ARGUMENT_ERROR(code) ERROR_KIND(ERRCODE_INVALID_PARAMETER_VALUE, ArgumentError, code)
#define INTEGER_OVERFLOW                                                                           \
    ERROR_KIND(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE, ArithmeticError, IntegerOverflow)
#define DIVISION_BY_ZERO ERROR_KIND(ERRCODE_DIVISION_BY_ZERO, ArithmeticError, DivisionByZero)
#define DELETED_ENTITY ERROR_KIND(ERRCODE_DATA_EXCEPTION, EntityNotFound, DeletedEntityAccess)

/* Inside ereport: gives the SQLSTATE and the detail. */
extern int errkind(ErrorKind kind);

/* While a query runs. The error's context says where in the text that was. */
#define cypher_fail(kind, ...) ereport(ERROR, errkind(kind), errmsg(__VA_ARGS__))

/* Says "line 2, column 9" of an offset in a text. */
extern char *cypher_place(const char *text, int offset);

/* For a mistake at a known offset. nearest may be NULL. Advice after "; " becomes the hint. */
#define cypher_fail_at(kind, text, offset, nearest, ...)                                           \
    ereport(ERROR, errkind(kind), errmsg_at(psprintf(__VA_ARGS__), text, offset, nearest))

extern int errmsg_at(char *message, const char *text, int offset, const Spelling *nearest);

#endif
