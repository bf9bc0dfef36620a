/* input.c: feeds readers from memory or a server file, and knows where in the input they are. */
#include "graticule.h"

#include "mb/pg_wchar.h"
#include "utils/timestamp.h"

#include "formats/input.h"
#include "formats/server_file.h"

#define CHUNK_SIZE ((size_t) 64 * 1024)
#define PROGRESS_INTERVAL_MS 5000

typedef struct InputState
{
    Input input;

    const char *bytes; /* what is still to be read from memory */
    ServerFile *file;
    int64 total_size;
    int64 delivered;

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

Input *
input_open_file(const char *path)
{
    InputState *state = state_create();

    state->file = server_file_open(path);
    state->total_size = server_file_size(state->file);
    return &state->input;
}

void
input_close(Input *input)
{
    InputState *state = (InputState *) input;

    if (state->file != NULL)
        server_file_close(state->file);
}

/* Reads fewer bytes than wanted only at the end of input. */
static size_t
read_bytes(InputState *state, char *into, size_t wanted)
{
    if (state->file != NULL)
        return server_file_read(state->file, into, wanted);

    size_t count = Min(wanted, (size_t) (state->total_size - state->delivered));

    memcpy(into, state->bytes + state->delivered, count);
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

    int64 done = state->file != NULL ? server_file_offset(state->file) : state->delivered;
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
