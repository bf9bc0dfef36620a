/* communities.c: chooses a method of finding communities by its name. */
#include "graticule.h"

#include "algorithms/analytics.h"

#define LEIDEN_ITERATIONS 2
#define PROPAGATION_ITERATIONS 10

uint32 *
find_communities(const Digraph *digraph, const char *method, int iterations)
{
    if (pg_strcasecmp(method, "leiden") == 0)
        return leiden_communities(digraph, iterations < 0 ? LEIDEN_ITERATIONS : iterations);
    if (pg_strcasecmp(method, "label_propagation") == 0)
        return label_propagation(digraph, iterations < 0 ? PROPAGATION_ITERATIONS : iterations);
    ereport(ERROR,
            (errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("unknown method \"%s\"", method),
             errhint("The methods are \"leiden\" and \"label_propagation\".")));
}
