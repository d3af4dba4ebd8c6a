#include "infer/given/derive.h"

#include "base/map.h"
#include "data/json.h"
#include "names/credential_names.h"
#include "names/meaning.h"
#include "names/words.h"
#include "wire/address.h"

#define METHODS "GET PUT POST DELETE PATCH HEAD"

enum { SCHEMA_DEPTH = 16, SHORTEST_RANDOM_ID = 8 };

typedef struct {
    Arena *arena;
    Map keys;  /* the texts that the calls so far have shown as IDs or names */
    Map paths; /* a path with empty braces to its object under `paths` */
    Value *document, *schemes;
} Deriver;

/* The object under `key`, which is added if it is new. Every one here was made by this file. */
static Value *object_in(Arena *arena, Value *parent, String key) {
    if (!value_lookup(parent, key))
        value_add_member(arena, parent, key, value_object(arena));
    return (Value *)value_lookup(parent, key);
}

/* 0 stands for a digit, and x for a hexadecimal one. */
static bool starts_like(String text, const char *form) {
    for (size_t i = 0; form[i]; i++)
        if (i >= text.length || !(form[i] == '0'   ? ascii_is_digit(text.bytes[i])
                                  : form[i] == 'x' ? ascii_hex_value(text.bytes[i]) >= 0
                                                   : text.bytes[i] == form[i]))
            return false;
    return true;
}

