#include "project/access_flags.h"

#include "base/file.h"

TlsSettings access_flags_tls(const AccessFlags *flags, TlsSettings settings) {
    const TlsSettings *given = &flags->tls;
    if (given->ca_file)
        settings.ca_file = given->ca_file;
    if (given->cert_file) {
        settings.cert_file = given->cert_file;
        settings.key_file = given->key_file ? given->key_file : given->cert_file;
    }
    settings.insecure_skip_verify |= given->insecure_skip_verify;
    return settings;
}

static bool check_file(const char *flag, const char *path, Error *error) {
    return !path || path_exists(path) ||
           error_fail(error, "%s: there is no file %s", flag, text_quote(error->arena, path));
}

static bool check(const AccessFlags *flags, Error *error) {
    if (flags->auth_command && string_trim(string_of(flags->auth_command)).length == 0)
        return error_fail(error, "--auth-command is empty");
    if (flags->tls.key_file && !flags->tls.cert_file)
        return error_fail(error, "--key needs --cert");
    return check_file("--cacert", flags->tls.ca_file, error) &&
           check_file("--cert", flags->tls.cert_file, error) &&
           check_file("--key", flags->tls.key_file, error);
}

static void use_command(Arena *arena, const char *command, Environment *environment) {
    Auth *auth = ARENA_NEW(arena, Auth);
    *auth = (Auth){.type = AUTH_COMMAND, .command = command};
    environment->auth = auth;
    environment->overlays.capacity = environment->overlays.count;
    environment->overlays.items = arena_duplicate(arena, environment->overlays.items,
                                                  environment->overlays.count * sizeof(Overlay));
    LIST_EACH (Overlay, overlay, &environment->overlays)
        overlay->auth = NULL;
}

Environment *access_flags_apply(Arena *arena, const AccessFlags *flags,
                                const Environment *environment, Error *error) {
    if (!check(flags, error))
        return NULL;
    Environment *copy = arena_duplicate(arena, environment, sizeof(*environment));
    copy->tls = access_flags_tls(flags, environment->tls);
    copy->grpc_tls = access_flags_tls(flags, environment->grpc_tls);
    if (flags->auth_command)
        use_command(arena, flags->auth_command, copy);
    return copy;
}
