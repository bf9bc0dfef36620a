/* sql_function.h: what the SQL functions that manage graphs share. */
#ifndef BASE_SQL_FUNCTION_H
#define BASE_SQL_FUNCTION_H

/* Each raises 22023, with the argument's name, for a null. */
extern void require_argument(FunctionCallInfo fcinfo, int index, const char *name);
extern char *text_argument(FunctionCallInfo fcinfo, int index, const char *name);

/* As the caller, who may write. */
extern void run_sql(const char *statement);

#endif
