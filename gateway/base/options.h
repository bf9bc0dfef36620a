/* options.h: the command line. It does not change once threads have started. */
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include <stdbool.h>

#define PORT_OFF (-1)

typedef struct Names
{
    int count;
    const char **items;
} Names;

typedef struct Options
{
    const char *dsn;
    const char *listen;
    int port;
    int bolt_port;
    const char *anonymous;     /* NULL if such clients are refused */
    const char *default_graph; /* or NULL */
    const char *tls_certificate;
    const char *tls_key;
    bool allows_plain_network;
    Names origins;
    Names hosts;

    int max_clients;
    int pool_size;
    int max_message;  /* bytes */
    int idle_timeout; /* these are seconds */
    int transaction_timeout;
} Options;

extern Options options;

/* Exits on a mistake, and after --help or --version. */
extern void options_read(int count, char **arguments);

#endif
