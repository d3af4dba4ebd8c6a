#include "wire/transfer_options.h"

#include "wire/proxy.h"

static struct curl_slist *prepend(Arena *arena, const char *line, struct curl_slist *rest) {
    struct curl_slist *item = ARENA_NEW(arena, struct curl_slist);
    *item = (struct curl_slist){(char *)line, rest};
    return item;
}

/* To libcurl, `Name:` means "leave this header out" and `Name;` means "send it empty". */
static const char *header_line(Arena *arena, const Header *header) {
    Buffer line = {.arena = arena};
    buffer_reserve(&line, header->name.length + header->value.length + 2);
    buffer_add(&line, header->name);
    if (string_trim(header->value).length == 0) {
        buffer_add_byte(&line, ';');
    } else {
        buffer_add(&line, STRING(": "));
        buffer_add(&line, header->value);
    }
    return buffer_text(&line);
}

static struct curl_slist *header_lines(Arena *arena, const Headers *headers) {
    static const char *const unwanted[] = {"Accept:", "Content-Type:", "Expect:"};
    struct curl_slist *lines = NULL;
    for (size_t i = 0; i < COUNT_OF(unwanted); i++)
        if (!headers_find(headers, (String){unwanted[i], strlen(unwanted[i]) - 1}))
            lines = prepend(arena, unwanted[i], lines);
    for (size_t i = headers->count; i > 0; i--)
        lines = prepend(arena, header_line(arena, &headers->items[i - 1]), lines);
    return lines;
}

static void set_method_and_body(CURL *easy, const char *method, String body) {
    curl_easy_setopt(easy, CURLOPT_HTTPGET, 1L);
    if (text_equal(method, "HEAD")) {
        curl_easy_setopt(easy, CURLOPT_NOBODY, 1L);
    } else if (body.length > 0 || http_method_has_body(method)) {
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body.length);
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, body.length > 0 ? body.bytes : "");
    }
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, method);
}

void transfer_set_proxy(Arena *arena, CURL *easy, const Address *address) {
    curl_easy_setopt(easy, CURLOPT_PROXY, proxy_for(address));
    curl_easy_setopt(easy, CURLOPT_NOPROXY, proxy_exceptions(arena, address->port));
}

/* libcurl verifies the name in the URL. To verify another, that name goes into the URL and the
 * connection is steered to the real host. */
static void set_destination(Arena *arena, CURL *easy, const Transfer *transfer) {
    const Address *address = &transfer->address;
    const char *url = transfer->url;
    struct curl_slist *steering = NULL;
    if (address->tls && transfer->tls_name) {
        const char *authority = strstr(url, "//") + 2;
        const char *path = authority + strcspn(authority, "/?#");
        const char *user_end = memrchr(authority, '@', (size_t)(path - authority));
        url = text_format(arena, "https://%.*s%s:%d%s",
                          user_end ? (int)(user_end + 1 - authority) : 0, authority,
                          transfer->tls_name, address->port, path);
        steering = prepend(
            arena,
            text_format(arena, "::%s:%d", string_to_text(arena, address->host), address->port),
            NULL);
    }
    curl_easy_setopt(easy, CURLOPT_URL, url);
    curl_easy_setopt(easy, CURLOPT_CONNECT_TO, steering);
}

void transfer_set_options(Arena *arena, CURL *easy, const Transfer *transfer) {
    set_destination(arena, easy, transfer);
    transfer_set_proxy(arena, easy, &transfer->address);
    set_method_and_body(easy, transfer->method, transfer->body);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, header_lines(arena, transfer->headers));
}
