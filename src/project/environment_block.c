#include "project/environment_block.h"

#include "base/file.h"
#include "wire/address.h"

#define DEFAULT_TIMEOUT (30 * SECOND)
#define DEFAULT_RESPONSE_LIMIT ((int64_t)(64 * MEGABYTE))

static const char *const oas_mode_names[] = {"auto", "strict", "off", NULL};

const char *oas_mode_name(OasMode mode) {
    return oas_mode_names[mode];
}

bool oas_mode_parse(const char *name, OasMode *mode) {
    for (size_t i = 0; oas_mode_names[i]; i++) {
        if (text_equal(name, oas_mode_names[i])) {
            *mode = (OasMode)i;
            return true;
        }
    }
    return false;
}

bool decode_base_url(Decoder *decoder, const Value *value, void *target) {
    const char **url = target;
    Address address;
    return decode_filled_text(decoder, value, url) &&
           (!*url || decoder->outline_only ||
            address_parse(string_of(*url), &address, value->location, decoder->error));
}

/* A Map of `const char *`. */
static bool decode_texts(Decoder *decoder, const Value *value, void *target) {
    Headers pairs = {0};
    bool good = decode_headers(decoder, value, &pairs);
    LIST_EACH (const Header, pair, &pairs)
        map_put(decoder->arena, target, pair->name, pair->value.bytes);
    return good;
}

/* Only checks them: see environment_substitute. */
static bool decode_vars(Decoder *decoder, const Value *value, void *target) {
    (void)target;
    Headers texts = {0};
    SecretReferences references = {0};
    return decode_texts_or_secrets(decoder, value, &texts, &references);
}

static bool decode_query(Decoder *decoder, const Value *value, void *target) {
    String *query = target;
    if (!decode_string(decoder, value, query))
        return false;
    if (string_starts_with(*query, STRING("?")))
        *query = string_slice(*query, 1, NOT_FOUND);
    return true;
}

static const Shape expect_failure_shape =
    SHAPE(ExpectFailure, "expectFailure",
          {"status", decode_failure_statuses, offsetof(ExpectFailure, statuses), FIELD_REQUIRED},
          {"description", decode_text, offsetof(ExpectFailure, description)},
          FIELD_LOCATION(ExpectFailure, location));

bool decode_expect_failure(Decoder *decoder, const Value *value, void *target) {
    ExpectFailure *expected = ARENA_NEW(decoder->arena, ExpectFailure);
    *(const ExpectFailure **)target = expected;
    return decode_shape(decoder, value, &expect_failure_shape, expected);
}

static const Shape rewrite_shape =
    SHAPE(PathRewrite, "pathRewrite", {"strip", decode_filled_text, offsetof(PathRewrite, strip)},
          {"prefix", decode_filled_text, offsetof(PathRewrite, prefix)});

static void finish_override(Decoder *decoder, const Value *value, void *target) {
    const Override *override = target;
    if (override->path_rewrite && address_protocol(string_of(override->base_url)) == PROTOCOL_GRPC)
        error_set(decoder->error, decode_key_location(value, "pathRewrite"),
                  "pathRewrite cannot go with a gRPC baseUrl, whose calls have no path");
}

static const Shape override_shape = SHAPE_FINISHED(
    Override, "an override", finish_override,
    {"match", decode_text, offsetof(Override, match), FIELD_REQUIRED},
    {"baseUrl", decode_base_url, offsetof(Override, base_url)},
    {"auth", decode_auth, offsetof(Override, auth)},
    {"headers", decode_headers, offsetof(Override, headers)},
    {"pathRewrite", decode_pointer, offsetof(Override, path_rewrite), .detail = &rewrite_shape},
    {"values", decode_any_mapping, offsetof(Override, values)},
    {"expectFailure", decode_expect_failure, offsetof(Override, expect_failure)},
    FIELD_LOCATION(Override, location));

static bool decode_obsolete(Decoder *decoder, const Value *value, void *target) {
    (void)target;
    error_set(decoder->error, value->location, "the setting \"%s\" is obsolete", decoder->key);
    return error_hint(decoder->error, "remove it");
}

static void finish_settings(Decoder *decoder, const Value *value, void *target) {
    const Settings *settings = target;
    if (settings->request_timeout == 0)
        error_set(decoder->error, decode_value_location(value, "requestTimeout"),
                  "\"requestTimeout\" must be above zero");
    if (settings->max_response_bytes == 0)
        error_set(decoder->error, decode_value_location(value, "maxResponseBytes"),
                  "\"maxResponseBytes\" must be above zero");
}

