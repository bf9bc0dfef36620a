/* task.c: calls GEOS in the backend or in a child process, by the work that is predicted. */
#include "graticule.h"

#include "geometry/geos/child.h"
#include "geometry/geos/task.h"

typedef struct Inquiry
{
    void (*ask)(void *question, GeosScope *scope);
    void *question;
    size_t size;
} Inquiry;

static const void *
run_task(const void *argument)
{
    const GeosTask *task = argument;
    GeosScope *scope = geos_begin();
    GEOSGeometry *made = task->call(task, scope);
    Geometry *result = NULL;

    if (made == NULL)
        geos_require_plain_failure();
    else
        result = geometry_from_geos(geos_own(scope, made), geometry_srid(task->geometry),
                                    geometry_axes(task->geometry));
    geos_end(scope);
    return result;
}

Geometry *
geos_try(GeosTask task, Work work)
{
    return work_is_brief(work) ? (Geometry *) run_task(&task) : call_in_child(run_task, &task);
}

Geometry *
geos_run(GeosTask task, Work work)
{
    Geometry *result = geos_try(task, work);

    if (result == NULL)
        geos_fail();
    return result;
}

static void
inquire(const Inquiry *inquiry)
{
    GeosScope *scope = geos_begin();

    inquiry->ask(inquiry->question, scope);
    geos_end(scope);
}

static const void *
inquire_for_parent(const void *argument)
{
    const Inquiry *inquiry = argument;
    bytea *answer = palloc(VARHDRSZ + inquiry->size);

    inquire(inquiry);
    SET_VARSIZE(answer, VARHDRSZ + inquiry->size);
    memcpy(VARDATA(answer), inquiry->question, inquiry->size);
    return answer;
}

void
geos_ask(void (*ask)(void *question, GeosScope *scope), void *question, size_t size, Work work)
{
    Inquiry inquiry = {ask, question, size};

    if (work_is_brief(work))
    {
        inquire(&inquiry);
        return;
    }

    bytea *answer = call_in_child(inquire_for_parent, &inquiry);

    memcpy(question, VARDATA(answer), size);
    pfree(answer);
}
