/* tls.c: loads the certificate and its key. */
#include <gnutls/x509.h>

#include "base/log.h"
#include "base/options.h"
#include "net/tls.h"

Tls tls;

static gnutls_x509_crt_t own_certificate;

static void
check(int status, const char *file)
{
    if (status < 0)
        log_and_exit("cannot use \"%s\": %s", file, gnutls_strerror(status));
}

void
tls_load(void)
{
    if (options.tls_key == NULL)
        return;
    check(gnutls_load_file(options.tls_certificate, &tls.certificate), options.tls_certificate);
    check(gnutls_load_file(options.tls_key, &tls.key), options.tls_key);
    check(gnutls_x509_crt_init(&own_certificate), options.tls_certificate);
    check(gnutls_x509_crt_import(own_certificate, &tls.certificate, GNUTLS_X509_FMT_PEM),
          options.tls_certificate);
    check(gnutls_certificate_allocate_credentials(&tls.credentials), options.tls_key);
    check(gnutls_certificate_set_x509_key_mem(tls.credentials, &tls.certificate, &tls.key,
                                              GNUTLS_X509_FMT_PEM),
          options.tls_key);
}

bool
tls_covers(const char *host)
{
    return own_certificate != NULL && gnutls_x509_crt_check_hostname(own_certificate, host) != 0;
}
