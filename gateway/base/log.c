/* log.c: writes each line in one piece, after the time in UTC. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/log.h"

void
log_line(const char *format, ...)
{
    char line[4096];
    struct tm date;
    va_list arguments;
    size_t start = strftime(line, sizeof line, "%FT%TZ ", gmtime_r(&(time_t){time(NULL)}, &date));

    va_start(arguments, format);
    vsnprintf(line + start, sizeof line - start, format, arguments);
    va_end(arguments);
    for (char *next = line; *next != '\0'; next++)
        if ((unsigned char) *next < ' ' || *next == 0x7F)
            *next = ' ';
    fprintf(stderr, "%s\n", line);
}

void
log_and_exit(const char *format, ...)
{
    va_list arguments;

    fputs("graticule-gateway: ", stderr);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(2);
}

int64_t
clock_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000 + 1;
}
