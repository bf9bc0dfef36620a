/* reference.c: gremlin_steps(), which lists the step tables. */
#include "graticule.h"

#include "funcapi.h"
#include "utils/builtins.h"

#include "gremlin/parse/signature.h"
#include "gremlin/parse/step_def.h"
#include "gremlin/parse/syntax.h"

SQL_FUNCTION(gremlin_steps)
{
    const ReturnSetInfo *set = (ReturnSetInfo *) fcinfo->resultinfo;
    ListCell *cell;

    InitMaterializedSRF(fcinfo, 0);
    foreach (cell, step_definitions())
    {
        const StepDef *def = lfirst(cell);

        if (def->flags & STEP_INTERNAL)
            continue;

        Datum values[] = {CStringGetTextDatum(def->name),
                          CStringGetTextDatum(signature_describe(def->name, def->signatures)),
                          CStringGetTextDatum(def->modulators ? def->modulators : "")};

        tuplestore_putvalues(set->setResult, set->setDesc, values, (bool[lengthof(values)]){0});
    }
    return (Datum) 0;
}
