/*
 * beside_postgis.c: lets PostGIS be installed and updated in a database that has Graticule.
 *
 * PostGIS's scripts look in every schema for its version functions, to learn whether and where it
 * is installed. They would take ours for theirs, so ours have other names while such a script runs.
 * The renaming is part of the command's transaction, and no other session sees it.
 */
#include "graticule.h"

#include "commands/event_trigger.h"
#include "commands/extension.h"
#include "executor/spi.h"
#include "parser/parse_func.h"

#define HIDING_PREFIX "hidden_"

static bool
is_of_postgis(const char *extension)
{
    return strncmp(extension, "postgis", strlen("postgis")) == 0;
}

static bool
may_run_postgis_script(const Node *command)
{
    if (IsA(command, AlterExtensionStmt))
        return is_of_postgis(((const AlterExtensionStmt *) command)->extname);
    if (!IsA(command, CreateExtensionStmt))
        return false;

    const CreateExtensionStmt *creation = (const CreateExtensionStmt *) command;
    bool cascades = false;
    ListCell *option;

    foreach (option, creation->options)
        cascades |= strcmp(lfirst_node(DefElem, option)->defname, "cascade") == 0;
    return (cascades || is_of_postgis(creation->extname)) &&
           !OidIsValid(get_extension_oid(creation->extname, true));
}

static void
rename_version_functions(const char *old_prefix, const char *new_prefix)
{
    static const char *const names[] = {"postgis_version", "postgis_lib_version",
                                        "postgis_full_version"};

    SPI_connect();
    for (size_t i = 0; i < lengthof(names); i++)
    {
        char *old = psprintf("%s%s", old_prefix, names[i]);

        if (OidIsValid(LookupFuncName(list_make2(makeString("graticule"), makeString(old)), 0, NULL,
                                      true)))
            SPI_execute(
                psprintf("ALTER FUNCTION graticule.%s() RENAME TO %s%s", old, new_prefix, names[i]),
                false, 0);
    }
    SPI_finish();
}

/* Only a superuser can install PostGIS, or rename our functions. */
SQL_FUNCTION(make_way_for_postgis)
{
    if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
        fail(ERRCODE_FEATURE_NOT_SUPPORTED, "make_way_for_postgis is only for event triggers");

    const EventTriggerData *trigger = (const EventTriggerData *) fcinfo->context;

    if (!superuser())
        PG_RETURN_NULL();
    if (strcmp(trigger->event, "ddl_command_end") == 0)
        rename_version_functions(HIDING_PREFIX, "");
    else if (may_run_postgis_script(trigger->parsetree))
        rename_version_functions("", HIDING_PREFIX);
    PG_RETURN_NULL();
}
