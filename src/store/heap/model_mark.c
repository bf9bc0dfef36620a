/* model_mark.c: reads and sets the name that tells a graph's model. */
#include "graticule.h"

#include "commands/tablecmds.h"
#include "storage/lmgr.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "store/heap/model_mark.h"

const char *
model_mark(GraphModel model)
{
    return model == MODEL_RDF ? "rdf_graph" : model == MODEL_TABLES ? "table_graph" : "recent_pkey";
}

GraphModel
marked_model(Tables *tables)
{
    const char *name = RelationGetRelationName(tables_index(tables, TABLE_RECENT));

    for (GraphModel model = MODEL_RDF; model <= MODEL_TABLES; model++)
        if (strcmp(name, model_mark(model)) == 0)
            return model;
    return MODEL_PROPERTY;
}

void
mark_model(Tables *tables, GraphModel model)
{
    Relation key = tables_index(tables, TABLE_RECENT);

    if (marked_model(tables) != model &&
        !OidIsValid(get_relname_relid(model_mark(model), RelationGetNamespace(key))) &&
        ConditionalLockRelation(key, ShareUpdateExclusiveLock))
        RenameRelationInternal(RelationGetRelid(key), model_mark(model), true, true);
}
