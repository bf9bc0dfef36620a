/* settings.h: the graticule.* settings. */
#ifndef SETTINGS_H
#define SETTINGS_H

typedef enum Entailment
{
    ENTAILMENT_NONE,
    ENTAILMENT_RDFS,
    ENTAILMENT_OWL,
    ENTAILMENT_GEOSPARQL
} Entailment;

typedef enum DefaultGraph
{
    DEFAULT_GRAPH_OWN,
    DEFAULT_GRAPH_UNION
} DefaultGraph;

extern int setting_memory_limit;        /* kB that one graph query may hold, within the cap */
extern int setting_cache_size;          /* kB of graph blocks and terms that a backend keeps */
extern int setting_geometry_cache_size; /* kB of geometries that a backend keeps */
extern int setting_fold_threshold; /* recent changes that a graph gathers before a compaction */
extern int setting_entailment;     /* an Entailment */
extern int setting_default_graph;  /* a DefaultGraph */
extern bool setting_fast_paths;    /* off: every geometry answer comes from plain GEOS */
extern bool setting_optimize;      /* off: graph queries run as written */
extern bool setting_spatial_join;  /* off: only PostgreSQL's own nodes join geometries */

extern void settings_define(void);

#endif
