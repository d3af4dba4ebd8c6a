#include "infer/given/set.h"

#include <stdlib.h>

#include "base/file.h"
#include "data/json.h"
#include "lang/expression.h"
#include "model/query.h"
#include "names/credential_names.h"
#include "wire/client.h"

#define VALUE_SIZE_LIMIT MEGABYTE

typedef struct {
    const char *flag; /* --set or --other-set */
    const char *name; /* as written, with any operation */
    String text;
    bool is_literal; /* it came from a file, so `{{` in it is text */
} Setting;

static bool fail(const SetReader *reader, const Setting *setting, const char *problem) {
    return error_fail(reader->error, "%s %s %s", setting->flag,
                      text_printable(reader->arena, setting->name), problem);
}

static bool wrap(const SetReader *reader, const Setting *setting, size_t first) {
    return error_wrap(reader->error, first, NO_LOCATION, "%s %s", setting->flag,
                      text_printable(reader->arena, setting->name));
}

static bool parse(const SetReader *reader, const char *flag, const char *written,
                  Setting *setting) {
    Arena *arena = reader->arena;
    String name, text;
    if (!string_cut(string_of(written), '=', &name, &text) || name.length == 0)
        return error_fail(reader->error, "%s takes NAME=VALUE", flag);
    *setting = (Setting){.flag = flag, .name = string_to_text(arena, name), .text = text};
    if (!string_starts_with(text, STRING("@")))
        return true;
    setting->text = string_slice(text, 1, NOT_FOUND);
    if (string_starts_with(setting->text, STRING("@")))
        return true;
    size_t first = reader->error->problems.count;
    const Source *source =
        source_read(arena, string_to_text(arena, setting->text), VALUE_SIZE_LIMIT, reader->error);
    if (!source) {
        wrap(reader, setting, first);
        return error_hint(reader->error, "for a value that starts with @, write @@");
    }
    if (string_find_byte(source->text, '\0', 0) != NOT_FOUND)
        return fail(reader, setting, "names a file that is not text");
    setting->is_literal = true;
    setting->text = source->text;
    /* An editor ends a file of one line with a break that is no part of it. */
    if (string_find_byte(source->text, '\n', 0) == source->text.length - 1) {
        setting->text.length -= source->text.length > 0;
        setting->text.length -= string_ends_with(setting->text, STRING("\r"));
    }
    return true;
}

static String read_variable(void *state, const char *key) {
    const SetReader *reader = state;
    const FuzzConfig *config = reader->access->config;
    return string_of(environment_value(config ? config->environment : NULL, key));
}

/* What the text comes to now. NULL after an error. */
static const Value *evaluate(const SetReader *reader, const Setting *setting) {
    const Value *value = value_string(reader->arena, setting->text);
    ExpressionScope scope = {.now = clock_now(), .state = (void *)reader, .env = read_variable};
    size_t first = reader->error->problems.count;
    value = setting->is_literal ? value
                                : expression_expand(reader->arena, value, &scope, reader->error);
    if (!value)
        wrap(reader, setting, first);
    return value;
}

static const Value *key_scheme(const SetReader *reader, const char *name) {
    VALUE_EACH_MEMBER (scheme, spec_security_schemes(reader->catalog->spec)) {
        String parameter = value_as_string(value_get(scheme->value, "name"));
        bool is_header = value_is_text(value_get(scheme->value, "in"), "header");
        if (is_header ? string_is_fold(parameter, name) : string_is(parameter, name))
            return scheme->value;
    }
    return NULL;
}

static bool use_key(const SetReader *reader, const Setting *setting, const Value *scheme,
                    Headers *headers, Header *query_key) {
    Arena *arena = reader->arena;
    const Value *value = evaluate(reader, setting), *place = value_get(scheme, "in");
    if (!value)
        return false;
    Header key = {.name = value_get(scheme, "name")->text, .value = value_to_text(arena, value)};
    secrets_add_credential(reader->secrets, SECRET_GIVEN, key.value);
    if (value_is_text(place, "query")) {
        *query_key = key;
        return true;
    }
    if (value_is_text(place, "cookie")) {
        const Header *others = headers_find(headers, STRING("Cookie"));
        key = (Header){.name = STRING("Cookie"),
                       .value = string_format(
                           arena, "%s%s%s=%s", others ? string_to_text(arena, others->value) : "",
                           others ? "; " : "", setting->name, string_to_text(arena, key.value))};
    }
    if (!wire_header_is_valid(PROTOCOL_HTTP, key.name, key.value))
        return fail(reader, setting, "has a value that no header can carry");
    secrets_add_header(reader->secrets, key);
    headers_set(arena, headers, key.name, key.value);
    return true;
}

