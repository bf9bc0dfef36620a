/* login.h: who a client is. Only PostgreSQL decides that. */
#ifndef POSTGRES_LOGIN_H
#define POSTGRES_LOGIN_H

#include <libpq-fe.h>

#include "base/text.h"
#include "net/client.h"

/* Stands for a user and a password together. All zeros for an anonymous client. */
typedef struct LoginKey
{
    unsigned char digest[32];
} LoginKey;

typedef struct Login
{
    bool is_valid;
    bool is_anonymous;
    LoginKey key;
    char user[64];
    char password[1024];
} Login;

/* Checks --dsn, and exits if that is malformed. */
extern void logins_start(void);

/* These fail with LOGIN_REFUSED, and leave the login invalid. The log has the reason. */
extern void login_with_password(Login *login, Client *client, Text user, Text password);
extern void login_anonymously(Login *login, Client *client);

extern void login_forget(Login *login);

/* A new connection as that role. */
extern PGconn *login_connect(const Login *login, Client *client);

extern bool login_keys_match(const LoginKey *a, const LoginKey *b);

extern bool postgres_answers(void);

#endif
