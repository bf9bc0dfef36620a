/* tls.h: the server's certificate. */
#ifndef NET_TLS_H
#define NET_TLS_H

#include <gnutls/gnutls.h>
#include <stdbool.h>

#define TLS_PRIORITIES "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"

typedef struct Tls
{
    gnutls_certificate_credentials_t credentials; /* NULL without TLS */
    gnutls_datum_t certificate;                   /* these are PEM, and terminated */
    gnutls_datum_t key;
} Tls;

extern Tls tls;

/* Reads the files that the options name, if any. Exits on failure. */
extern void tls_load(void);

/* Whether there is a certificate, and it is for this name. */
extern bool tls_covers(const char *host);

#endif