/* The fields that take one value, or with `kind` FIELD_OBJECT those that hold others. */
static void add_matches(Arena *arena, const GivenValue *given, const Operation *operation,
                        const RequestFields *fields, FieldKind kind, RequestFields *matches) {
    LIST_EACH (const RequestField *const, field, fields) {
        if ((*field)->kind == kind && given_matches(given, operation, *field))
            LIST_PUSH(arena, matches, *field);
        add_matches(arena, given, operation, &(*field)->children, kind, matches);
    }
}

static RequestFields matches_of(const SetReader *reader, const GivenValue *given, FieldKind kind) {
    RequestFields matches = {0};
    LIST_EACH (const Operation *const, operation, &reader->catalog->operations)
        add_matches(reader->arena, given, *operation, &(*operation)->roots, kind, &matches);
    return matches;
}

/* An operation's ID may hold dots itself, so the longest that fits is taken. */
static GivenValue locate(const SetReader *reader, const char *written) {
    GivenValue whole = {.name = written, .is_binding = true}, narrowed = whole;
    LIST_EACH (const Operation *const, operation, &reader->catalog->operations) {
        const char *names[] = {(*operation)->name, (*operation)->declared->entry->id};
        for (size_t i = 0; i < COUNT_OF(names) && names[i]; i++) {
            size_t length = strlen(names[i]);
            if (strncmp(written, names[i], length) == 0 && written[length] == '.' &&
                written + length >= narrowed.name) {
                narrowed.operation = (*operation)->name;
                narrowed.name = written + length + 1;
            }
        }
    }
    return matches_of(reader, &narrowed, FIELD_VALUE).count == 0 &&
                   matches_of(reader, &whole, FIELD_VALUE).count > 0
               ? whole
               : narrowed;
}

static bool refuse_unmatched(const SetReader *reader, const Setting *setting,
                             const GivenValue *given) {
    Arena *arena = reader->arena;
    Map known = {0};
    LIST_EACH (const Operation *const, operation, &reader->catalog->operations) {
        LIST_EACH (const RequestField *const, field, &(*operation)->values) {
            const char *path = given_name_of(arena, *field);
            const char *narrowed = text_format(arena, "%s.%s", (*operation)->name, path);
            if (!given->operation) {
                map_put(arena, &known, (*field)->name, path);
                map_put_text(arena, &known, path, path);
            }
            if (!given->operation || text_equal(given->operation, (*operation)->name))
                map_put_text(arena, &known, narrowed, path);
        }
    }
    NameList names = decode_map_keys(arena, &known);
    const char *nearest = names_nearest(&names, string_of(setting->name));
    fail(reader, setting,
         text_format(arena, "matches no field or parameter%s%s", given->operation ? " of " : "",
                     given->operation ? given->operation : ""));
    return nearest ? error_hint(reader->error, "did you mean %s?", text_quote(arena, nearest))
                   : error_hint(reader->error, "write the name as the spec does; for a header or a "
                                               "query that it lacks, use -H or --url");
}

/* Text stays text wherever a body wants that, so that 00123 keeps its zeros. NULL if no field can
 * take it. */
static const Value *typed(Arena *arena, String text, const RequestFields *fields) {
    const Value *parsed = json_parse(arena, text, NULL);
    bool is_in_list = field_is_element(fields->items[0]);
    if (is_in_list && value_is(parsed, VALUE_ARRAY))
        return parsed->count == 1 ? parsed->items[0] : NULL;
    bool takes_text = false, takes_parsed = false;
    LIST_EACH (const RequestField *const, field, fields) {
        const SchemaView *view = schema_view((*field)->schema);
        if (view->type == SCHEMA_STRING && !(*field)->parameter)
            return value_string(arena, text);
        takes_text |= (view->types & SCHEMA_STRING) != 0;
        takes_parsed |=
            parsed && view->type != SCHEMA_STRING && (view->types & schema_type_of(parsed)) != 0;
    }
    return takes_parsed ? parsed : takes_text ? value_string(arena, text) : NULL;
}

static const Value *through_variable(const SetReader *reader, const Setting *setting) {
    Arena *arena = reader->arena;
    const char *variable = credential_variable(arena, "AAT_SET_", string_of(setting->name));
    setenv(variable, string_to_text(arena, setting->text), 1);
    names_add_unique(arena, reader->variables, variable);
    return value_string(arena, string_format(arena, "{{env.%s}}", variable));
}

