/*
 * regex.h: XPath's and Java's regular expressions over UTF-8 text.
 *
 * Matching can be cancelled. It raises 54000 when it backtracks past a budget of steps, and 53200
 * when it needs more memory than graticule.memory_limit.
 */
#ifndef REGEX_H
#define REGEX_H

#include "lib/stringinfo.h"

#define REGEX_IGNORE_CASE 0x01
#define REGEX_MULTILINE 0x02    /* ^ and $ also match at line ends */
#define REGEX_DOT_ALL 0x04      /* . also matches line ends */
#define REGEX_LITERAL 0x08      /* no character is special */
#define REGEX_IGNORE_SPACE 0x10 /* XPath's x: white space outside brackets is left out */
#define REGEX_WHOLE 0x20        /* a match must take all of the text */

typedef struct Regex Regex;
typedef struct RegexDialect RegexDialect;

extern const RegexDialect regex_xpath;
extern const RegexDialect regex_java;

/*
 * A small handle in the current memory context, which needs no freeing. The compiled code lies in
 * a bounded cache, so asking again for a recent pattern is cheap. For a malformed pattern the
 * result is NULL, and *problem says what is wrong and where. One that is too large raises 54000.
 */
extern Regex *regex_compile(const RegexDialect *dialect, const char *pattern, Size length,
                            int flags, char **problem);

/* Whether the pattern occurs anywhere in the text. */
extern bool regex_matches(Regex *regex, const char *text, Size length);

/*
 * Appends the text with every match replaced, by XPath's rules: $0 to $N stand for groups, and a
 * backslash escapes a dollar or a backslash, except under REGEX_LITERAL. False if the replacement
 * is malformed or the pattern matches the empty string.
 */
extern bool regex_replace(Regex *regex, const char *text, Size length, const char *replacement,
                          Size replacement_length, StringInfo out);

#endif
