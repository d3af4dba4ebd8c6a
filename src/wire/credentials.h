/* credentials.h: turns an auth block into the header that carries it, fetching OAuth2 tokens.
 *
 * One Credentials serves all lanes and runs of a command. Blocks that would make the same token
 * request share a token, and lanes that need it at the same moment share the request.
 *
 *     credentials_header(...);  client_send(...);
 *     if (credentials_note_status(credentials, auth, header, status)) { both once more }
 */
#ifndef AAT_WIRE_CREDENTIALS_H
#define AAT_WIRE_CREDENTIALS_H

#include "wire/client.h"

/* Each may be NULL. They are called from any lane, one at a time; copy what you keep. */
typedef struct {
    /* A new access token, before it is first used, so that it can be redacted. */
    void (*on_token)(void *state, String token);
    /* A printable line for --verbose-auth, starting "[auth] ", with its secrets masked. */
    void (*on_log)(void *state, const char *line);
    void *state;
} CredentialHooks;

typedef struct Credentials Credentials;

/* `hooks` is copied, and may be NULL. */
Credentials *credentials_create(const CredentialHooks *hooks);

/* Accepts NULL. */
void credentials_destroy(Credentials *credentials);

/* Gives the header for `auth`, in `arena`; its name is empty if `auth` is NULL or of type none.
 * Call it before every request: it is cheap, and it renews through `client` a token that is about
 * to expire. False if a secret cannot be read or the token request fails. */
bool credentials_header(Arena *arena, Credentials *credentials, Client *client, const Auth *auth,
                        int tolerated_interrupts, Header *header, Error *error);

/* Reports the status of a request that carried `header`. True if that was a 401 for an OAuth2
 * token that has worked before: the token is forgotten, and the caller should get the header anew
 * and send the request once more. */
bool credentials_note_status(Credentials *credentials, const Auth *auth, Header header, int status);

#endif
