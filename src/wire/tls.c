#include "wire/tls.h"

#include "wire/roots.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#define RECORD_BYTES 16384

struct Tls {
    Arena *arena;
    SSL *ssl;
    Buffer waiting; /* plain bytes that cannot go out before the handshake ends */
    const char *problem;
};

static void release_context(void *context) {
    SSL_CTX_free(context);
}

static void release_connection(void *ssl) {
    SSL_free(ssl);
}

static const char *library_reason(void) {
    unsigned long code = ERR_peek_error();
    const char *reason =
        ERR_SYSTEM_ERROR(code) ? strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
    return reason ? reason : "unknown error";
}

/* Returns the file that could not be used, or NULL. */
static const char *load_files(SSL_CTX *context, const TlsSettings *settings) {
    Roots roots = roots_find(settings);
    if (roots.file && !SSL_CTX_load_verify_file(context, roots.file))
        return roots.file;
    if (!roots.chosen && !settings->insecure_skip_verify)
        SSL_CTX_set_default_verify_dir(context);
    /* An empty passphrase, so that an encrypted key fails and does not prompt. */
    SSL_CTX_set_default_passwd_cb_userdata(context, "");
    if (settings->cert_file && !SSL_CTX_use_certificate_chain_file(context, settings->cert_file))
        return settings->cert_file;
    if (settings->key_file &&
        !SSL_CTX_use_PrivateKey_file(context, settings->key_file, SSL_FILETYPE_PEM))
        return settings->key_file;
    return NULL;
}

static void expect_name(Tls *tls, String name) {
    if (string_starts_with(name, STRING("[")))
        name = string_slice(name, 1, name.length - 1);
    const char *text = string_to_text(tls->arena, name);
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls->ssl), text))
        return;
    SSL_set_tlsext_host_name(tls->ssl, text);
    SSL_set_hostflags(tls->ssl, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    if (!*text || !SSL_set1_host(tls->ssl, text))
        tls->problem = "there is no name to verify";
}

Tls *tls_create(Arena *arena, const TlsSettings *settings, String name) {
    Tls *tls = ARENA_NEW(arena, Tls);
    tls->arena = tls->waiting.arena = arena;
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    if (!context)
        out_of_memory();
    arena_defer(arena, release_context, context);
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_verify(context, settings->insecure_skip_verify ? SSL_VERIFY_NONE : SSL_VERIFY_PEER,
                       NULL);
    /* As libcurl does: `caFile` may hold an intermediate, or the server's own certificate. */
    X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context), X509_V_FLAG_PARTIAL_CHAIN);
    SSL_CTX_set_alpn_protos(context, (const unsigned char *)"\2h2", 3);
    ERR_clear_error();
    const char *unusable = load_files(context, settings);
    if (unusable)
        tls->problem =
            text_format(arena, "cannot use %s: %s", text_quote(arena, unusable), library_reason());

    BIO *incoming = BIO_new(BIO_s_mem()), *outgoing = BIO_new(BIO_s_mem());
    if (!incoming || !outgoing || !(tls->ssl = SSL_new(context)))
        out_of_memory();
    arena_defer(arena, release_connection, tls->ssl);
    SSL_set_bio(tls->ssl, incoming, outgoing);
    SSL_set_connect_state(tls->ssl);
    expect_name(tls, name);
    return tls;
}

static const char *failure_reason(const Tls *tls) {
    if (ERR_GET_REASON(ERR_peek_error()) == SSL_R_CERTIFICATE_VERIFY_FAILED)
        return text_format(tls->arena, "its certificate is not accepted: %s",
                           X509_verify_cert_error_string(SSL_get_verify_result(tls->ssl)));
    if (ERR_GET_REASON(ERR_peek_error()) == SSL_R_WRONG_VERSION_NUMBER)
        return "it does not speak TLS; try grpc:// in place of grpcs://";
    return library_reason();
}

const char *tls_convert(Tls *tls, String network_in, String plain_out, Buffer *plain_in,
                        Buffer *network_out) {
    if (tls->problem)
        return tls->problem;
    ERR_clear_error();
    size_t count;
    if (network_in.length > 0)
        BIO_write_ex(SSL_get_rbio(tls->ssl), network_in.bytes, network_in.length, &count);
    /* Reading also drives the handshake. */
    char record[RECORD_BYTES];
    while (SSL_read_ex(tls->ssl, record, sizeof(record), &count))
        buffer_add(plain_in, (String){record, count});
    if (SSL_get_error(tls->ssl, 0) == SSL_ERROR_SSL)
        tls->problem = failure_reason(tls);

    buffer_add(&tls->waiting, plain_out);
    if (!tls->problem && tls->waiting.length > 0 && SSL_is_init_finished(tls->ssl) &&
        SSL_write_ex(tls->ssl, tls->waiting.bytes, tls->waiting.length, &count))
        tls->waiting.length = 0;
    while (BIO_read_ex(SSL_get_wbio(tls->ssl), record, sizeof(record), &count))
        buffer_add(network_out, (String){record, count});
    return tls->problem;
}