static const char *format_of(String text) {
    if (starts_like(text, "0000-00-00"))
        return starts_like(text, "0000-00-00T00:00") ? "date-time"
               : text.length == strlen("0000-00-00") ? "date"
                                                     : NULL;
    if (starts_like(text, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"))
        return "uuid";
    if (string_contains(text, STRING(" ")))
        return NULL;
    size_t at = string_find_byte(text, '@', 1);
    return at != NOT_FOUND && string_find_byte(text, '.', at) != NOT_FOUND ? "email" : NULL;
}

static const char *type_of(const Value *value) {
    bool is_whole =
        value->kind == VALUE_NUMBER && string_skip_digits(value->text, 1) == value->text.length;
    return is_whole ? "integer" : value_kind_name(value->kind);
}

/* Widens `schema` so that it fits one more sample. Null says nothing of a type. */
static void add_sample(Arena *arena, Value *schema, const Value *sample, size_t depth) {
    if (value_is_unset(sample) || depth >= SCHEMA_DEPTH)
        return;
    const Value *known = value_get(schema, "type");
    const char *format = format_of(value_as_string(sample));
    if (!known || (value_is_text(known, "integer") && sample->kind == VALUE_NUMBER))
        value_set(arena, schema, STRING("type"), value_text(arena, type_of(sample)));
    if (!known)
        value_add_text(arena, schema, "format", format);
    else if (!format || !value_is_text(value_get(schema, "format"), format))
        value_set(arena, schema, STRING("format"), NULL);
    if (!value_is_text(value_get(schema, "type"), value_kind_name(sample->kind)))
        return;
    if (sample->kind == VALUE_ARRAY)
        object_in(arena, schema, STRING("items"));
    VALUE_EACH_ITEM (item, sample)
        add_sample(arena, object_in(arena, schema, STRING("items")), item, depth + 1);
    VALUE_EACH_MEMBER (member, sample)
        add_sample(arena,
                   object_in(arena, object_in(arena, schema, STRING("properties")), member->key),
                   member->value, depth + 1);
}

static void add_parameter(Arena *arena, Value *holder, const char *place, String name,
                          const Value *sample) {
    if (!value_get(holder, "parameters"))
        value_add(arena, holder, "parameters", value_array(arena));
    Value *parameters = (Value *)value_get(holder, "parameters"), *parameter = NULL;
    VALUE_EACH_ITEM (known, parameters)
        if (string_equal(value_get(known, "name")->text, name) &&
            value_is_text(value_get(known, "in"), place))
            parameter = (Value *)known;
    if (!parameter) {
        parameter = value_object(arena);
        value_add(arena, parameter, "name", value_string(arena, name));
        value_add_text(arena, parameter, "in", place);
        value_add_flag(arena, parameter, "required", text_equal(place, "path"));
        value_push(arena, parameters, parameter);
    }
    const Value *parsed = json_parse(arena, value_as_string(sample), NULL);
    bool is_scalar = value_is(parsed, VALUE_NUMBER) || value_is(parsed, VALUE_BOOLEAN);
    add_sample(arena, object_in(arena, parameter, STRING("schema")), is_scalar ? parsed : sample,
               0);
}

static void note_keys(Deriver *deriver, const Value *value) {
    VALUE_EACH_ITEM (item, value)
        note_keys(deriver, item);
    VALUE_EACH_MEMBER (member, value) {
        note_keys(deriver, member->value);
        if (value_as_string(member->value).length == 0)
            continue;
        const char *words = words_of(deriver->arena, member->key);
        if (words_mean_id(words) || words_mean_key(words))
            map_put(deriver->arena, &deriver->keys, member->value->text, member);
    }
}

/* 42, a UUID, inv_8f3k2a or an address; but not v2, s3 or oauth2. */
static bool looks_like_id(String segment) {
    size_t digits = 0;
    for (size_t i = 0; i < segment.length; i++)
        digits += ascii_is_digit(segment.bytes[i]);
    bool is_version =
        segment.length > 1 && segment.bytes[0] == 'v' && ascii_is_digit(segment.bytes[1]);
    bool is_numbered = digits > 0 && segment.length > digits &&
                       string_skip_digits(segment, segment.length - digits) == segment.length &&
                       strchr("-_", segment.bytes[segment.length - digits - 1]);
    return (digits > 0 && digits == segment.length) || format_of(segment) || is_numbered ||
           (!is_version && digits > 1 && segment.length >= SHORTEST_RANDOM_ID);
}

/* NULL for a segment that is a word of the path. */
static const char *parameter_name(const Deriver *deriver, String segment, const char *collection,
                                  bool is_first) {
    Arena *arena = deriver->arena;
    if (string_starts_with(segment, STRING("{")) && string_ends_with(segment, STRING("}"))) {
        const char *words = words_of(arena, segment);
        return *words ? words_to_camel_case(arena, words) : "id";
    }
    const Member *key = is_first ? NULL : map_get(&deriver->keys, segment);
    const char *noun = words_of(arena, string_of(collection));
    if (key && !words_mean_id(words_of(arena, key->key)))
        return words_to_camel_case(arena, words_of(arena, key->key));
    bool is_odd = strpbrk(segment.bytes, "{}/?#% ") != NULL;
    return key || is_odd || looks_like_id(segment)
               ? words_to_camel_case(arena, words_join(arena, noun, "id"))
               : NULL;
}

/* Calls that differ only in their IDs share one, under the names that the first gave those. */
static Value *path_item(Deriver *deriver, const RecordedCall *call, size_t start) {
    Arena *arena = deriver->arena;
    Buffer path = {.arena = arena}, shape = {.arena = arena};
    Value *item = value_object(arena);
    NameList names = {0};
    const char *collection = "";
    for (size_t i = start; i < call->segments.count; i++) {
        String segment = string_of(call->segments.items[i]);
        const char *stem = parameter_name(deriver, segment, collection, i == start), *name = stem;
        for (int count = 2; name && !names_add_unique(arena, &names, name); count++)
            name = text_format(arena, "%s%d", stem, count);
        buffer_format(&path, name ? "/{%s}" : "/%s", name ? name : segment.bytes);
        buffer_format(&shape, "/%s", name ? "{}" : segment.bytes);
        collection = name ? collection : segment.bytes;
        if (name)
            add_parameter(arena, item, "path", string_of(name),
                          segment.bytes[0] == '{' ? NULL : value_string(arena, segment));
    }
    if (!map_get(&deriver->paths, buffer_string(&shape))) {
        map_put(arena, &deriver->paths, buffer_string(&shape), item);
        value_add_member(arena, object_in(arena, deriver->document, STRING("paths")),
                         path.length > 0 ? buffer_string(&path) : STRING("/"), item);
    }
    return map_get(&deriver->paths, buffer_string(&shape));
}

/* A browser sends its cookies with every request, so those show no need of a credential. */
static void add_security(Deriver *deriver, Value *operation, const Member *header) {
    Arena *arena = deriver->arena;
    if (string_is_fold(header->key, "Cookie") || string_contains_fold(header->key, STRING("srf")) ||
        value_get(operation, "security"))
        return;
    bool is_http = string_is_fold(header->key, "Authorization");
    String name = !is_http ? string_lower(arena, header->key)
                           : string_of(value_is_text(header->value, "Basic") ? "basic" : "bearer");
    Value *scheme = object_in(arena, deriver->schemes, name);
    if (scheme->count == 0) {
        value_add_text(arena, scheme, "type", is_http ? "http" : "apiKey");
        value_add_string(arena, scheme, is_http ? "scheme" : "name", is_http ? name : header->key);
        value_add_text(arena, scheme, "in", is_http ? NULL : "header");
    }
    Value *requirement = value_object(arena), *security = value_array(arena);
    value_add_member(arena, requirement, name, value_array(arena));
    value_push(arena, security, requirement);
    value_add(arena, operation, "security", security);
}

static void add_call(Deriver *deriver, const RecordedCall *call, size_t start) {
    Arena *arena = deriver->arena;
    Value *operation = object_in(arena, path_item(deriver, call, start),
                                 string_lower(arena, string_of(call->method)));
    VALUE_EACH_MEMBER (pair, call->query)
        if (!string_is(pair->key, "_"))
            add_parameter(arena, operation, "query", pair->key, pair->value);
    VALUE_EACH_MEMBER (header, call->headers) {
        String name = string_lower(arena, header->key);
        if (header_name_is_credential(name))
            add_security(deriver, operation, header);
        else if (string_starts_with(name, STRING("x-")) && !header_name_is_plain(name) &&
                 http_is_token(name))
            add_parameter(arena, operation, "header", name, header->value);
    }
    if (call->media) {
        Value *body = object_in(arena, operation, STRING("requestBody"));
        Value *media =
            object_in(arena, object_in(arena, body, STRING("content")), string_of(call->media));
        value_set(arena, body, STRING("required"), value_boolean(true));
        add_sample(arena, object_in(arena, media, STRING("schema")),
                   call->body ? call->body : value_string(arena, STRING("")), 0);
    }
    Value *responses = object_in(arena, operation, STRING("responses"));
    const char *keys[] = {call->status / 100 == 2 ? text_format(arena, "%d", call->status) : "2XX",
                          "default"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        value_set(arena, object_in(arena, responses, string_of(keys[i])), STRING("description"),
                  value_string(arena, STRING("")));
    note_keys(deriver, call->body);
    note_keys(deriver, call->answer);
}

static bool is_under(const RecordedCall *call, const NameList *base) {
    for (size_t i = 0; i < base->count; i++)
        if (i >= call->segments.count || !text_equal(call->segments.items[i], base->items[i]))
            return false;
    return true;
}

/* The longest end of the run's base path that some call starts with. */
static NameList recorded_base(Arena *arena, const Recording *recording, const char *url) {
    NameList base = names_split(arena, string_to_text(arena, url_bare_path(url)), '/');
    for (; base.count > 0; base.items++, base.count--)
        LIST_EACH (const RecordedCall, call, &recording->calls)
            if (is_under(call, &base))
                return base;
    return base;
}

/* A page also calls others' APIs. Its own is the run's, else the one that it called in most ways,
 * since a tracker is called often but always alike. */
static String own_origin(Arena *arena, const Recording *recording, const NameList *base,
                         const char *url) {
    Map calls = {0};
    String best = {0};
    size_t most = 0;
    LIST_EACH (const RecordedCall, call, &recording->calls) {
        if (!is_under(call, base))
            continue;
        if (call->origin.length > 0 &&
            string_starts_with(string_format(arena, "%s/", url),
                               string_concat(arena, call->origin, STRING("/"))))
            return call->origin;
        Map *ways = MAP_OBTAIN(arena, &calls, call->origin, Map);
        map_put_text(
            arena, ways,
            text_format(arena, "%s %s", call->method, names_join(arena, &call->segments, "/")),
            call);
        best = ways->count > most ? call->origin : best;
        most = ways->count > most ? ways->count : most;
    }
    return best;
}

const Value *recording_derive_spec(Arena *arena, const Recording *recording, const char *url,
                                   Error *error) {
    if (recording->kind == RECORDING_ARAZZO) {
        error_fail(error, "%s is an Arazzo description, which does not describe its operations",
                   text_quote(arena, recording->name));
        error_hint(error, "give the OpenAPI document, and this file with --learn-from");
        return NULL;
    }
    Deriver deriver = {.arena = arena, .document = value_object(arena)};
    value_add_text(arena, deriver.document, "openapi", "3.0.3");
    Value *info = object_in(arena, deriver.document, STRING("info"));
    value_add_string(arena, info, "title",
                     recording->title.length > 0 ? recording->title : STRING("Recorded API"));
    value_add_text(arena, info, "version", "recorded");
    deriver.schemes = object_in(arena, object_in(arena, deriver.document, STRING("components")),
                                STRING("securitySchemes"));
    NameList base = recorded_base(arena, recording, url);
    String origin = own_origin(arena, recording, &base, url);
    LIST_EACH (const RecordedCall, call, &recording->calls)
        if (string_equal(call->origin, origin) && is_under(call, &base) &&
            word_is_one_of(string_of(call->method), METHODS))
            add_call(&deriver, call, base.count);
    return deriver.document;
}
