/*
 * task.c: runs a GEOS call in a child process, and waits for it as the server waits for anything.
 *
 * The child is a copy of the backend that computes, writes one message to a pipe and exits. It
 * touches no shared memory and runs none of the server's signal handlers or exit hooks.
 */
#include "graticule.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "lib/stringinfo.h"
#include "storage/ipc.h"
#include "storage/latch.h"
#include "utils/wait_event.h"

#include "geometry/geos/task.h"

/* Up to here even quadratic work is brief, and a process would cost more than the usual call. */
#define MAX_POINTS_IN_BACKEND 4000

#define READ_SIZE 65536

/* The child's exit status, which says what its message is. */
enum
{
    SENT_WKB,
    SENT_ERROR,
    SENT_NOTHING
};

typedef struct Child
{
    pid_t pid;
    int pipe;
    int status;
} Child;

static void __attribute__((noreturn))
send_and_exit(int pipe, const char *bytes, size_t size, int status)
{
    for (ssize_t written; size > 0; bytes += written, size -= written)
        if ((written = write(pipe, bytes, size)) < 0)
            _exit(SENT_NOTHING);
    _exit(status);
}

static void __attribute__((noreturn)) work_as_child(const GeosTask *task, int pipe)
{
#ifdef __linux__
    /* A server cannot restart after a crash while any process has its old shared memory. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif

    GEOSGeometry *result = task->run(task);
    GEOSWKBWriter *writer = result != NULL ? GEOSWKBWriter_create_r(geos) : NULL;
    unsigned char *wkb = NULL;
    size_t size = 0;

    if (writer != NULL)
    {
        GEOSWKBWriter_setOutputDimension_r(geos, writer, 3);
        wkb = GEOSWKBWriter_write_r(geos, writer, result, &size);
    }
    if (wkb != NULL)
        send_and_exit(pipe, (const char *) wkb, size, SENT_WKB);
    send_and_exit(pipe, geos_last_error(), strlen(geos_last_error()), SENT_ERROR);
}

/* Signals stay blocked in the child. */
static Child
start_child(const GeosTask *task)
{
    sigset_t all, before;
    int ends[2];

    if (pipe(ends) != 0)
        fail(ERRCODE_INSUFFICIENT_RESOURCES, "could not create a pipe for GEOS: %m");
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);

    pid_t pid = fork();
    int reason = errno;

    close(ends[pid == 0 ? 0 : 1]);
    if (pid == 0)
        work_as_child(task, ends[1]);
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (pid < 0)
    {
        close(ends[0]);
        errno = reason;
        fail(ERRCODE_INSUFFICIENT_RESOURCES, "could not start a process for GEOS: %m");
    }
    return (Child){pid, ends[0]};
}

static void
wait_for_exit(Child *child)
{
    close(child->pipe);
    while (waitpid(child->pid, &child->status, 0) < 0 && errno == EINTR)
        continue;
}

static void
kill_child(int code, Datum argument)
{
    Child *child = (Child *) DatumGetPointer(argument);

    kill(child->pid, SIGKILL);
    wait_for_exit(child);
}

static void
read_to_end(int pipe, StringInfo message)
{
    for (;;)
    {
        int events =
            WaitLatchOrSocket(MyLatch, WL_LATCH_SET | WL_SOCKET_READABLE | WL_EXIT_ON_PM_DEATH,
                              pipe, -1, PG_WAIT_EXTENSION);

        ResetLatch(MyLatch);
        CHECK_FOR_INTERRUPTS();
        if (!(events & WL_SOCKET_READABLE))
            continue;
        enlargeStringInfo(message, READ_SIZE);

        ssize_t size = read(pipe, message->data + message->len, READ_SIZE);

        if (size < 0 && errno != EINTR)
            fail(ERRCODE_IO_ERROR, "could not read the result of GEOS: %m");
        message->len += (int) Max(size, 0);
        message->data[message->len] = '\0';
        if (size == 0)
            return;
    }
}

static GEOSGeometry *
read_wkb(StringInfo wkb)
{
    GEOSWKBReader *reader = GEOSWKBReader_create_r(geos);

    geos_check(reader != NULL);

    GEOSGeometry *result =
        GEOSWKBReader_read_r(geos, reader, (const unsigned char *) wkb->data, wkb->len);

    GEOSWKBReader_destroy_r(geos, reader);
    pfree(wkb->data);
    return result;
}

GEOSGeometry *
geos_run_apart(GeosTask task)
{
    StringInfo message = makeStringInfo();
    Child child = start_child(&task);

    PG_ENSURE_ERROR_CLEANUP(kill_child, PointerGetDatum(&child));
    read_to_end(child.pipe, message);
    PG_END_ENSURE_ERROR_CLEANUP(kill_child, PointerGetDatum(&child));
    wait_for_exit(&child);

    int sent = WIFEXITED(child.status) ? WEXITSTATUS(child.status) : SENT_NOTHING;

    if (sent != SENT_WKB)
        geos_fail_with(sent == SENT_ERROR ? message->data : wait_result_to_str(child.status));
    return read_wkb(message);
}

GEOSGeometry *
geos_run(GeosTask task)
{
    if (GEOSGetNumCoordinates_r(geos, task.input) > MAX_POINTS_IN_BACKEND)
        return geos_run_apart(task);
    return task.run(&task);
}
