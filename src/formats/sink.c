/* sink.c: delivers a writer's lines as rows, as one document or to a server file. */
#include "graticule.h"

#include <sys/stat.h>

#include "catalog/pg_authid.h"
#include "funcapi.h"
#include "storage/fd.h"
#include "utils/acl.h"
#include "utils/builtins.h"

#include "formats/server_file.h"
#include "formats/sink.h"

Sink *
sink_open_document(void)
{
    Sink *sink = palloc0(sizeof(Sink));

    initStringInfo(&sink->text);
    return sink;
}

Sink *
sink_open_rows(FunctionCallInfo fcinfo)
{
    Sink *sink = sink_open_document();

    InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
    sink->rows = (ReturnSetInfo *) fcinfo->resultinfo;
    return sink;
}

Sink *
sink_open_file(const char *path)
{
    if (!has_privs_of_role(GetUserId(), ROLE_PG_WRITE_SERVER_FILES))
        ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
                        errmsg("permission denied to write a server file"),
                        errdetail("Only roles with privileges of the \"pg_write_server_files\" "
                                  "role may write files."),
                        errhint("Anyone who can read a graph can use graph_export.")));

    /* As for COPY: a relative path would land in the data directory. */
    if (!is_absolute_path(path))
        fail(ERRCODE_INVALID_NAME, "cannot write to the relative path \"%s\"", path);

    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        fail(ERRCODE_WRONG_OBJECT_TYPE, "\"%s\" is not a regular file", path);

    Sink *sink = sink_open_document();
    sink->path = pstrdup(path);
    return sink;
}

/* Waiting for the first line spares an existing file when the writer refuses the graph. */
static FILE *
opened_file(Sink *sink)
{
    if (sink->file == NULL)
        sink->file = AllocateFile(sink->path, PG_BINARY_W);
    if (sink->file == NULL)
        fail_to_open(sink->path, "writing");
    return sink->file;
}

static void
put_rows(Sink *sink)
{
    const char *end = sink->text.data + sink->text.len;

    if (memchr(sink->text.data, '\0', sink->text.len) != NULL)
        fail(ERRCODE_DATA_EXCEPTION, "this format cannot write the character U+0000 as text");
    for (const char *line = sink->text.data; line < end;)
    {
        const char *newline = memchr(line, '\n', end - line);
        text *row = cstring_to_text_with_len(line, (int) (newline - line));
        Datum value = PointerGetDatum(row);
        bool null = false;

        tuplestore_putvalues(sink->rows->setResult, sink->rows->setDesc, &value, &null);
        pfree(row);
        line = newline + 1;
    }
}

void
sink_end_line(Sink *sink)
{
    CHECK_FOR_INTERRUPTS();
    appendStringInfoChar(&sink->text, '\n');
    if (sink->rows != NULL)
        put_rows(sink);
    else if (sink->path == NULL)
        return;
    else if (fwrite(sink->text.data, sink->text.len, 1, opened_file(sink)) != 1)
        fail(ERRCODE_IO_ERROR, "could not write to file \"%s\": %m", sink->path);
    resetStringInfo(&sink->text);
}

void
sink_line(Sink *sink, const char *line)
{
    appendStringInfoString(&sink->text, line);
    sink_end_line(sink);
}

void
sink_close(Sink *sink)
{
    if (sink->path != NULL && FreeFile(opened_file(sink)) != 0)
        fail(ERRCODE_IO_ERROR, "could not write to file \"%s\": %m", sink->path);
    sink->file = NULL;
    sink->path = NULL;
}