static bool is_secret(const SetReader *reader, const RequestFields *fields, String text) {
    LIST_EACH (const RequestField *const, field, fields)
        if (name_is_credential((*field)->name) ||
            string_is(schema_view((*field)->schema)->format, "password"))
            return true;
    return !string_equal(secrets_hide_given(reader->arena, reader->secrets, text), text);
}

static bool use_value(const SetReader *reader, const Setting *setting);

/* `address={"zip": "1"}` stands for `address.zip=1`. */
static bool use_members(const SetReader *reader, const Setting *setting, const Value *object) {
    Arena *arena = reader->arena;
    VALUE_EACH_MEMBER (member, object) {
        Setting inner = *setting;
        inner.name = text_format(arena, "%s.%s", setting->name, string_to_text(arena, member->key));
        inner.text = value_to_text(arena, member->value);
        if (!use_value(reader, &inner))
            return false;
    }
    return value_is(object, VALUE_OBJECT) ||
           fail(reader, setting, "names an object, so its value must be one, in JSON");
}

static bool use_value(const SetReader *reader, const Setting *setting) {
    Arena *arena = reader->arena;
    GivenValue given = locate(reader, setting->name);
    RequestFields fields = matches_of(reader, &given, FIELD_VALUE);
    const Value *parsed = json_parse(arena, setting->text, NULL);
    if ((fields.count == 0 || value_is(parsed, VALUE_OBJECT)) &&
        matches_of(reader, &given, FIELD_OBJECT).count > 0)
        return use_members(reader, setting, parsed);
    if (fields.count == 0)
        return refuse_unmatched(reader, setting, &given);
    const Value *now = evaluate(reader, setting);
    if (!now)
        return false;
    bool has_braces = string_contains(setting->text, STRING("{{"));
    bool is_hidden = is_secret(reader, &fields, value_to_text(arena, now));
    if (is_hidden)
        secrets_add(reader->secrets, SECRET_GIVEN, value_to_text(arena, now));
    given.value = has_braces && !setting->is_literal ? value_string(arena, setting->text)
                  : has_braces || is_hidden          ? through_variable(reader, setting)
                                                     : typed(arena, setting->text, &fields);
    if (!given.value)
        return fail(reader, setting,
                    text_format(arena, "takes one value of the type %s",
                                schema_type_name(schema_view(fields.items[0]->schema)->type)));
    LIST_PUSH(arena, reader->given, given);
    return true;
}

bool set_read(const SetReader *reader, const char *flag) {
    Access *access = reader->access;
    Setting setting = {0};
    if (!parse(reader, "--set", flag, &setting))
        return false;
    const Value *scheme = key_scheme(reader, setting.name);
    return scheme ? use_key(reader, &setting, scheme, &access->headers, &access->query_key)
                  : use_value(reader, &setting);
}

static bool is_sent_always(Arena *arena, const Access *access, String name) {
    const Environment *configured = access->config ? access->config->environment : NULL;
    return query_has(arena, url_parts(string_of(access->url)).query, name) ||
           (configured && query_has(arena, configured->query, name)) ||
           headers_find(&access->headers, name) ||
           (configured && headers_find(&configured->headers, name));
}

bool set_read_other(const SetReader *reader, const char *flag) {
    Arena *arena = reader->arena;
    Access *access = reader->access;
    Setting setting = {0};
    if (!parse(reader, "--other-set", flag, &setting))
        return false;
    const Value *scheme = key_scheme(reader, setting.name);
    if (scheme)
        return use_key(reader, &setting, scheme, &access->other_headers, &access->other_query_key);
    GivenValue given = locate(reader, setting.name);
    RequestFields fields = matches_of(reader, &given, FIELD_VALUE);
    if (fields.count == 0 && !is_sent_always(arena, access, string_of(setting.name)))
        return refuse_unmatched(reader, &setting, &given);
    if (given.operation)
        return fail(reader, &setting, "names an operation, but a user's value holds for them all");
    const Value *value = evaluate(reader, &setting);
    if (value && is_secret(reader, &fields, value_to_text(arena, value)))
        return fail(reader, &setting, "looks like a credential: give that with --other-header");
    if (value)
        headers_set(arena, &access->other_values, string_of(given.name),
                    value_to_text(arena, value));
    return value != NULL;
}

String set_read_key(const SetReader *reader, const char *flag, String name) {
    Setting setting = {0};
    const Value *value =
        parse(reader, "--set", flag, &setting) && string_is_fold(name, setting.name)
            ? evaluate(reader, &setting)
            : NULL;
    return value_to_text(reader->arena, value);
}
