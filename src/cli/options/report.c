#include "cli/options/report.h"

#include "base/file.h"
#include "report/archive/bundle.h"

const Option report_options[] = {
    {"report", OPTION_REPEATED, 0, "KIND=PATH", "Write a report: html, junit, har or markdown"},
    {0},
};

bool report_options_read(const Invocation *invocation, const NameList *written,
                         ReportRequests *requests) {
    LIST_EACH (const char *, text, written)
        if (!report_request_parse(invocation->arena, *text, requests, invocation->error))
            return false;
    LIST_EACH (const ReportRequest, request, requests)
        if (text_equal(request->path, "-") && invocation_has(invocation, "json"))
            return error_fail(invocation->error, "--json and a report cannot share stdout");
    return true;
}

const char *archive_root(const Invocation *invocation, const PathFlags *paths) {
    if (paths->archives)
        return paths->archives;
    Manifest manifest;
    if (!manifest_find(invocation->arena, paths, &manifest, invocation->error))
        return NULL;
    return manifest_archive_directory(&manifest);
}

bool archive_argument(const Invocation *invocation, const PathFlags *paths, const char *reference,
                      Archive *archive) {
    if (path_exists(reference) && (strchr(reference, '/') || bundle_has_extension(reference)))
        return archive_open_path(invocation->arena, reference, archive, invocation->error);
    const char *root = archive_root(invocation, paths);
    return root && archive_resolve(invocation->arena, root, reference, archive, invocation->error);
}

bool archive_arguments_add(const Invocation *invocation, const PathFlags *paths,
                           const char *reference, Archives *archives) {
    size_t before = archives->count;
    if (path_is_directory(reference) &&
        !archive_collect(invocation->arena, reference, archives, invocation->error))
        return false;
    if (archives->count > before)
        return true;
    Archive archive;
    if (!archive_argument(invocation, paths, reference, &archive))
        return false;
    LIST_PUSH(invocation->arena, archives, archive);
    return true;
}
