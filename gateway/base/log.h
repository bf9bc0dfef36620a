/* log.h: lines on standard error, and the clock that limits are measured by. */
#ifndef BASE_LOG_H
#define BASE_LOG_H

#include <stdint.h>

/* Control characters become spaces, so a client's text cannot forge a line. */
extern void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For what prevents starting. */
extern _Noreturn void log_and_exit(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Milliseconds since some moment. Never 0, and never steps back. */
extern int64_t clock_now(void);

#endif
