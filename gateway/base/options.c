/* options.c: reads the command line, and prints the help. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/options.h"
#include "base/text.h"

Options options = {.dsn = "",
                   .listen = "127.0.0.1",
                   .port = 8182,
                   .bolt_port = 7687,
                   .max_clients = 1000,
                   .pool_size = 20,
                   .max_message = 16 << 20,
                   .idle_timeout = 3600,
                   .transaction_timeout = 60};

typedef struct Option
{
    const char *name;
    const char *argument; /* NULL if it takes none */
    void (*read)(const struct Option *option, const char *text);
    void *target;
    const char *help;
} Option;

static void
read_string(const Option *option, const char *text)
{
    if (*text == '\0' && option->target != &options.dsn)
        log_and_exit("--%s must not be empty", option->name);
    *(const char **) option->target = text;
}

static void
read_flag(const Option *option, const char *text)
{
    *(bool *) option->target = true;
}

static void
read_name(const Option *option, const char *text)
{
    Names *names = option->target;
    const char **items = reallocarray(names->items, names->count + 1, sizeof(char *));

    if (items == NULL)
        log_and_exit("out of memory");
    items[names->count++] = text;
    names->items = items;
}

static void
read_origin(const Option *option, const char *text)
{
    const char *host = strstr(text, "://");

    if (host == NULL || strpbrk(host + 3, "/*") != NULL)
        log_and_exit("--%s takes an origin with no path, such as https://app.example.org",
                     option->name);
    read_name(option, text);
}

static int
number_between(const Option *option, const char *text, int least, int most)
{
    char *end;
    long number = strtol(text, &end, 10);

    if (end == text || *end != '\0' || number < least || number > most)
        log_and_exit("--%s takes a number from %d to %d, not \"%s\"", option->name, least, most,
                     text);
    return (int) number;
}

static void
read_port(const Option *option, const char *text)
{
    *(int *) option->target =
        strcmp(text, "off") == 0 ? PORT_OFF : number_between(option, text, 0, 65535);
}

static void
read_count(const Option *option, const char *text)
{
    *(int *) option->target = number_between(option, text, 1, 100000000);
}

static void
read_megabytes(const Option *option, const char *text)
{
    *(int *) option->target = number_between(option, text, 1, 1000) << 20;
}

static void
print_version(const Option *option, const char *text)
{
    puts("graticule-gateway " GRATICULE_VERSION);
    exit(0);
}

static void print_help(const Option *option, const char *text);

static const Option table[] = {
    {"dsn", "TEXT", read_string, &options.dsn,
     "libpq's connection string (default: PG* variables)"},
    {"listen", "ADDRESS", read_string, &options.listen, "the address to listen on (127.0.0.1)"},
    {"port", "N", read_port, &options.port, "for SPARQL and Gremlin; 0 is any, or off (8182)"},
    {"bolt-port", "N", read_port, &options.bolt_port, "for Bolt; 0 is any, or off (7687)"},
    {"anonymous", "ROLE", read_string, &options.anonymous,
     "the role of clients that give no password"},
    {"default-graph", "NAME", read_string, &options.default_graph,
     "the graph of drivers that name none"},
    {"tls-certificate", "FILE", read_string, &options.tls_certificate,
     "a PEM chain; both ports then need TLS"},
    {"tls-key", "FILE", read_string, &options.tls_key, "its PEM key"},
    {"insecure-no-tls", NULL, read_flag, &options.allows_plain_network,
     "listen beyond loopback without TLS"},
    {"allow-origin", "ORIGIN", read_origin, &options.origins,
     "let that site's pages in; may be repeated"},
    {"allow-host", "NAME", read_name, &options.hosts,
     "a further name of this server; may be repeated"},
    {"max-clients", "N", read_count, &options.max_clients, "connections from clients (1000)"},
    {"pool-size", "N", read_count, &options.pool_size,
     "connections to PostgreSQL for queries (20)"},
    {"max-message", "MB", read_megabytes, &options.max_message, "the size of a request (16)"},
    {"idle-timeout", "SECONDS", read_count, &options.idle_timeout,
     "how long a client may be silent (3600)"},
    {"transaction-timeout", "SECONDS", read_count, &options.transaction_timeout,
     "the same, within a transaction or a result (60)"},
    {"version", NULL, print_version, NULL, "print the version"},
    {"help", NULL, print_help, NULL, "print this"},
};

static void
print_help(const Option *option, const char *text)
{
    puts("Lets SPARQL clients, Gremlin drivers and Neo4j's drivers query Graticule's graphs.\n\n"
         "Usage: graticule-gateway [OPTION]...\n");
    for (size_t i = 0; i < lengthof(table); i++)
        printf("  --%s %-*s %s\n", table[i].name, 26 - (int) strlen(table[i].name) + 1,
               table[i].argument ? table[i].argument : "", table[i].help);
    puts("\nAddresses:\n"
         "  http://HOST:8182/GRAPH/sparql   SPARQL; also /GRAPH/update and /GRAPH/data\n"
         "  ws://HOST:8182/gremlin          Gremlin; the traversal source is the graph\n"
         "  bolt://HOST:7687                Cypher; the database is the graph\n"
         "  http://HOST:8182/health         200 while PostgreSQL answers\n\n"
         "A client's user and password are those of a PostgreSQL role.");
    exit(0);
}

void
options_read(int count, char **arguments)
{
    struct option forms[lengthof(table) + 1] = {0};

    /* With values that differ, getopt refuses an abbreviation that fits several. */
    for (size_t i = 0; i < lengthof(table); i++)
        forms[i] = (struct option){
            table[i].name, table[i].argument ? required_argument : no_argument, NULL, (int) i};
    for (int found; (found = getopt_long(count, arguments, "", forms, NULL)) != -1;)
    {
        if (found == '?')
            log_and_exit("try --help");
        table[found].read(&table[found], optarg);
    }
    if (optind < count)
        log_and_exit("unexpected argument \"%s\"; try --help", arguments[optind]);
    if ((options.tls_certificate == NULL) != (options.tls_key == NULL))
        log_and_exit("--tls-certificate and --tls-key go together");
    if (options.port == PORT_OFF && options.bolt_port == PORT_OFF)
        log_and_exit("both ports are off");
}
