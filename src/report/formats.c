#include "report/formats.h"

#include "report/formats/writers.h"

struct ReportFormat {
    const char *kind;
    ReportWriter *write;
};

static const ReportFormat formats[] = {
    {"html", html_write},
    {"junit", junit_write},
    {"har", har_write},
    {"markdown", markdown_write},
};

bool report_request_parse(Arena *arena, const char *text, ReportRequests *requests, Error *error) {
    String kind, path;
    if (!string_cut(string_of(text), '=', &kind, &path) || path.length == 0)
        return error_fail(error, "--report takes KIND=PATH, such as html=report.html, not %s",
                          text_quote(arena, text));
    NameList kinds = {0};
    LIST_EACH (const ReportRequest, earlier, requests)
        if (string_is(path, earlier->path))
            return error_fail(error, "two reports would be written to %s",
                              string_quote(arena, path));
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (string_is(kind, formats[i].kind)) {
            LIST_PUSH(arena, requests, (ReportRequest){&formats[i], string_to_text(arena, path)});
            return true;
        }
        LIST_PUSH(arena, &kinds, formats[i].kind);
    }
    error_fail(error, "unknown kind of report %s", string_quote(arena, kind));
    return error_suggest(error, kind, &kinds);
}

bool report_file_write(ReportWriter *write, const Digest *digest, const char *path, Error *error) {
    Arena *arena = arena_create();
    OutputFile out;
    bool written = output_open(arena, &out, path, error);
    if (written && !write(arena, &out, digest, error)) {
        output_abandon(&out);
        written = false;
    }
    written = written && output_close(&out, error);
    arena_destroy(arena);
    return written;
}

static bool write_all(const ReportRequests *requests, const Digest *digest, Error *error) {
    bool written = true;
    LIST_EACH (const ReportRequest, request, requests)
        written &= report_file_write(request->format->write, digest, request->path, error);
    return written;
}

static bool write_from(const ReportRequests *requests, const Archives *archives, bool merges,
                       Error *error) {
    Arena *arena = arena_create();
    Digest *digest = digest_read(arena, archives, error);
    if (digest && merges)
        digest_note_missing_shards(digest, error);
    bool written = digest && write_all(requests, digest, error);
    arena_destroy(arena);
    return written;
}

bool reports_write(const ReportRequests *requests, const Archive *archive, Error *error) {
    return write_from(requests, &(Archives){(Archive *)archive, 1, 1}, false, error);
}

bool reports_write_merged(const ReportRequests *requests, const Archives *archives, Error *error) {
    return write_from(requests, archives, true, error);
}

bool reports_write_failure(const ReportRequests *requests, const char *plan_name,
                           const char *message, Error *error) {
    Arena *arena = arena_create();
    bool written = write_all(requests, digest_of_failure(arena, plan_name, message), error);
    arena_destroy(arena);
    return written;
}
