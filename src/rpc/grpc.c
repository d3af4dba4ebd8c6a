#include "rpc/grpc.h"

#include "base/file.h"
#include "names/lexicon.h"
#include "names/meaning.h"
#include "names/words.h"
#include "rpc/document.h"

bool path_is_protobuf(const char *path) {
    return path_has_extension(path, ".proto .pb .binpb .protoset .desc");
}

/* ListBooks reads, but GetOrCreateBook and QueryAndReset do not. A plural is a noun, as in
 * ListUpdates. WatchShelf reads if it streams; otherwise it may well add a watcher. */
static bool name_says_read(Arena *arena, const ProtoServiceMethod *method) {
    const char *name = method->name;
    const char *words = words_of(arena, string_of(name));
    String first, rest;
    string_cut(string_of(words), ' ', &first, &rest);
    const char *verbs = words_without(arena, words, plural_words_of(arena, string_of(name)));
    bool follows = method->gives_stream && word_is_one_of(first, FOLLOW_VERBS);
    if (follows)
        verbs = words_without(arena, verbs, string_to_text(arena, first));
    return (follows || word_is_one_of(first, READ_VERBS)) && !words_mean_command(words) &&
           !words_use(verbs, WRITE_VERBS " and or then");
}

/* A POST leaves the effect to be told from the name. */
static const char *method_of(Arena *arena, const ProtoServiceMethod *method) {
    const char *http = method->http_method;
    if (method->has_no_side_effects || text_equal(http, "get"))
        return "get";
    if (text_equal(http, "delete") || text_equal(http, "patch"))
        return http;
    return !text_equal(http, "put") && name_says_read(arena, method) ? "get" : "post";
}

static const Value *resolve(const ProtoServices *services, const Value *schema) {
    String target = value_as_string(value_get(schema, "$ref"));
    return value_lookup(services->schemas,
                        string_slice(target, strlen(PROTO_SCHEMA_PREFIX), NOT_FOUND));
}

/* book.display_name as JSON spells it; NULL if the request has no such field. */
static const char *json_path_of(Arena *arena, const ProtoServices *services, const Value *schema,
                                String path) {
    NameList keys = {0};
    for (String name; string_next_piece(&path, '.', &name);) {
        const Member *found = NULL;
        VALUE_EACH_MEMBER (property, value_get(resolve(services, schema), "properties"))
            if (string_equal(value_as_string(value_get(property->value, "x-proto-name")), name))
                found = property;
        if (!found)
            return NULL;
        LIST_PUSH(arena, &keys, string_to_text(arena, found->key));
        schema = found->value;
    }
    return names_join(arena, &keys, ".");
}

static String last_literal(String path) {
    String last = STRING("");
    for (String segment; path.length > 0 && string_next_piece(&path, '/', &segment);)
        last = segment.length > 0 && segment.bytes[0] != '*' ? segment : last;
    return last;
}

/* A variable names one of the collection that stands before it, or last in its own pattern. */
static const Value *keys_of(Arena *arena, const ProtoServices *services,
                            const ProtoServiceMethod *method) {
    Value *keys = value_object(arena);
    String rest = method->http_path, before, variable, name, pattern;
    while (string_cut(rest, '{', &before, &rest) && string_cut(rest, '}', &variable, &rest)) {
        String own =
            string_cut(variable, '=', &name, &pattern) ? last_literal(pattern) : STRING("");
        const char *path = json_path_of(arena, services, method->request, name);
        if (path)
            value_add(arena, keys, path,
                      value_string(arena, own.length > 0 ? own : last_literal(before)));
    }
    return keys->count > 0 ? keys : NULL;
}

/* A read with no HTTP form takes its service's `namespace` or `project` as those with one do. */
static const Value *borrowed_keys(Arena *arena, const ProtoServices *services,
                                  const ProtoServiceMethod *method) {
    const Value *own = value_get(resolve(services, method->request), "properties");
    LIST_EACH (const ProtoServiceMethod, other, &services->methods) {
        const Value *keys =
            text_equal(other->service, method->service) ? keys_of(arena, services, other) : NULL;
        if (value_count(keys) > 1 && value_lookup(own, keys->members[0].key))
            return object_with(arena, keys->members[0].key.bytes, keys->members[0].value);
    }
    return NULL;
}

static const char *short_name(const char *service) {
    return strrchr(service, '.') ? strrchr(service, '.') + 1 : service;
}

/* The method's name, with as much of its service's as it takes to be the only one. */
static const char *id_of(Arena *arena, const ProtoServices *services,
                         const ProtoServiceMethod *method) {
    const char *qualifier = NULL;
    LIST_EACH (const ProtoServiceMethod, other, &services->methods) {
        if (other == method || !string_is_fold(string_of(other->name), method->name))
            continue;
        if (text_equal(short_name(other->service), short_name(method->service)))
            return text_format(arena, "%s.%s", method->service, method->name);
        qualifier = short_name(method->service);
    }
    return qualifier ? text_format(arena, "%s_%s", qualifier, method->name) : method->name;
}

const Value *grpc_translate(Arena *arena, const ProtoServices *services, const char *proto) {
    Value *paths = value_object(arena);
    NameList titles = {0};
    LIST_EACH (const ProtoServiceMethod, method, &services->methods) {
        const char *rpc = text_format(arena, "%s/%s", method->service, method->name);
        NameList tags = {0};
        names_add_unique(arena, &tags, short_name(method->service));
        names_add_unique(arena, &tags, method->service);
        names_add_unique(arena, &titles, short_name(method->service));
        Value *operation = rpc_operation(arena, id_of(arena, services, method), &tags,
                                         method->request, method->reply);
        value_add_text(arena, operation, EXTENSION_GRPC, rpc);
        const char *http_method = method_of(arena, method);
        bool borrows = !method->http_method && text_equal(http_method, "get");
        value_add(arena, operation, EXTENSION_KEYS,
                  (borrows ? borrowed_keys : keys_of)(arena, services, method));
        value_add_flag(arena, operation, EXTENSION_ENDS_IN_KEY,
                       string_ends_with(method->http_path, STRING("}")));
        value_add_text(arena, operation, EXTENSION_SKIP,
                       method->takes_stream ? "it takes a stream, and a call sends one message"
                                            : NULL);
        rpc_add_path(arena, paths, text_format(arena, "/%s", rpc), http_method, operation);
    }
    Value *document =
        rpc_document(arena, names_join(arena, &titles, ", "), paths, services->schemas);
    value_add_text(arena, document, EXTENSION_PROTO, proto);
    return document;
}
