/* explain.h: describes pipelines, for gremlin_explain and profile(). */
#ifndef GREMLIN_EXPLAIN_H
#define GREMLIN_EXPLAIN_H

#include "gremlin/exec/pipeline.h"

/* Its step as it was written, with the names of its variables. */
extern char *stage_text(const Stage *stage);

/* Lines of text, one for each step, with what was measured if anything was. */
extern List *pipeline_explain(const Pipeline *pipeline);

#endif
