/* table.c: finds steps by name across the step tables. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/text.h"
#include "gremlin/steps/steps.h"

#define LIST_STEP_TABLE(name) name##_steps,
static const StepDef *const tables[] = {STEP_TABLES(LIST_STEP_TABLE)};

static int
compare_names(const ListCell *left, const ListCell *right)
{
    return strcmp(((const StepDef *) lfirst(left))->name, ((const StepDef *) lfirst(right))->name);
}

List *
step_definitions(void)
{
    static List *sorted;

    if (sorted == NIL)
    {
        List *all = NIL;

        for (size_t i = 0; i < lengthof(tables); i++)
            for (const StepDef *def = tables[i]; def->name != NULL; def++)
                all = lappend(all, unconstify(StepDef *, def));
        list_sort(all, compare_names);

        MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);
        sorted = list_copy(all);
        MemoryContextSwitchTo(caller);
    }
    return sorted;
}

const StepDef *
step_find(const char *name, size_t length)
{
    List *sorted = step_definitions();

    for (int low = 0, high = list_length(sorted); low < high;)
    {
        int middle = (low + high) / 2;
        const StepDef *def = list_nth(sorted, middle);
        int order = utf8_compare(name, length, def->name, strlen(def->name));

        if (order == 0)
            return def;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}
