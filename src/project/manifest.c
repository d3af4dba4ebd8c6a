#include "project/manifest.h"

#include <stdlib.h>

#include "base/file.h"
#include "wire/proto.h"

static bool push_descriptor(Decoder *decoder, const Value *value, NameList *descriptors) {
    if (!value_is_text(value, PROTO_REFLECTION))
        return decode_expect_scalar(decoder, value) && decode_paths(decoder, value, descriptors);
    LIST_PUSH(decoder->arena, descriptors, PROTO_REFLECTION);
    return true;
}

bool decode_descriptors(Decoder *decoder, const Value *value, void *target) {
    if (!value_is(value, VALUE_ARRAY))
        return push_descriptor(decoder, value, target);
    bool good = true;
    VALUE_EACH_ITEM (item, value)
        good &= push_descriptor(decoder, item, target);
    return good;
}

static const Shape manifest_shape =
    SHAPE(Manifest, "the manifest", {"name", decode_filled_text, offsetof(Manifest, name)},
          {"description", decode_text, offsetof(Manifest, description)},
          {"tags", decode_names, offsetof(Manifest, tags)},
          {"graph", decode_path, offsetof(Manifest, graph), FIELD_REQUIRED},
          {"templates", decode_path, offsetof(Manifest, templates), FIELD_REQUIRED},
          {"environment", decode_path, offsetof(Manifest, environment)},
          {"defaultEnvironment", decode_filled_text, offsetof(Manifest, default_environment)},
          {"domain", decode_path, offsetof(Manifest, domain)},
          {"plans", decode_paths, offsetof(Manifest, plans)},
          {"workflows", decode_path, offsetof(Manifest, workflows)},
          {"layers", decode_path, offsetof(Manifest, layers)},
          {"proto", decode_descriptors, offsetof(Manifest, proto)},
          {"protoPaths", decode_paths, offsetof(Manifest, proto_paths)},
          {"oas", decode_paths, offsetof(Manifest, oas)},
          {"archives", decode_path, offsetof(Manifest, archives)},
          {"docs", decode_path, offsetof(Manifest, docs)}, {"traces", decode_unused_text},
          {"visualizers", decode_unused_text});

bool manifest_decode(Arena *arena, const Value *document, const char *directory, Manifest *manifest,
                     Error *error) {
    manifest->directory = directory;
    manifest->document = document;
    Decoder decoder = {.arena = arena, .error = error, .directory = directory};
    return decode_shape(&decoder, document, &manifest_shape, manifest);
}

static bool is_file(const char *path) {
    return path_exists(path) && !path_is_directory(path);
}

const char *find_in_ancestors(Arena *arena, const char *const *names) {
    const char *relative = ".";
    for (const char *absolute = path_absolute(arena, ".");;
         absolute = path_directory(arena, absolute)) {
        for (const char *const *name = names; *name; name++)
            if (is_file(path_join(arena, relative, *name)))
                return path_join(arena, relative, *name);
        if (absolute[0] != '/' || text_equal(absolute, "/"))
            return NULL;
        relative = path_join(arena, relative, "..");
    }
}

/* The manifest that `path` is or holds, or NULL. */
static const char *manifest_at(Arena *arena, const char *path) {
    if (!path || !*path)
        return NULL;
    if (path_is_directory(path))
        path = path_join(arena, path, MANIFEST_FILE_NAME);
    return is_file(path) ? path : NULL;
}

static const char *user_directory(Arena *arena) {
    const char *chosen = getenv("XDG_CONFIG_HOME");
    if (chosen && *chosen)
        return chosen;
    const char *home = getenv("HOME");
    if (!home || !*home)
        return NULL;
#ifdef __APPLE__
    return path_join(arena, home, "Library/Application Support");
#else
    return path_join(arena, home, ".config");
#endif
}

/* The user's file is not this project's, so one that is broken is passed over. */
static const char *user_default_project(Arena *arena) {
    const char *directory = user_directory(arena);
    if (!directory)
        return NULL;
    Error ignored = {.arena = arena};
    const Value *settings =
        decode_read_file(arena, path_join(arena, directory, "aat/config.yaml"), &ignored);
    return string_to_text(arena, value_as_string(value_get(settings, "default_project")));
}

