#include "lang/transform.h"

#include <math.h>

#include "base/embedded.h"
#include "base/map.h"
#include "data/number.h"
#include "lang/lua_sandbox.h"
#include "lang/lua_source.h"

extern const EmbeddedFile lua_files[];

/* From here up, a double cannot tell neighbouring integers apart. */
#define EXACT_DOUBLE_LIMIT 9007199254740992.0

typedef struct {
    Arena *arena;
    size_t arena_start;
    Arena *scratch; /* for one call from the script */
    String script;
    const Value *outputs;
    const ExtractSource *source;

    /* The large integers that went in, by their double, so that an ID which the script only passes
     * on keeps its digits. NULL where two of them share a double. */
    Map large_integers;
    Value *result;
} Transform;

static String string_at(lua_State *lua, int index) {
    String string;
    string.bytes = luaL_checklstring(lua, index, &string.length);
    return string;
}

static void push_string(lua_State *lua, String string) {
    lua_pushlstring(lua, string.length > 0 ? string.bytes : "", string.length);
}

static void push_number(lua_State *lua, Transform *transform, String text) {
    double number = number_to_double(text);
    lua_pushnumber(lua, number);
    if (fabs(number) < EXACT_DOUBLE_LIMIT || !number_is_integer_literal(text))
        return;
    Arena *arena = transform->arena;
    String key = BYTES_OF(number);
    MapEntry *known = map_find(&transform->large_integers, key);
    if (!known)
        map_put(arena, &transform->large_integers, string_copy(arena, key),
                value_number(arena, string_copy(arena, text)));
    else if (known->value && !string_equal(((const Value *)known->value)->text, text))
        known->value = NULL;
}

static void push_value(lua_State *lua, Transform *transform, const Value *value) {
    luaL_checkstack(lua, 3, "a value is nested too deeply");
    if (value_is_unset(value)) {
        lua_pushnil(lua);
    } else if (value->kind == VALUE_BOOLEAN) {
        lua_pushboolean(lua, value->boolean);
    } else if (value->kind == VALUE_NUMBER) {
        push_number(lua, transform, value->text);
    } else if (value->kind == VALUE_STRING) {
        push_string(lua, value->text);
    } else {
        int position = 0;
        lua_newtable(lua);
        VALUE_EACH_ITEM (item, value) {
            push_value(lua, transform, item);
            lua_rawseti(lua, -2, ++position);
        }
        VALUE_EACH_MEMBER (member, value) {
            push_string(lua, member->key);
            push_value(lua, transform, member->value);
            lua_rawset(lua, -3);
        }
    }
}

static int call_json_path(lua_State *lua) {
    Transform *transform = sandbox_context(lua);
    Arena *scratch = transform->scratch;
    arena_reset(scratch);
    Error error = {.arena = scratch};
    const JsonPath *path =
        json_path_compile(scratch, string_at(lua, 1), JSON_PATH_REWRITTEN, NO_LOCATION, &error);
    if (!path)
        return luaL_error(lua, "%s", error_message(scratch, &error));
    push_value(lua, transform, json_path_get(scratch, path, transform->source->body));
    return 1;
}

static int call_header(lua_State *lua) {
    Transform *transform = sandbox_context(lua);
    arena_reset(transform->scratch);
    String value;
    if (response_header(transform->scratch, transform->source->response, string_at(lua, 1), &value))
        push_string(lua, value);
    else
        lua_pushnil(lua);
    return 1;
}

static const Value *large_integer(const Transform *transform, double number) {
    return map_get(&transform->large_integers, BYTES_OF(number));
}

/* The shortest text that reads back the same, with an exponent only where AAT writes one. */
static String number_text(Arena *arena, double number) {
    if (fabs(number) >= 1e-4 && fabs(number) < 1e21)
        return number_from_double(arena, number);
    for (int digits = 1;; digits++) {
        String text = string_format(arena, "%.*g", digits, number);
        if (number_to_double(text) == number)
            return text;
    }
}

static int call_digits(lua_State *lua) {
    Transform *transform = sandbox_context(lua);
    double number = lua_tonumber(lua, 1);
    const Value *exact = large_integer(transform, number);
    arena_reset(transform->scratch);
    if (isfinite(number))
        push_string(lua, exact ? exact->text : number_text(transform->scratch, number));
    return 1;
}

static void run_prelude(lua_State *lua) {
    String prelude = embedded_find(lua_files, "prelude.lua")->contents;
    if (luaL_loadbuffer(lua, prelude.bytes, prelude.length, "=prelude") != 0)
        lua_error(lua);
    lua_pushcfunction(lua, call_digits);
    lua_pushliteral(lua, LUA_JOINER);
    lua_call(lua, 2, 0);
}

static int call_print(lua_State *lua) {
    const ExtractSource *source = ((Transform *)sandbox_context(lua))->source;
    int count = lua_gettop(lua);
    lua_pushliteral(lua, "");
    for (int i = 1; i <= count; i++) {
        lua_pushstring(lua, i > 1 ? "\t" : "");
        lua_pushvalue(lua, lua_upvalueindex(1));
        lua_pushvalue(lua, i);
        lua_call(lua, 1, 1);
        lua_concat(lua, 3);
    }
    if (source->print)
        source->print(source->state, string_at(lua, -1));
    return 0;
}

