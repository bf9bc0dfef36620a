/* worker.c: where a parallel worker starts on its share of a query. */
#include "graticule.h"

#include "engine/parallel/worker.h"
#include "sparql/answer.h"

WORKER_ENTRY(graticule_sparql_worker)
{
    Worker *worker = worker_begin(segment, toc);

    if (worker == NULL)
        return;

    SparqlCall *call = sparql_call_with_base(worker->call, worker->option, REQUEST_QUERY);

    worker_run(worker, answer_execution(answer_prepare(call))->engine);
    worker_end(worker);
}
