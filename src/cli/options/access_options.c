#include "cli/options/access_options.h"

#include "wire/client.h"

/* The message leaves the text out, since it may hold a secret. */
void header_flags_read(const Invocation *invocation, const char *flag, const NameList *written,
                       Headers *headers) {
    LIST_EACH (const char *const, text, written) {
        String name, value;
        if (string_cut(string_of(*text), ':', &name, &value) &&
            wire_header_is_valid(PROTOCOL_HTTP, name, string_trim(value)))
            headers_set(invocation->arena, headers, name, string_trim(value));
        else
            invocation_fail(invocation, "%s takes one header, written as 'Name: value'", flag);
    }
}
