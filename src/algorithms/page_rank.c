/* page_rank.c: PageRank, by a fixed number of iterations. */
#include "graticule.h"

#include "algorithms/analytics.h"

double *
page_rank_scores(const Digraph *digraph, double damping, int iterations)
{
    uint32 count = digraph->count;
    double *scores = array_of(count, sizeof(double));
    double *shares = array_of(count, sizeof(double));

    for (uint32 vertex = 0; vertex < count; vertex++)
        scores[vertex] = 1.0 / count;
    for (int i = 0; i < iterations && count > 0; i++)
    {
        double stranded = 0;

        for (uint32 vertex = 0; vertex < count; vertex++)
        {
            uint32 degree = digraph->out.starts[vertex + 1] - digraph->out.starts[vertex];

            stranded += degree == 0 ? scores[vertex] : 0;
            shares[vertex] = scores[vertex] / Max(degree, 1);
        }
        for (uint32 vertex = 0; vertex < count; vertex++)
        {
            double received = stranded / count;

            CHECK_FOR_INTERRUPTS();
            for (uint32 arc = digraph->in.starts[vertex]; arc < digraph->in.starts[vertex + 1];
                 arc++)
                received += shares[digraph->in.ends[arc]];
            scores[vertex] = (1 - damping) / count + damping * received;
        }
    }
    return scores;
}
