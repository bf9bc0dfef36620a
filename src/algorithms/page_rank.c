/* page_rank.c: PageRank, by power iteration. */
#include "graticule.h"

#include <math.h>

#include "algorithms/analytics.h"

/*
 * Sets what each vertex sends along each of its edges. The pool is what all share evenly: the last
 * one is paid out, and what is damped away or has no edge to follow goes in. What rounding leaves
 * stays in it, so the scores keep their sum.
 */
static double
share_scores(const Digraph *digraph, const double *scores, double damping, double pool,
             double *shares)
{
    double paid = pool / digraph->count;

    for (uint32 vertex = 0; vertex < digraph->count; vertex++)
    {
        uint32 degree = digraph->out.starts[vertex + 1] - digraph->out.starts[vertex];

        shares[vertex] = damping * scores[vertex] / Max(degree, 1);
        pool = pool - paid + (1 - damping) * scores[vertex] + (degree == 0 ? shares[vertex] : 0);
    }
    return pool;
}

double *
page_rank_scores(const Digraph *digraph, RankOptions options)
{
    uint32 count = digraph->count;
    double *scores = array_of(count, sizeof(double));
    double *shares = array_of(count, sizeof(double));
    double pool = options.starts != NULL ? 0 : 1;

    for (uint32 vertex = 0; vertex < count; vertex++)
        scores[vertex] = options.starts != NULL ? options.starts[vertex] : pool / count;
    for (int64 i = 0; i < options.iterations && count > 0; i++)
    {
        pool = share_scores(digraph, scores, options.damping, pool, shares);

        double spread = pool / count;
        double movement = 0;

        for (uint32 vertex = 0; vertex < count; vertex++)
        {
            double received = 0;

            CHECK_FOR_INTERRUPTS();
            for (uint32 arc = digraph->in.starts[vertex]; arc < digraph->in.starts[vertex + 1];
                 arc++)
                received += shares[digraph->in.ends[arc]];
            movement += fabs(received + spread - scores[vertex]);
            scores[vertex] = received + spread;
        }
        if (movement < options.tolerance)
            break;
    }
    return scores;
}
