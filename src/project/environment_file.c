#include "project/environment_file.h"

#include "base/file.h"
#include "project/environment_block.h"
#include "project/environment_merge.h"

/* The top level of a file that holds several environments. */
typedef struct {
    const Value *environments, *shared, *includes, *fuzz;
} FileKeys;

static bool check_block(Decoder *decoder, const Value *value, void *target) {
    *(const Value **)target = value;
    Environment unused = {0};
    return decode_shape(decoder, value, &environment_block_shape, &unused);
}

static bool check_blocks(Decoder *decoder, const Value *value, void *target) {
    bool good = decode_any_mapping(decoder, value, target);
    const Value *block = NULL;
    VALUE_EACH_MEMBER (member, value)
        good &= decode_member(decoder, member, check_block, &block);
    return good;
}

static bool check_includes(Decoder *decoder, const Value *value, void *target) {
    NameList unused = {0};
    return decode_names(decoder, value, &unused) && decode_any(decoder, value, target);
}

static const Shape file_shape =
    SHAPE(FileKeys, "a file of several environments",
          {"environments", check_blocks, offsetof(FileKeys, environments)},
          {"shared", check_block, offsetof(FileKeys, shared)},
          {"include", check_includes, offsetof(FileKeys, includes)},
          {"fuzz", decode_any_mapping, offsetof(FileKeys, fuzz)});

static const Value *lay_on(Arena *arena, const Value *lower, const Value *upper) {
    const Value *pair[] = {lower, upper};
    return lower ? environment_merge(arena, &(BlockStack){pair, COUNT_OF(pair)}) : upper;
}

/* Checks a document and lays its blocks on the file's. Returns its list of includes. */
static const Value *add_document(Arena *arena, EnvironmentFile *file, const Value *document,
                                 Error *error) {
    FileKeys keys = {0};
    Decoder decoder = {.arena = arena, .error = error, .outline_only = true};
    decode_shape(&decoder, document, &file_shape, &keys);
    if (keys.fuzz) {
        Value *lowest = value_object(arena);
        value_add(arena, lowest, "fuzz", keys.fuzz);
        keys.shared = lay_on(arena, lowest, keys.shared);
    }
    environment_note_variables(arena, keys.shared, &file->variables);
    file->shared = lay_on(arena, file->shared, keys.shared);
    VALUE_EACH_MEMBER (member, keys.environments) {
        environment_note_variables(arena, member->value, &file->variables);
        map_put(arena, &file->blocks, member->key,
                lay_on(arena, map_get(&file->blocks, member->key), member->value));
    }
    return keys.includes;
}

static void add_include(Arena *arena, EnvironmentFile *file, const Value *name, Error *error) {
    const char *path =
        path_join(arena, file->directory, string_to_text(arena, value_spelling(name)));
    if (!path_exists(path)) {
        error_set(error, name->location, "the included file %s does not exist",
                  text_quote(arena, path));
        return;
    }
    const Value *document = decode_read_file(arena, path, error);
    if (document && value_count(add_document(arena, file, document, error)))
        error_set(error, decode_key_location(document, "include"),
                  "an included file cannot include others");
}

bool environment_document_holds_several(const Value *document) {
    return value_count(value_get(document, "environments")) || value_get(document, "include") ||
           value_get(document, "shared");
}

/* What is also the config file of `aat fuzz` needs no name. */
static const Value *with_name(Arena *arena, const Value *document) {
    if (!value_get(document, "fuzz") || value_get(document, "environment"))
        return document;
    Value *named = value_copy_shallow(arena, document);
    value_add_text(arena, named, "environment", UNNAMED_ENVIRONMENT);
    return named;
}

const EnvironmentFile *environment_file_decode(Arena *arena, const Value *document,
                                               const char *path, Error *error) {
    size_t errors_before = error->error_count;
    EnvironmentFile *file = ARENA_NEW(arena, EnvironmentFile);
    file->path = path;
    file->directory = path_directory(arena, path);
    if (environment_document_holds_several(document)) {
        const Value *includes = add_document(arena, file, document, error);
        VALUE_EACH_ITEM (name, includes)
            add_include(arena, file, name, error);
    } else {
        file->single =
            environment_decode(arena, with_name(arena, document), file->directory, error);
    }
    return error->error_count == errors_before ? file : NULL;
}

const EnvironmentFile *environment_file_load(Arena *arena, const char *path, Error *error) {
    size_t errors_before = error->error_count;
    const Value *document = decode_read_file(arena, path, error);
    const EnvironmentFile *file =
        document ? environment_file_decode(arena, document, path, error) : NULL;
    return error->error_count == errors_before ? file : NULL;
}

NameList environment_file_names(Arena *arena, const EnvironmentFile *file) {
    NameList names = {0};
    MAP_EACH (entry, &file->blocks)
        if (!string_starts_with(entry->key, STRING("_")))
            LIST_PUSH(arena, &names, string_to_text(arena, entry->key));
    names_sort(&names);
    return names;
}