/* The length of the table on top if its keys are exactly 1..n, else NOT_FOUND. */
static size_t sequence_length(lua_State *lua) {
    size_t count = 0;
    double highest = 0;
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        double key = lua_type(lua, -2) == LUA_TNUMBER ? lua_tonumber(lua, -2) : 0;
        if (key < 1 || key != floor(key)) {
            lua_pop(lua, 2);
            return NOT_FOUND;
        }
        highest = fmax(highest, key);
        count++;
    }
    return highest == (double)count ? count : NOT_FOUND;
}

static const Value *read_value(lua_State *lua, Transform *transform, int depth);

/* Lua's order of keys differs between runs, so they are sorted. */
static Value *read_map(lua_State *lua, Transform *transform, int depth) {
    Value *map = value_object(transform->arena);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        const Value *value = read_value(lua, transform, depth + 1);
        lua_pop(lua, 1);
        lua_pushvalue(lua, -1);
        const Value *key = lua_istable(lua, -1) ? NULL : read_value(lua, transform, depth + 1);
        if (!value_is_unset(key))
            value_add_member(transform->arena, map, value_to_text(transform->arena, key), value);
    }
    value_sort_members(map);
    return map;
}

static const Value *read_table(lua_State *lua, Transform *transform, int depth) {
    if (depth > NESTING_LIMIT)
        luaL_error(lua, "its result contains itself, or is nested past the limit of 512");
    luaL_checkstack(lua, 4, "its result is nested too deeply");
    size_t length = sequence_length(lua);
    if (length == NOT_FOUND)
        return read_map(lua, transform, depth);
    Value *list = value_array(transform->arena);
    for (size_t i = 1; i <= length; i++) {
        lua_rawgeti(lua, -1, (int)i);
        value_push(transform->arena, list, read_value(lua, transform, depth + 1));
        lua_pop(lua, 1);
    }
    return list;
}

/* Reads the top of the stack, and leaves it there. */
static const Value *read_value(lua_State *lua, Transform *transform, int depth) {
    Arena *arena = transform->arena;
    /* A table that is used many times over is small in Lua, and vast once it is written out. */
    sandbox_check_host_memory(lua, (arena_size(arena) - transform->arena_start) / 2);
    switch (lua_type(lua, -1)) {
    case LUA_TBOOLEAN:
        return value_boolean(lua_toboolean(lua, -1));
    case LUA_TNUMBER: {
        double number = lua_tonumber(lua, -1);
        const Value *exact = large_integer(transform, number);
        return exact ? exact : value_double(arena, number);
    }
    case LUA_TSTRING:
        return value_string(arena, string_copy(arena, string_at(lua, -1)));
    case LUA_TTABLE:
        return read_table(lua, transform, depth);
    default:
        return value_null();
    }
}

static int run_script(lua_State *lua) {
    Transform *transform = sandbox_context(lua);
    run_prelude(lua);
    push_value(lua, transform, transform->outputs);
    lua_setglobal(lua, "outputs");
    lua_register(lua, "json_path", call_json_path);
    lua_register(lua, "header", call_header);
    lua_getglobal(lua, "tostring");
    lua_pushcclosure(lua, call_print, 1);
    lua_setglobal(lua, "print");

    sandbox_load(lua, transform->script);
    lua_call(lua, 0, 1);
    if (!lua_istable(lua, -1))
        return luaL_error(lua, "it must return a table, as in \"return outputs\", but returned %s",
                          luaL_typename(lua, -1));
    size_t length = sequence_length(lua);
    if (length > 0 && length != NOT_FOUND)
        return luaL_error(lua, "it must return a table of named outputs, but returned a list");
    transform->result = read_map(lua, transform, 1);
    return 0;
}

Value *transform_run(Arena *arena, const Value *script, const Value *outputs,
                     const ExtractSource *source, Error *error) {
    String text = lua_prepare_source(arena, value_spelling(script));
    Transform transform = {arena, arena_size(arena), arena_create(), text, outputs, source};
    const char *failure = sandbox_run(arena, SANDBOX_TIME_LIMIT, run_script, &transform);
    arena_destroy(transform.scratch);
    if (!failure)
        return transform.result;
    error_fail(error, "the transform failed: %s", failure);
    return NULL;
}

static int load_script(lua_State *lua) {
    sandbox_load(lua, *(const String *)sandbox_context(lua));
    return 0;
}

void transform_check(const Value *script, Error *error) {
    if (script->kind == VALUE_ARRAY || script->kind == VALUE_OBJECT) {
        error_set(error, script->location, "response.transform must be text, not %s",
                  value_describe(script));
        return;
    }
    String text = lua_prepare_source(error->arena, value_spelling(script));
    const char *failure = sandbox_run(error->arena, SANDBOX_TIME_LIMIT, load_script, &text);
    if (failure)
        error_note(error, script->location, "response.transform is not valid Lua: %s", failure);
}
