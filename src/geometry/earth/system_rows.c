/* system_rows.c: the functions behind the built-in rows of spatial_ref_sys. */
#include "graticule.h"

#include "funcapi.h"
#include "utils/builtins.h"

#include "geometry/earth/system_list.h"
#include "geometry/libraries/proj.h"

SQL_FUNCTION(reference_systems)
{
    static const char *const authorities[] = {SYSTEM_AUTHORITIES};
    ReturnSetInfo *rows = (ReturnSetInfo *) fcinfo->resultinfo;
    Datum names[lengthof(authorities)];

    InitMaterializedSRF(fcinfo, 0);
    for (size_t i = 0; i < lengthof(authorities); i++)
        names[i] = CStringGetTextDatum(authorities[i]);
    for (int i = 0; i < system_list_length; i++)
        tuplestore_putvalues(
            rows->setResult, rows->setDesc,
            (Datum[]){Int32GetDatum(system_list[i].srid), names[system_list[i].authority]},
            (bool[]){false, false});
    return (Datum) 0;
}

static int
compare_srids(const void *a, const void *b)
{
    int first = ((const ListedSystem *) a)->srid;
    int second = ((const ListedSystem *) b)->srid;

    return (first > second) - (first < second);
}

static Datum
system_text(FunctionCallInfo fcinfo, bool is_wkt)
{
    const ListedSystem *system = bsearch(&(ListedSystem){PG_GETARG_INT32(0)}, system_list,
                                         system_list_length, sizeof *system, compare_srids);
    const char *text = system == NULL ? "" : system_texts + (is_wkt ? system->wkt : system->proj);

    if (text[0] == '\0')
        PG_RETURN_NULL();
    return CStringGetTextDatum(text);
}

SQL_FUNCTION(reference_system_wkt)
{
    return system_text(fcinfo, true);
}

SQL_FUNCTION(reference_system_proj)
{
    return system_text(fcinfo, false);
}

SQL_FUNCTION(proj_version)
{
    return CStringGetTextDatum(proj_info().version);
}