static const Shape settings_shape = SHAPE_FINISHED(
    Settings, "the settings", finish_settings,
    {"oasValidation", decode_choice, offsetof(Settings, oas_validation), .detail = oas_mode_names},
    {"minRequestInterval", decode_duration, offsetof(Settings, min_request_interval)},
    {"requestTimeout", decode_duration, offsetof(Settings, request_timeout)},
    {"maxResponseBytes", decode_count, offsetof(Settings, max_response_bytes)},
    {"maxRunDuration", decode_obsolete, 0, FIELD_HIDDEN | FIELD_TAKES_NULL},
    {"defaultRetries", decode_obsolete, 0, FIELD_HIDDEN | FIELD_TAKES_NULL},
    {"archiveFormat", decode_obsolete, 0, FIELD_HIDDEN | FIELD_TAKES_NULL});

static void finish_tls(Decoder *decoder, const Value *value, void *target) {
    const TlsSettings *tls = target;
    if (!tls->cert_file != !tls->key_file)
        error_set(decoder->error, value_location(value),
                  "a client certificate needs both certFile and keyFile");
}

static const Shape tls_shape = SHAPE_FINISHED(
    TlsSettings, "a tls block", finish_tls, {"caFile", decode_path, offsetof(TlsSettings, ca_file)},
    {"certFile", decode_path, offsetof(TlsSettings, cert_file)},
    {"keyFile", decode_path, offsetof(TlsSettings, key_file)},
    {"serverName", decode_filled_text, offsetof(TlsSettings, server_name)},
    {"insecureSkipVerify", decode_boolean, offsetof(TlsSettings, insecure_skip_verify)});

static const Shape grpc_shape =
    SHAPE(TlsSettings, "the grpc block", {"tls", decode_struct, 0, .detail = &tls_shape});

static const Shape llm_shape =
    SHAPE(SecretReference, "the llm block", {"apiKey", decode_secret, 0},
          {"endpoint", decode_unused_text}, {"model", decode_unused_text},
          {"provider", decode_unused_text});

static bool decode_unread_mapping(Decoder *decoder, const Value *value, void *target) {
    (void)target;
    return decode_expect_mapping(decoder, value);
}

/* clang-format off */
#define BLOCK_FIELDS \
    {"auth", decode_auth, offsetof(Environment, auth)}, \
    {"otherAuth", decode_auth, offsetof(Environment, other_auth)}, \
    {"otherValues", decode_headers, offsetof(Environment, other_values)}, \
    {"headers", decode_headers, offsetof(Environment, headers)}, \
    {"query", decode_query, offsetof(Environment, query)}, \
    {"values", decode_texts, offsetof(Environment, values)}, \
    {"overrides", decode_list, offsetof(Environment, overrides), .detail = &override_shape}, \
    {"settings", decode_struct, offsetof(Environment, settings), .detail = &settings_shape}, \
    {"tls", decode_struct, offsetof(Environment, tls), .detail = &tls_shape}, \
    {"grpc", decode_struct, offsetof(Environment, grpc_tls), .detail = &grpc_shape}, \
    {"llm", decode_pointer, offsetof(Environment, llm_key), .detail = &llm_shape}, \
    {"fuzz", decode_unread_mapping}, \
    {"notes", decode_unused_text}
/* clang-format on */

const Shape environment_block_shape = SHAPE(
    Environment, "an environment", {"apiBaseUrl", decode_base_url, offsetof(Environment, base_url)},
    BLOCK_FIELDS, {"extends", decode_unused_text}, {"vars", decode_vars});

/* An empty `environments` leaves a file in the single form. */
static const Shape single_shape =
    SHAPE(Environment, "a file of one environment",
          {"environment", decode_text, offsetof(Environment, name), FIELD_REQUIRED},
          {"apiBaseUrl", decode_base_url, offsetof(Environment, base_url), FIELD_REQUIRED},
          BLOCK_FIELDS, {"environments", decode_unread_mapping});

const Shape overlay_shape = SHAPE(
    Overlay, "an overlay", {"environment", decode_filled_text, offsetof(Overlay, environment)},
    {"auth", decode_auth, offsetof(Overlay, auth)},
    {"headers", decode_headers, offsetof(Overlay, headers)},
    {"overrides", decode_list, offsetof(Overlay, overrides), .detail = &override_shape});

Environment *environment_create(Arena *arena) {
    Environment *environment = ARENA_NEW(arena, Environment);
    environment->settings.request_timeout = DEFAULT_TIMEOUT;
    environment->settings.max_response_bytes = DEFAULT_RESPONSE_LIMIT;
    return environment;
}

Environment *environment_decode(Arena *arena, const Value *document, const char *directory,
                                Error *error) {
    Environment *environment = environment_create(arena);
    Decoder decoder = {.arena = arena, .error = error, .directory = directory};
    return decode_shape(&decoder, document, &single_shape, environment) ? environment : NULL;
}
