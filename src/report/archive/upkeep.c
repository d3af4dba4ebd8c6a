#include "report/archive/upkeep.h"

#include "base/clock.h"
#include "base/file.h"
#include "ledger/resources.h"
#include "report/archive/reader.h"
#include "report/archive/writer.h"

/* A run deletes its ledger once nothing is left to remove. A batch's runs each have their own. */
static bool has_ledger(Arena *arena, const char *directory) {
    Archives runs = archive_list(arena, directory);
    LIST_EACH (const Archive, run, &runs)
        if (path_exists(path_join(arena, run->directory, LEDGER_FILE)))
            return true;
    return path_exists(path_join(arena, directory, LEDGER_FILE));
}

NameList archive_clean(Arena *arena, const char *root, size_t days, bool dry_run, Error *error) {
    NameList names = {0}, removed = {0};
    if (path_exists(root))
        directory_list(arena, root, &names, error);
    int64_t oldest_kept = clock_now() / SECOND - (int64_t)days * (24 * HOUR / SECOND);
    LIST_EACH (const char *, name, &names) {
        const char *path = path_join(arena, root, *name);
        int64_t started;
        if (!archive_name_is_id_like(*name) || !path_is_directory(path))
            continue;
        if (!archive_id_time(*name, &started))
            error_warn(error, NO_LOCATION, "kept %s: its name holds no date and time",
                       text_quote(arena, *name));
        else if (started <= oldest_kept && has_ledger(arena, path))
            error_warn(error, NO_LOCATION,
                       "kept %s: what it created may still be on the server; run `aat clean %s`, "
                       "or delete its directory if the server is gone",
                       text_quote(arena, *name), text_printable(arena, *name));
        else if (started <= oldest_kept && (dry_run || path_remove(path, error)))
            LIST_PUSH(arena, &removed, *name);
    }
    return removed;
}

size_t archive_rebuild_summaries(Arena *arena, const char *root, Error *error) {
    Archives runs = archive_list_runs(arena, root);
    Arena *scratch = arena_create();
    size_t rebuilt = 0;
    LIST_EACH (const Archive, run, &runs) {
        Tally *tally = tally_create(scratch);
        rebuilt += text_equal(path_base(run->file), ARCHIVE_FILE) &&
                   archive_tally(run, tally, NULL, error) &&
                   archive_write_summary(scratch, run->directory, tally, error);
        arena_reset(scratch);
    }
    arena_destroy(scratch);
    return rebuilt;
}
