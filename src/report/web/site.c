#include "report/web/site.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/encoding.h"
#include "base/file.h"
#include "report/archive/bundle.h"
#include "report/batch_document.h"
#include "report/html/page.h"
#include "report/stream/temporary.h"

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

static void describe_batch(Arena *arena, Value *entry, const Value *document) {
    const Value *metadata = value_get(document, "metadata"),
                *result = value_get(document, "result");
    value_add_text(arena, entry, "title",
                   text_format(arena, "batch %s", field_text(arena, metadata, "source")));
    field_carry(arena, entry, "outcome", result, "outcome");
    field_carry(arena, entry, "timestamp", metadata, "timestamp");
    value_add_integer(arena, entry, "durationMs", field_integer(result, "totalDurationMs"));
    value_add_text(arena, entry, "totals",
                   text_format(arena, "%d/%d runs", (int)field_integer(result, "passedRuns"),
                               (int)field_integer(result, "totalRuns")));
}

static void describe_run(Arena *arena, Value *entry, const Value *summary) {
    field_carry(arena, entry, "title", summary, value_get(summary, "name") ? "name" : "planName");
    field_carry(arena, entry, "outcome", summary, "outcome");
    field_carry(arena, entry, "timestamp", summary, "timestamp");
    value_add_integer(arena, entry, "durationMs", field_integer(summary, "durationMs"));
    value_add_text(arena, entry, "totals",
                   text_format(arena, "%d/%d steps", (int)field_integer(summary, "passedCount"),
                               (int)field_integer(summary, "stepCount")));
    field_carry(arena, entry, "cases", value_get(summary, "fuzz"), "cases");
}

static Value *index_entry(Arena *arena, const Archive *archive) {
    Error damage = {.arena = arena};
    const Value *document = archive->is_batch ? archive_read_batch(arena, archive, &damage)
                                              : archive_read_summary(arena, archive, &damage);
    Value *entry = value_object(arena);
    value_add_text(arena, entry, "name", archive->name);
    value_add_flag(arena, entry, "batch", archive->is_batch);
    if (!document)
        value_add_text(arena, entry, "outcome", "damaged");
    else if (archive->is_batch)
        describe_batch(arena, entry, document);
    else
        describe_run(arena, entry, document);
    return entry;
}

static SiteAnswer index_page(Arena *arena, const Site *site) {
    Archives archives =
        site->only ? (Archives){(Archive *)site->only, 1, 1} : archive_list(arena, site->root);
    Value *head = value_object(arena), *entries = value_array(arena);
    LIST_EACH (const Archive, archive, &archives)
        value_push(arena, entries, index_entry(arena, archive));
    value_add(arena, head, "archives", entries);
    value_add_text(arena, head, "directory", site->only ? site->only->shown_path : site->root);
    OutputFile out = output_to(arena, NULL);
    page_begin(&out, head);
    page_end(&out);
    return (SiteAnswer){200, HTML_TYPE, .text = buffer_string(&out.buffer), .descriptor = -1};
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
        return site_refusal(arena, 500, error_message(arena, &error));
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return site_refusal(arena, 500, strerror(errno));
    if (!exports)
        return (SiteAnswer){200, HTML_TYPE, .descriptor = descriptor};
    Buffer name = {.arena = arena};
    percent_encode(&name, string_of(archive->name), PERCENT_STRICT);
    buffer_add_text(&name, bundle_extension(archive));
    return (SiteAnswer){200, "application/zip", buffer_text(&name), .descriptor = descriptor};
}

static SiteAnswer answer_for_archive(Arena *arena, const Site *site, String written, bool exports) {
    String name = percent_decode(arena, written, false);
    Error error = {.arena = arena};
    Archive archive;
    if (string_find_byte(name, '\0', 0) != NOT_FOUND ||
        (site->only && !string_is(name, site->only->name)))
        return site_refusal(arena, 404, "no such run");
    if (site->only)
        archive = *site->only;
    else if (!archive_find(arena, site->root, string_to_text(arena, name), &archive, &error))
        return site_refusal(arena, 404, error_message(arena, &error));
    return answer_with_file(arena, &archive, exports);
}

/* The mark lets `web view` tell this server from one over other archives, and names no path. */
static SiteAnswer health(Arena *arena, const Site *site) {
    const char *served = path_absolute(arena, site->only ? site->only->file : site->root);
    return (SiteAnswer){
        200, "application/json",
        .text = string_format(arena, "{\"status\":\"ok\",\"serving\":\"%016" PRIx64 "\"}\n",
                              string_hash(string_of(served))),
        .descriptor = -1};
}

SiteAnswer site_answer(Arena *arena, const Site *site, String path) {
    String first, rest;
    bool has_rest = string_cut(string_slice(path, 1, NOT_FOUND), '/', &first, &rest);
    if (string_is(path, "/"))
        return index_page(arena, site);
    if (string_is(path, "/health"))
        return health(arena, site);
    bool exports = string_is(first, "export");
    if (has_rest && (exports || string_is(first, "runs") || string_is(first, "batches")))
        return answer_for_archive(arena, site, rest, exports);
    return site_refusal(arena, 404, "no such page");
}
