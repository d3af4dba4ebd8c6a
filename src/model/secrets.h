/* secrets.h: how the rest of the program tells the redactor what to hide, and which parts of a
 * header, a URL or an auth block are secret. */
#ifndef AAT_MODEL_SECRETS_H
#define AAT_MODEL_SECRETS_H

#include "model/auth.h"
#include "model/url_parts.h"

typedef enum {
    SECRET_GIVEN,       /* by the user; never forgotten */
    SECRET_IN_USE,      /* met during the run, and marked as secret or sent as a credential */
    SECRET_RETURNED,    /* seen in an answer; there may be very many */
    SECRET_NUMBER,      /* the text of a number; other secrets leave numbers alone */
    SECRET_HEADER_NAME, /* the header's whole value is hidden */
    SECRET_NEVER,       /* a fuzz value, or another that the run made up */
} SecretKind;

/* Lanes may use one at the same time. */
typedef struct {
    /* Copies what it needs. Text that came as SECRET_NEVER is not taken as SECRET_RETURNED. */
    void (*add)(void *state, SecretKind kind, String text);
    bool (*is_fuzz_value)(void *state, String text);

    /* `text` with the user's own secrets redacted; `text` itself if it has none. For files that no
     * event carries. */
    String (*hide_given)(Arena *arena, void *state, String text);
    void *state;
} Secrets;

static inline void secrets_add(const Secrets *secrets, SecretKind kind, String text) {
    secrets->add(secrets->state, kind, text);
}

static inline String secrets_hide_given(Arena *arena, const Secrets *secrets, String text) {
    return secrets->hide_given(arena, secrets->state, text);
}

/* A value in the form of a credential header's. Adds the parts that an API could echo alone: the
 * token after `Bearer`, the password inside `Basic`, each cookie. */
void secrets_add_credential(const Secrets *secrets, SecretKind kind, String value);

/* A header that the user gave as a secret, or on the command line: any but a well-known plain one.
 */
void secrets_add_header(const Secrets *secrets, Header header);

/* Those of a project's file, which also holds settings: a short value or a plain word under a name
 * that says nothing, as in `X-Region: north`, stays readable. */
void secrets_add_file_headers(const Secrets *secrets, const Headers *headers);

/* What the user gave. */
void secrets_add_query(const Secrets *secrets, String query);
void secrets_add_url(const Secrets *secrets, String url);
void secrets_add_auth(const Secrets *secrets, const Auth *auth); /* `auth` may be NULL */

/* Whether a header, cookie or parameter that the user gave is worth looking for in other text. */
bool given_value_is_secret(String name, String value);

/* An API key often stands in the place of the user's name. */
bool user_name_is_secret(String user, String password);

typedef void SecretVisitor(void *state, String value);

/* Visits each value in text of any format that follows a credential's name, as in `token=abc`,
 * `"token": "abc"` and `<token>abc`, and the password of each URL. */
void secrets_find_in_text(String text, SecretVisitor *visit, void *state);

#endif
