#include "model/auth.h"

#include <stdlib.h>

#include "base/encoding.h"

const SecretReference *auth_credential(const Auth *auth, const char *name) {
    LIST_EACH (const SecretReference, reference, &auth->credentials)
        if (text_equal(reference->name, name))
            return reference;
    return NULL;
}

const char *secret_read(const SecretReference *reference, Error *error) {
    if (text_equal(reference->source, "literal"))
        return reference->value ? reference->value : "";
    bool from_environment = text_equal(reference->source, "env");
    const char *text = from_environment && reference->variable ? getenv(reference->variable) : NULL;
    if (text || !error)
        return text;
    const char *name = text_quote(error->arena, reference->name);
    if (from_environment) {
        error_set(error, reference->location, "credential %s: environment variable %s is not set",
                  name, text_quote(error->arena, reference->variable));
    } else {
        error_set(error, reference->location, "credential %s: unknown source %s", name,
                  text_quote(error->arena, reference->source));
        error_hint(error, "the sources are \"env\" and \"literal\"");
    }
    return NULL;
}

bool secrets_are_set(const SecretReferences *references, Error *error) {
    bool all_set = true;
    LIST_EACH (const SecretReference, reference, references)
        all_set &= secret_read(reference, error) != NULL;
    return all_set;
}

String basic_authorization(Arena *arena, String user, String password) {
    String pair = string_concat(arena, string_concat(arena, user, STRING(":")), password);
    return string_concat(arena, STRING("Basic "), base64_encode(arena, pair));
}

const char *auth_header_name(const Auth *auth) {
    if (!auth || auth->type == AUTH_NONE || auth->query_name)
        return NULL;
    if (auth->cookie_name || auth->is_cookie_session)
        return "Cookie";
    return auth->header_name ? auth->header_name : "Authorization";
}

Value *secret_variable_encode(Arena *arena, const char *variable) {
    Value *reference = value_object(arena);
    value_add_text(arena, reference, "source", "env");
    value_add_text(arena, reference, "var", variable);
    return reference;
}
