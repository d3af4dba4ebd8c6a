#include "report/web/site.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/encoding.h"
#include "base/file.h"
#include "data/json.h"
#include "report/archive/bundle.h"
#include "report/html/page.h"
#include "report/stream/temporary.h"
#include "report/web/listing.h"

#define HTML_TYPE "text/html; charset=utf-8"

SiteAnswer site_refusal(Arena *arena, unsigned status, const char *reason) {
    return (SiteAnswer){status, "text/plain; charset=utf-8",
                        .text = string_format(arena, "%s\n", reason), .descriptor = -1};
}

const char *site_path_of(Arena *arena, const Archive *archive) {
    Buffer path = {.arena = arena};
    buffer_add_text(&path, archive->is_batch ? "/batches/" : "/runs/");
    if (archive->batch_name) {
        percent_encode(&path, string_of(archive->batch_name), PERCENT_STRICT);
        buffer_add_byte(&path, '/');
    }
    percent_encode(&path, string_of(archive->name), PERCENT_STRICT);
    return buffer_text(&path);
}

static SiteAnswer json_answer(Arena *arena, const Value *value) {
    Buffer text = {.arena = arena};
    json_write(&text, value, JSON_VALID_UTF8);
    return (SiteAnswer){.status = 200,
                        .content_type = "application/json",
                        .text = buffer_string(&text),
                        .descriptor = -1};
}

static SiteAnswer page_answer(Arena *arena, unsigned status, Value *head) {
    OutputFile out = output_to(arena, NULL);
    value_add_flag(arena, head, "served", true);
    page_begin(&out, head);
    page_end(&out);
    return (SiteAnswer){.status = status,
                        .content_type = HTML_TYPE,
                        .text = buffer_string(&out.buffer),
                        .descriptor = -1};
}

static SiteAnswer problem_page(Arena *arena, unsigned status, const char *reason) {
    Value *head = value_object(arena);
    value_add_integer(arena, head, "status", status);
    value_add_text(arena, head, "problem", reason);
    return page_answer(arena, status, head);
}

static SiteAnswer answer_for_list(Arena *arena, const WebSite *site, String path) {
    Archives archives =
        site->only ? (Archives){(Archive *)site->only, 1, 1} : archive_list(arena, site->root);
    if (string_is(path, "/state"))
        return json_answer(arena, listing_state(arena, &archives));
    Value *listing = listing_of(arena, &archives);
    value_add_text(arena, listing, "directory", site->only ? site->only->shown_path : site->root);
    return string_is(path, "/") ? page_answer(arena, 200, listing) : json_answer(arena, listing);
}

static bool write_report(Arena *arena, const Archive *archive, const char *path, Error *error) {
    const Digest *digest = digest_read(arena, &(Archives){(Archive *)archive, 1, 1}, error);
    return digest && report_file_write(html_write_served, digest, path, error);
}

/* The answer may be far larger than memory. Its file lives on, without a name, until it is sent. */
static SiteAnswer answer_with_file(Arena *arena, const Archive *archive, bool exports) {
    Error error = {.arena = arena};
    const char *directory = temporary_directory(arena, &error);
    const char *path = directory ? path_join(arena, directory, "answer") : NULL;
    if (!path || !(exports ? bundle_export : write_report)(arena, archive, path, &error))
        return problem_page(arena, 500, error_message(arena, &error));
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return problem_page(arena, 500, strerror(errno));
    if (!exports)
        return (SiteAnswer){200, HTML_TYPE, .descriptor = descriptor};
    Buffer name = {.arena = arena};
    percent_encode(&name, string_of(archive->name), PERCENT_STRICT);
    buffer_add_text(&name, bundle_extension(archive));
    return (SiteAnswer){200, "application/zip", buffer_text(&name), .descriptor = descriptor};
}

static SiteAnswer answer_for_archive(Arena *arena, const WebSite *site, String wanted,
                                     String written) {
    String name = percent_decode(arena, written, false);
    Error error = {.arena = arena};
    Archive archive;
    if (string_find_byte(name, '\0', 0) != NOT_FOUND ||
        (site->only && !string_is(name, site->only->name)))
        return problem_page(arena, 404, "no such run");
    if (site->only)
        archive = *site->only;
    else if (!archive_find(arena, site->root, string_to_text(arena, name), &archive, &error))
        return problem_page(arena, 404, error_message(arena, &error));
    if (string_is(wanted, "state"))
        return json_answer(arena, listing_state(arena, &(Archives){&archive, 1, 1}));
    return answer_with_file(arena, &archive, string_is(wanted, "export"));
}

/* The mark lets `web view` tell this server from one over other archives, and names no path. */
static SiteAnswer health(Arena *arena, const WebSite *site) {
    const char *served = path_absolute(arena, site->only ? site->only->file : site->root);
    return (SiteAnswer){
        200, "application/json",
        .text = string_format(arena, "{\"status\":\"ok\",\"serving\":\"%016" PRIx64 "\"}\n",
                              string_hash(string_of(served))),
        .descriptor = -1};
}

SiteAnswer site_answer(Arena *arena, const WebSite *site, String path) {
    String first, rest;
    bool has_rest = string_cut(string_slice(path, 1, NOT_FOUND), '/', &first, &rest);
    if (string_is(path, "/") || string_is(path, "/index.json") || string_is(path, "/state"))
        return answer_for_list(arena, site, path);
    if (string_is(path, "/health"))
        return health(arena, site);
    if (has_rest && (string_is(first, "runs") || string_is(first, "batches") ||
                     string_is(first, "export") || string_is(first, "state")))
        return answer_for_archive(arena, site, first, rest);
    return problem_page(arena, 404, "no such page");
}