static const char *discover(Arena *arena) {
    static const char *const names[] = {MANIFEST_FILE_NAME, NULL};
    const char *path = find_in_ancestors(arena, names);
    if (!path)
        path = manifest_at(arena, getenv("AAT_PROJECT"));
    return path ? path : manifest_at(arena, user_default_project(arena));
}

static void replace_entry(const char **entry, const char *flag) {
    if (flag)
        *entry = flag;
}

static void apply_flags(Arena *arena, const PathFlags *flags, Manifest *manifest) {
    if (flags->environment &&
        (!manifest->environment || !text_equal(path_absolute(arena, flags->environment),
                                               path_absolute(arena, manifest->environment))))
        manifest->default_environment = NULL;
    replace_entry(&manifest->graph, flags->graph);
    replace_entry(&manifest->templates, flags->templates);
    replace_entry(&manifest->environment, flags->environment);
    replace_entry(&manifest->domain, flags->domain);
    replace_entry(&manifest->archives, flags->archives);
}

bool manifest_find(Arena *arena, const PathFlags *flags, Manifest *manifest, Error *error) {
    size_t errors_before = error->error_count;
    *manifest = (Manifest){.directory = "."};
    manifest->path = flags->manifest ? manifest_at(arena, flags->manifest) : discover(arena);
    if (flags->manifest && !manifest->path)
        return error_fail(error, "--manifest %s %s", text_quote(arena, flags->manifest),
                          path_is_directory(flags->manifest) ? "holds no " MANIFEST_FILE_NAME
                                                             : "does not exist");
    const Value *document = manifest->path ? decode_read_file(arena, manifest->path, error) : NULL;
    if (document)
        manifest_decode(arena, document, path_directory(arena, manifest->path), manifest, error);
    apply_flags(arena, flags, manifest);
    return error->error_count == errors_before;
}

const char *manifest_archive_directory(const Manifest *manifest) {
    return manifest->archives ? manifest->archives : "_output/runs";
}

bool manifest_lacks(const Manifest *manifest, const char *key, const char *flag, Error *error) {
    const char *alternative = flag ? text_format(error->arena, ", or give %s", flag) : "";
    if (manifest->path) {
        error_fail(error, "the manifest %s has no \"%s\" entry",
                   text_quote(error->arena, manifest->path), key);
        return error_hint(error, "add one%s", alternative);
    }
    error_fail(error, "no " MANIFEST_FILE_NAME " in this directory or above it");
    return error_hint(error, "change to a project's directory, or name it with --manifest%s",
                      alternative);
}

static void suggest_neighbour(const char *path, Error *error) {
    Arena *arena = error->arena;
    const char *directory = path_directory(arena, path);
    NameList names = {0};
    directory_list(arena, directory, &names, &(Error){.arena = arena});
    const char *nearest = names_nearest(&names, string_of(path_base(path)));
    if (nearest && !text_equal(nearest, path_base(path)))
        error_hint(error, "did you mean %s?",
                   text_quote(arena, path_join(arena, directory, nearest)));
}

bool manifest_check_path(const Manifest *manifest, const char *key, const char *path,
                         Error *error) {
    if (!path || path_exists(path))
        return true;
    Arena *arena = error->arena;
    const Value *entry = value_get(manifest->document, key);
    const char *written =
        path_join(arena, manifest->directory, string_to_text(arena, value_spelling(entry)));
    error_set(error, text_equal(written, path) ? value_location(entry) : NO_LOCATION,
              "the %s %s %s does not exist", key,
              text_equal(key, "templates") ? "directory" : "file", text_quote(arena, path));
    suggest_neighbour(path, error);
    return false;
}

bool manifest_check_paths(const Manifest *manifest, bool with_environment, Error *error) {
    bool good = manifest_check_path(manifest, "graph", manifest->graph, error);
    good &= manifest_check_path(manifest, "templates", manifest->templates, error);
    good &= manifest_check_path(manifest, "domain", manifest->domain, error);
    if (with_environment)
        good &= manifest_check_path(manifest, "environment", manifest->environment, error);
    return good;
}

Location manifest_entry_location(const Manifest *manifest, const char *key) {
    return decode_value_location(manifest->document, key);
}