bool environment_file_check_name(const EnvironmentFile *file, const char *name, Location location,
                                 Error *error) {
    Arena *arena = error->arena;
    bool exists = name && map_get_text(&file->blocks, name);
    if (exists && name[0] != '_')
        return true;
    NameList names = environment_file_names(arena, file);
    const char *choices =
        names.count ? text_printable(arena, names_join(arena, &names, ", ")) : "none";
    if (!name) {
        error_set(error, location, "no environment is chosen (available: %s)", choices);
        return error_hint(error, "give --env, or set defaultEnvironment in the manifest");
    }
    if (exists)
        return error_set(error, location,
                         "the environment %s is abstract, so it can only be extended "
                         "(available: %s)",
                         text_quote(arena, name), choices);
    return error_set(error, location, "unknown environment %s (available: %s)",
                     text_quote(arena, name), choices);
}

bool environment_file_variables(Arena *arena, const EnvironmentFile *file, const NameList *flags,
                                Map *variables, Error *error) {
    size_t errors_before = error->error_count;
    if (file->single && flags->count)
        return error_fail(error, "--var needs a file of several environments, and %s holds one",
                          text_quote(arena, file->path));
    LIST_EACH (const char *const, flag, flags) {
        String key, value;
        if (!string_cut(string_of(*flag), '=', &key, &value) || key.length == 0) {
            error_fail(error, "--var takes KEY=VALUE, not %s", text_quote(arena, *flag));
        } else if (!map_get(&file->variables, key)) {
            error_fail(error, "--var %s is not a variable of %s", string_quote(arena, key),
                       text_quote(arena, file->path));
            decode_suggest_key(error, string_to_text(arena, key), &file->variables);
        } else {
            map_put(arena, variables, key, string_to_text(arena, value));
        }
    }
    return error->error_count == errors_before;
}

/* The named block, then its parent and so on. */
static bool follow_parents(Arena *arena, const EnvironmentFile *file, const char *name,
                           BlockStack *chain, Error *error) {
    Map seen = {0};
    for (;;) {
        const Value *block = map_get_text(&file->blocks, name);
        map_put_text(arena, &seen, name, block);
        LIST_PUSH(arena, chain, block);
        const Value *parent = value_get(block, "extends");
        if (value_is_empty(parent))
            return true;
        name = string_to_text(arena, value_spelling(parent));
        if (map_get_text(&seen, name)) {
            NameList names = decode_map_keys(arena, &seen);
            LIST_PUSH(arena, &names, name);
            return error_set(error, parent->location, "extends makes a loop: %s",
                             text_printable(arena, names_join(arena, &names, " -> ")));
        }
        if (!map_get_text(&file->blocks, name)) {
            error_set(error, parent->location, "extends names the unknown environment %s",
                      text_quote(arena, name));
            return decode_suggest_key(error, name, &file->blocks);
        }
    }
}

/* The flags' variables, and each var that is a secret reference and that no flag gives. One that
 * cannot be read is empty, so that a project can be validated without its secrets. */
static Map with_secret_vars(Decoder *decoder, const Value *block, const Map *flags,
                            SecretReferences *secret_vars) {
    Arena *arena = decoder->arena;
    Map variables = {0}, mentioned = {0};
    Headers texts = {0};
    SecretReferences references = {0};
    Value *rest = value_copy_shallow(arena, block);
    value_set(arena, rest, STRING("vars"), NULL);
    environment_note_variables(arena, rest, &mentioned);
    if (value_get(block, "vars"))
        decode_texts_or_secrets(decoder, value_get(block, "vars"), &texts, &references);
    LIST_EACH (const SecretReference, reference, &references) {
        map_put_text(arena, &variables, reference->name,
                     string_of(secret_read(reference, NULL)).bytes);
        if (secret_vars && map_get_text(&mentioned, reference->name) &&
            !map_get_text(flags, reference->name))
            LIST_PUSH(arena, secret_vars, *reference);
    }
    MAP_EACH (flag, flags)
        map_put(arena, &variables, flag->key, flag->value);
    return variables;
}

const Value *environment_fill(Arena *arena, const Value *block, const Map *variables,
                              SecretReferences *secret_vars, Error *error) {
    Decoder decoder = {.arena = arena, .error = error};
    Map given = with_secret_vars(&decoder, block, variables, secret_vars);
    return environment_substitute(arena, block, &given, error);
}

const Value *environment_file_merged(Arena *arena, const EnvironmentFile *file, const char *name,
                                     Error *error) {
    BlockStack chain = {0}, stack = {0};
    if (!follow_parents(arena, file, name, &chain, error))
        return NULL;
    LIST_PUSH(arena, &stack, file->shared);
    while (chain.count > 0) {
        const Value *block = chain.items[--chain.count];
        LIST_PUSH(arena, &stack, block);
    }
    return environment_merge(arena, &stack);
}

Environment *environment_file_resolve(Arena *arena, const EnvironmentFile *file, const char *name,
                                      const Map *variables, Error *error) {
    Environment *environment = environment_create(arena);
    environment->name = name;
    Decoder decoder = {.arena = arena, .error = error, .directory = file->directory};
    const Value *merged = environment_file_merged(arena, file, name, error);
    const Value *block =
        merged ? environment_fill(arena, merged, variables, &environment->secret_vars, error)
               : NULL;
    return block && decode_shape(&decoder, block, &environment_block_shape, environment)
               ? environment
               : NULL;
}
