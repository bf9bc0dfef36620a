/* sql_function.c: reads required arguments, and runs statements. */
#include "graticule.h"

#include "executor/spi.h"
#include "utils/builtins.h"

#include "base/sql_function.h"

void
require_argument(FunctionCallInfo fcinfo, int index, const char *name)
{
    if (PG_ARGISNULL(index))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s must not be null", name);
}

char *
text_argument(FunctionCallInfo fcinfo, int index, const char *name)
{
    require_argument(fcinfo, index, name);
    return text_to_cstring(PG_GETARG_TEXT_PP(index));
}

void
run_sql(const char *statement)
{
    SPI_connect();
    SPI_execute(statement, false, 0);
    SPI_finish();
}
