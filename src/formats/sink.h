/* sink.h: where a writer's lines go: the rows of a result, one document, or a server file. */
#ifndef FORMATS_SINK_H
#define FORMATS_SINK_H

#include "lib/stringinfo.h"

/* A writer appends to text, and calls sink_end_line after each line. It never resets text. */
typedef struct Sink
{
    StringInfoData text;
    struct ReturnSetInfo *rows;
    const char *path;
    FILE *file; /* NULL until the first line */
} Sink;

/* Each line becomes a row of the "setof text" function that is being called. */
extern Sink *sink_open_rows(FunctionCallInfo fcinfo);

/* The lines gather in text, each ended by a line feed. */
extern Sink *sink_open_document(void);

/* Creates or replaces a file, at its first line. Needs the privileges of pg_write_server_files. */
extern Sink *sink_open_file(const char *path);

/* Line feeds inside the text end lines too. U+0000 cannot stand in a row, and raises 22000. */
extern void sink_end_line(Sink *sink);

/* Appends a whole line. */
extern void sink_line(Sink *sink, const char *line);

/* Needed for a file, whose last write may fail. */
extern void sink_close(Sink *sink);

#endif
