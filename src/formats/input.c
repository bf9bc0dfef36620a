/* input.c: feeds readers from memory or a server file, and knows where in the input they are. */
#include "graticule.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "catalog/pg_authid.h"
#include "mb/pg_wchar.h"
#include "storage/fd.h"
#include "utils/acl.h"
#include "utils/timestamp.h"

#include "formats/input.h"

#define CHUNK_SIZE ((size_t) 64 * 1024)
#define PROGRESS_INTERVAL_MS 5000

typedef struct InputState
{
    Input input;

    const char *bytes; /* what is still to be read from memory */
    gzFile file;
    const char *path;
    int64 total_size;
    int64 delivered;
    MemoryContextCallback cleanup;

    char *buffer;
    size_t capacity;
    char held[MAX_MULTIBYTE_CHAR_LEN]; /* the start of a character that a chunk cut in two */
    size_t held_length;

    TextPosition start; /* of the buffer's first byte */
    size_t mark;        /* the offset last asked about, and its position */
    TextPosition marked;
    TimestampTz reported;
} InputState;

static InputState *
state_create(void)
{
    InputState *state = palloc0(sizeof(InputState));

    state->capacity = 1;
    state->buffer = palloc0(state->capacity);
    state->input.next = state->input.end = state->buffer;
    state->input.format = "input";
    state->start = state->marked = (TextPosition){1, 1};
    return state;
}

Input *
input_open_bytes(const char *bytes, size_t length, bool is_text)
{
    InputState *state = state_create();

    state->bytes = bytes;
    state->total_size = (int64) length;
    state->input.is_text = is_text;
    return &state->input;
}

static void
close_file(void *argument)
{
    InputState *state = argument;

    if (state->file != NULL)
        gzclose_r(state->file);
    state->file = NULL;
}

void
fail_to_open(const char *path, const char *purpose)
{
    /* The server would choose XX000 for the rarer causes, such as a name that is too long. */
    int code = errno == EACCES ? ERRCODE_INSUFFICIENT_PRIVILEGE : ERRCODE_UNDEFINED_FILE;

    fail(code, "could not open file \"%s\" for %s: %m", path, purpose);
}

Input *
input_open_file(const char *path)
{
    if (!has_privs_of_role(GetUserId(), ROLE_PG_READ_SERVER_FILES))
        ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
                        errmsg("permission denied to read a server file"),
                        errdetail("Only roles with privileges of the \"pg_read_server_files\" "
                                  "role may read files."),
                        errhint("Anyone can send the file's contents to graph_load.")));

    InputState *state = state_create();
    state->path = pstrdup(path);
    state->cleanup = (MemoryContextCallback){.func = close_file, .arg = state};
    MemoryContextRegisterResetCallback(CurrentMemoryContext, &state->cleanup);

    /* Opening or reading a pipe could block where no cancel reaches. */
    int descriptor = BasicOpenFile(path, O_RDONLY | O_NONBLOCK);
    if (descriptor < 0)
        fail_to_open(path, "reading");

    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
    {
        close(descriptor);
        fail(ERRCODE_WRONG_OBJECT_TYPE, "\"%s\" is not a regular file", path);
    }
    state->total_size = status.st_size;
    state->file = gzdopen(descriptor, "rb");
    if (state->file == NULL)
    {
        close(descriptor);
        fail(ERRCODE_OUT_OF_MEMORY, "out of memory");
    }
    return &state->input;
}

void
input_close(Input *input)
{
    close_file(input);
}

/* Reads fewer bytes than wanted only at the end of input. */
static size_t
read_bytes(InputState *state, char *into, size_t wanted)
{
    if (state->path == NULL)
    {
        size_t count = Min(wanted, (size_t) (state->total_size - state->delivered));

        memcpy(into, state->bytes + state->delivered, count);
        return count;
    }

    int count = gzread(state->file, into, wanted);
    int problem;

    gzerror(state->file, &problem);
    if (problem == Z_ERRNO)
        fail(ERRCODE_IO_ERROR, "could not read file \"%s\": %m", state->path);
    if (count < 0 || problem != Z_OK)
        fail(ERRCODE_INVALID_TEXT_REPRESENTATION, "compressed file \"%s\" is %s", state->path,
             problem == Z_BUF_ERROR ? "cut short" : "damaged");
    return count;
}

