/* errors.c: Neo4j's status codes, by which drivers choose an exception and whether to retry. */
#include "bolt/connection.h"

#define CLIENT "Neo.ClientError."
#define TRANSIENT "Neo.TransientError."

/* The first row that fits wins. Cypher's errors have their openCypher type as a detail. */
static const struct
{
    const char *sqlstate;
    const char *words; /* that the message must hold */
    const char *code;
} codes[] = {
    {"42601", "", CLIENT "Statement.SyntaxError"},
    {"42704", "graph \"", CLIENT "Database.DatabaseNotFound"},
    {"42704", "", CLIENT "Schema.ConstraintNotFound"},
    {"42710", "", CLIENT "Schema.EquivalentSchemaRuleAlreadyExists"},
    {NO_PRIVILEGE, "", CLIENT "Security.Forbidden"},
    {"28", "", CLIENT "Security.Unauthorized"},
    {"25006", "", CLIENT "Statement.AccessMode"},
    {"23", "", CLIENT "Schema.ConstraintValidationFailed"},
    {"22", "\nTypeError: ", CLIENT "Statement.TypeError"},
    {"22", "\nEntityNotFound: ", CLIENT "Statement.EntityNotFound"},
    {"22", "\nParameterMissing: ", CLIENT "Statement.ParameterMissing"},
    {"22", "\nArithmeticError: ", CLIENT "Statement.ArithmeticError"},
    {"22", "\nSemanticError: ", CLIENT "Statement.SemanticError"},
    {"22", "", CLIENT "Statement.ArgumentError"},
    {UNSUPPORTED, "", CLIENT "Statement.UnsupportedOperationError"},
    {MALFORMED, "", CLIENT "Request.Invalid"},
    {"54", "", CLIENT "Request.Invalid"},
    {CANCELED, "", CLIENT "Transaction.TransactionTimedOut"},
    {CLIENT_GONE, "", CLIENT "Transaction.Terminated"},
    {"40P01", "", TRANSIENT "Transaction.DeadlockDetected"},
    {"40", "", TRANSIENT "Transaction.Outdated"},
    {"55P03", "", TRANSIENT "Transaction.LockAcquisitionTimeout"},
    {COMMIT_UNKNOWN, "", "Neo.DatabaseError.Transaction.TransactionCommitFailed"},
};

const char *
bolt_error_code(const Failure *failure)
{
    for (size_t i = 0; i < lengthof(codes); i++)
        if (failure_is(failure, codes[i].sqlstate) &&
            strstr(failure->message, codes[i].words) != NULL)
            return codes[i].code;
    return failure_is_transient(failure) ? TRANSIENT "General.DatabaseUnavailable"
                                         : "Neo.DatabaseError.Statement.ExecutionFailed";
}
