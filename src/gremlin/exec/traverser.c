/* traverser.c: reads a traverser's labels and path. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "gremlin/exec/side_effect.h"
#include "gremlin/exec/traverser.h"

static void
reverse(ValueList *list)
{
    for (int low = 0, high = list->count - 1; low < high; low++, high--)
    {
        Value item = list->items[low];

        list->items[low] = list->items[high];
        list->items[high] = item;
    }
}

bool
traverser_select(const Traverser *traverser, const Symbol *name, Token pop, Value *found)
{
    const Value *entry = traverser_map_entry(traverser, name);

    if (entry != NULL || name->side_effect != NULL)
    {
        *found = entry != NULL ? *entry : side_effect_value(name->side_effect);
        return true;
    }

    const Traverser *labelled = traverser_find_label(traverser, name);
    if (labelled == NULL)
        return false;
    *found = labelled->value;
    if (pop == TOKEN_POP_LAST)
        return true;

    ValueList *all = value_list_create(4);
    for (; labelled != NULL; labelled = traverser_find_label(labelled->previous, name))
        value_list_add(all, labelled->value);
    reverse(all);
    *found = pop == TOKEN_POP_FIRST || (pop == TOKEN_POP_MIXED && all->count == 1)
                 ? all->items[0]
                 : value_list(all);
    return true;
}

Value
traverser_require(const Traverser *traverser, const Symbol *name)
{
    Value found;

    if (!traverser_select(traverser, name, TOKEN_POP_LAST, &found))
        fail(ERRCODE_DATA_EXCEPTION, "Neither the map, sideEffects, nor path has a %s-key",
             text_excerpt(name->text.string, name->text.length));
    return found;
}

static Value
label_set(const Labels *labels)
{
    ValueList *names = value_list_create(1);

    for (; labels != NULL; labels = labels->next)
        value_list_add(names, labels->name->text);
    reverse(names);
    return value_set(set_from_list(names));
}

Value
traverser_path(const Traverser *traverser)
{
    int count = 0;

    if (value_is_syntax(traverser->value, SYNTAX_SEED))
        return value_path(0);
    for (const Traverser *at = traverser; at != NULL; at = traverser_before(at))
        count++;

    Value path = value_path(count);
    for (const Traverser *at = traverser; at != NULL; at = traverser_before(at))
    {
        path.path->objects.items[--count] = at->value;
        if (at->labels != NULL)
            path.path->labels[count] = label_set(at->labels);
    }
    return path;
}

void
bulk_overflow(void)
{
    fail(ERRCODE_DATA_EXCEPTION, "there are more traversers than a Long can count");
}
