/* writing.h: what the steps that write share. */
#ifndef GREMLIN_WRITING_H
#define GREMLIN_WRITING_H

#include "gremlin/exec/run.h"
#include "store/model/editor.h"

/* For a step's create function. It writes in the partition of the run's PartitionStrategy. */
extern Editor run_editor(Run *run);

#endif