bool
progress_is_due(TimestampTz *reported)
{
    TimestampTz now = GetCurrentTimestamp();

    if (*reported != 0 && !TimestampDifferenceExceeds(*reported, now, PROGRESS_INTERVAL_MS))
        return false;

    bool started = *reported != 0;
    *reported = now;
    return started;
}

static void
report_progress(InputState *state)
{
    if (!progress_is_due(&state->reported))
        return;

    int64 done = state->file != NULL ? gzoffset(state->file) : state->delivered;
    ereport(NOTICE, (errmsg("loading %s: %.0f%% of %.1f MB read", state->input.format,
                            100.0 * done / Max(state->total_size, 1), state->total_size / 1e6),
                     errhidecontext(true)));
}

TextPosition
input_position(Input *input, const char *at)
{
    InputState *state = (InputState *) input;
    size_t offset = at - state->buffer;

    if (offset < state->mark)
    {
        state->mark = 0;
        state->marked = state->start;
    }
    state->marked = position_advance(state->marked, state->buffer + state->mark, at);
    state->mark = offset;
    return state->marked;
}

void
input_raise(const Input *input, TextPosition position, const char *cause)
{
    fail(ERRCODE_INVALID_TEXT_REPRESENTATION, "invalid %s at line %lld, column %lld: %s",
         input->format, (long long) position.line, (long long) position.column, cause);
}

/* Returns how many bytes are valid, and holds back an unfinished character unless they are last. */
static size_t
check_encoding(InputState *state, const char *bytes, size_t length, bool last)
{
    size_t valid = 0;

    for (;;)
    {
        valid += pg_encoding_verifymbstr(PG_UTF8, bytes + valid, (int) (length - valid));
        if (valid == length)
            return length;
        if (bytes[valid] != '\0')
            break;
        valid++;
    }
    if (last || length - valid >= sizeof(state->held))
        input_fail(&state->input, bytes + valid,
                   "byte 0x%02X is not valid here in UTF-8; save the file as UTF-8",
                   (unsigned char) bytes[valid]);
    state->held_length = length - valid;
    memcpy(state->held, bytes + valid, state->held_length);
    return valid;
}

/* Moves the unconsumed bytes to the front of a buffer with room for wanted more. */
static void
slide_window(InputState *state, size_t kept, size_t wanted)
{
    Input *input = &state->input;
    size_t needed = kept + sizeof(state->held) + wanted + 1;

    state->start = input_position(input, input->next);
    state->mark = 0;
    if (kept > INPUT_WINDOW_LIMIT)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED,
             "%s at line %lld has a record or token longer than the limit of %zu MB", input->format,
             (long long) state->start.line, INPUT_WINDOW_LIMIT >> 20);
    memmove(state->buffer, input->next, kept);
    if (needed > state->capacity)
    {
        state->buffer = repalloc(state->buffer, needed);
        state->capacity = needed;
    }
    input->next = state->buffer;
}

bool
input_fill(Input *input)
{
    InputState *state = (InputState *) input;
    size_t kept = input->end - input->next;
    size_t wanted = Max(CHUNK_SIZE, Min(kept, INPUT_WINDOW_LIMIT - kept));
    bool first = state->delivered == 0;

    CHECK_FOR_INTERRUPTS();
    report_progress(state);
    slide_window(state, kept, wanted);

    char *fresh = state->buffer + kept;
    memcpy(fresh, state->held, state->held_length);

    size_t count = read_bytes(state, fresh + state->held_length, wanted);
    size_t length = state->held_length + count;
    state->delivered += (int64) count;
    state->held_length = 0;
    if (!input->unchecked)
    {
        if (first && length >= 3 && memcmp(fresh, "\xEF\xBB\xBF", 3) == 0)
        {
            length -= 3;
            memmove(fresh, fresh + 3, length);
        }
        length = check_encoding(state, fresh, length, count < wanted);
    }
    fresh[length] = '\0';
    input->end = fresh + length;
    return length > 0;
}

bool
input_read_line(Input *input, const char **line, size_t *length)
{
    const char *newline;

    while ((newline = memchr(input->next, '\n', input->end - input->next)) == NULL)
        if (!input_fill(input))
            break;
    if (input->next == input->end)
        return false;

    *line = input->next;
    *length = (newline != NULL ? newline : input->end) - input->next;
    input->next += *length + (newline != NULL);
    if (*length > 0 && (*line)[*length - 1] == '\r')
        --*length;
    return true;
}
