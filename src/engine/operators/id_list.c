/* id_list.c: joins each row with every id of a list. */
#include "graticule.h"

#include "engine/operators/operators.h"

typedef struct IdList
{
    Operator base;
    Variable variable;
    const TermId *ids;
    int64 count;
    OutputRef output;
    int64 position;
} IdList;

static void
id_list_expand(Operator *self)
{
    IdList *list = (IdList *) self;

    if (!self->resumes)
        list->position = 0;
    self->resumes = true;
    while (list->position < list->count && operator_room(self) > 0)
        output_set(list->output, operator_add_row(self, 1), list->ids[list->position++]);
    if (list->position == list->count)
        operator_finish_row(self);
}

static void
id_list_prepare(Operator *self, const VariableSet *needed)
{
    IdList *list = (IdList *) self;

    operator_prepare_join(self, needed, NULL, bms_make_singleton(list->variable));
    list->output = operator_output(self, list->variable);
}

static const OperatorClass id_list_class = {"Index", id_list_prepare, operator_join_next,
                                            .expand = id_list_expand};

Operator *
id_list_create(Variable variable, const TermId *ids, int64 count)
{
    IdList *list = operator_create(&id_list_class, sizeof(IdList));

    list->variable = variable;
    list->ids = ids;
    list->count = count;
    return &list->base;
}
