/* credentials.h: turns an auth block into what a request carries, logging in where that is needed.
 *
 * One Credentials serves all lanes and runs of a command. Blocks that would log in alike share a
 * session, with its token and cookies, and lanes that need it at the same moment share the login.
 *
 *     credentials_get(...);  credential_apply(...);  client_send(...);
 *     if (credentials_note_answer(...)) { all once more }
 */
#ifndef AAT_WIRE_CREDENTIALS_H
#define AAT_WIRE_CREDENTIALS_H

#include "model/secrets.h"
#include "wire/auth/credential.h"
#include "wire/client.h"

typedef struct {
    /* Is told of each token and cookie before it is first used. */
    const Secrets *secrets;

    /* A printable line for --verbose-auth, starting "[auth] ", with its secrets masked. It is
     * called from any lane, one at a time. May be NULL. */
    void (*on_log)(void *state, const char *line);
    void *state;
} CredentialHooks;

typedef struct Credentials Credentials;

/* `hooks` is copied. */
Credentials *credentials_create(const CredentialHooks *hooks);

/* Accepts NULL. */
void credentials_destroy(Credentials *credentials);

/* Gives the credential in `arena`; it is empty for no auth. Call it before every request: it is
 * cheap, and it renews through `client` one that is about to expire. False if a secret cannot be
 * read or the login fails. A login that was refused is not tried again for a while, so that the
 * account is not locked: the error is repeated instead. */
bool credentials_get(Arena *arena, Credentials *credentials, Client *client,
                     const Identity *identity, int tolerated_interrupts, Credential *credential,
                     Error *error);

/* The answer to a request that carried all of a credential. */
typedef struct {
    const Response *response;
    String base_url;       /* of its request */
    const char *operation; /* any name that requests to the same operation share */
    bool is_case;          /* it may change the user's cookies, but not add one */
    bool is_expected;      /* the step wants this refusal */
} CredentialAnswer;

/* Keeps the cookies that it sets. True if it shows that the session has ended: the caller should
 * then get the credential anew and send the request once more. */
bool credentials_note_answer(Credentials *credentials, const Auth *auth,
                             const Credential *credential, const CredentialAnswer *answer);

#endif
