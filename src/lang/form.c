/* form.c: flattens and checks a form as it is written. form_render.c fills it in. */
#include "lang/form.h"

#include "base/file.h"

typedef struct {
    Arena *arena;
    Form *form;
    Map keys;
    const char *what;
    Error *error;
} Compiler;

static void compile_members(Compiler *compiler, String outer, const Value *mapping);

const char *form_media_type(const Form *form) {
    return form->is_multipart ? "multipart/form-data" : "application/x-www-form-urlencoded";
}

String form_nested_key(Arena *arena, String outer, String inner) {
    size_t bracket = string_find_byte(inner, '[', 1);
    Buffer key = {.arena = arena};
    buffer_add(&key, outer);
    buffer_add_byte(&key, '[');
    buffer_add(&key, string_slice(inner, 0, bracket));
    buffer_add_byte(&key, ']');
    buffer_add(&key, string_slice(inner, bracket, NOT_FOUND));
    return buffer_string(&key);
}

String form_item_key(Arena *arena, String key, size_t index) {
    if (string_ends_with(key, STRING("[]")))
        key.length -= 2;
    return string_concat(arena, key, string_format(arena, "[%zu]", index));
}

const char *form_file_path(Arena *arena, const Form *form, String written, Location location,
                           Error *error) {
    if (form->directory && string_find_byte(written, '\0', 0) == NOT_FOUND) {
        const char *path = path_join(arena, form->directory, string_to_text(arena, written));
        if (path_is_inside(arena, form->directory, path))
            return path;
    }
    error_set(error, location, "request.multipart: the file %s is not inside the project",
              string_quote(error->arena, written));
    return NULL;
}

static bool refuse(Compiler *compiler, Location location, String key, const char *problem) {
    return error_set(compiler->error, location, "%s: field %s %s", compiler->what,
                     string_quote(compiler->error->arena, key), problem);
}

static const Text *compile_text(Compiler *compiler, String key, const Value *scalar) {
    if (!scalar)
        return NULL;
    const Text *text = text_compile(compiler->arena, scalar, compiler->what, compiler->error);
    if (text && text->has_iteration) {
        refuse(compiler, scalar->location, key, "holds an iteration");
        error_hint(compiler->error, "a list input that is the whole value repeats the field");
    }
    return text;
}

static bool check_attachment_keys(Compiler *compiler, String key, const Value *mapping) {
    const char *names[] = {"content", "file", "filename", "contentType"};
    NameList valid = {names, COUNT_OF(names)};
    VALUE_EACH_MEMBER (member, mapping) {
        if (names_contain(&valid, string_to_text(compiler->arena, member->key)))
            continue;
        error_set(compiler->error, member_location(member), "unknown key %s in a multipart field",
                  string_quote(compiler->error->arena, member->key));
        return error_suggest(compiler->error, member->key, &valid);
    }
    return value_is_unset(value_get(mapping, "content")) !=
               value_is_unset(value_get(mapping, "file")) ||
           refuse(compiler, mapping->location, key, "needs either content or file");
}

static void compile_attachment(Compiler *compiler, String key, const Value *mapping) {
    if (!check_attachment_keys(compiler, key, mapping))
        return;
    FormField field = {key, .is_attachment = true};
    field.is_file = !value_is_unset(value_get(mapping, "file"));
    field.value =
        compile_text(compiler, key, value_get(mapping, field.is_file ? "file" : "content"));
    field.filename = compile_text(compiler, key, value_get(mapping, "filename"));
    field.content_type = compile_text(compiler, key, value_get(mapping, "contentType"));
    LIST_PUSH(compiler->arena, &compiler->form->fields, field);
    if (!field.is_file || !field.value || string_contains(field.value->source, STRING("{{")))
        return;
    const char *path = form_file_path(compiler->arena, compiler->form, field.value->source,
                                      field.value->location, compiler->error);
    if (path && !path_exists(path))
        error_warn(compiler->error, field.value->location,
                   "request.multipart: the file %s does not exist",
                   string_quote(compiler->error->arena, field.value->source));
}

static bool check_not_aliased(Compiler *compiler, String key, const Value *value) {
    return !(value->flags & VALUE_ALIASED) ||
           refuse(compiler, value->location, key, "uses a YAML alias or merge key");
}

/* `item_key` is empty unless the value is an item of a list. */
static void compile_value(Compiler *compiler, String key, String item_key, const Value *value) {
    Arena *arena = compiler->arena;
    if (!compiler->form->is_multipart && !check_not_aliased(compiler, key, value))
        return;
    if (value->kind == VALUE_NULL) {
        refuse(compiler, value->location, key, "has no value");
        error_hint(compiler->error, "write \"\" to send it empty");
    } else if (value->kind == VALUE_ARRAY && item_key.length > 0) {
        refuse(compiler, value->location, key, "holds a list in a list");
    } else if (value->kind == VALUE_ARRAY) {
        for (size_t i = 0; i < value->count; i++)
            compile_value(compiler, key, form_item_key(arena, key, i), value->items[i]);
    } else if (value->kind == VALUE_OBJECT && compiler->form->is_multipart) {
        compile_attachment(compiler, key, value);
    } else if (value->kind == VALUE_OBJECT) {
        compile_members(compiler, item_key.length > 0 ? item_key : key, value);
    } else {
        FormField field = {key, item_key, compile_text(compiler, key, value)};
        LIST_PUSH(arena, &compiler->form->fields, field);
    }
}

static void compile_members(Compiler *compiler, String outer, const Value *mapping) {
    VALUE_EACH_MEMBER (member, mapping) {
        String key =
            outer.length > 0 ? form_nested_key(compiler->arena, outer, member->key) : member->key;
        Location location = member_location(member);
        bool is_final = member->value->kind != VALUE_OBJECT || compiler->form->is_multipart;
        if (member->key.length == 0)
            refuse(compiler, location, key, "has an empty key");
        else if (string_contains(member->key, STRING("{{")))
            refuse(compiler, location, key,
                   "has a placeholder in its key; quote a value that starts with {{");
        else if (is_final && !string_ends_with(key, STRING("[]")) &&
                 !map_put(compiler->arena, &compiler->keys, key, NULL))
            refuse(compiler, location, key, "is given twice");
        else
            compile_value(compiler, key, STRING(""), member->value);
    }
}

static const Form *compile(Compiler compiler, const Value *mapping) {
    size_t errors = compiler.error->error_count;
    if (mapping->kind == VALUE_OBJECT)
        compile_members(&compiler, STRING(""), mapping);
    else
        error_set(compiler.error, mapping->location, "%s must be a mapping, not %s", compiler.what,
                  value_describe(mapping));
    return compiler.error->error_count == errors ? compiler.form : NULL;
}

const Form *form_compile(Arena *arena, const Value *mapping, Error *error) {
    Form *form = ARENA_NEW(arena, Form);
    return compile((Compiler){arena, form, .what = "request.form", .error = error}, mapping);
}

const Form *form_compile_multipart(Arena *arena, const Value *mapping, const char *directory,
                                   Error *error) {
    Form *form = ARENA_NEW(arena, Form);
    *form = (Form){.is_multipart = true, .directory = directory};
    return compile((Compiler){arena, form, .what = "request.multipart", .error = error}, mapping);
}
