#include "base/file.h"
#include "base/utf8.h"
#include "cli/options/project_options.h"
#include "project/plan/files.h"
#include "project/plan_summary.h"
#include "report/console/terminal.h"

static String shown_name(Arena *arena, const PlanFile *file) {
    return string_of(string_printable(
        arena, string_format(arena, "%s%s", file->name, path_extension(file->path))));
}

static ExitCode run(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    Manifest manifest;
    PlanFiles files = {0};
    if (!manifest_find(arena, invocation->options, &manifest, invocation->error) ||
        !(manifest.plans.count || manifest_lacks(&manifest, "plans", NULL, invocation->error)) ||
        !plan_files_list(arena, &manifest.plans, &files, invocation->error))
        return EXIT_ERROR;

    size_t name_width = 0;
    LIST_EACH (const PlanFile, file, &files) {
        size_t width = utf8_length(shown_name(arena, file));
        name_width = width > name_width ? width : name_width;
    }
    Buffer out = {.arena = arena};
    buffer_format(&out, "Found %zu plan(s):\n", files.count);
    LIST_EACH (const PlanFile, file, &files) {
        PlanSummary summary = plan_summarize(arena, file->path);
        buffer_add_text(&out, "  ");
        column_add(&out, shown_name(arena, file), name_width);
        buffer_format(&out, *summary.purpose ? "  %-8s  %s\n" : "  %s%s\n", summary.kind,
                      summary.purpose);
    }
    command_print(buffer_string(&out));
    return EXIT_OK;
}

const Command command_plan_list = {
    .name = "plan list",
    .summary = "List the project's plans and recipes",
    .example = "aat plan list",
    .groups = {{manifest_options}},
    .options_size = sizeof(PathFlags),
    .run = run,
};
