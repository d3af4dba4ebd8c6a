#include "lang/lua_sandbox.h"

#include <lualib.h>
#include <stdlib.h>

#include "base/excerpt.h"

#define INSTRUCTIONS_PER_CHECK 100
#define MESSAGE_LIMIT 1000

/* LuaJIT does not count nested C calls, so recursion through gsub or sort would overrun the
 * thread's stack long before it overran Lua's. */
#define C_STACK_LIMIT MEGABYTE

typedef enum { WITHIN_LIMITS, PAST_TIME, PAST_MEMORY, PAST_DEPTH } Breach;

typedef struct {
    lua_CFunction body;
    void *context;
    Duration deadline;
    size_t memory;
    uintptr_t stack_base;
    Breach breach;
} Sandbox;

static Sandbox *sandbox_of(lua_State *lua) {
    void *sandbox = NULL;
    lua_getallocf(lua, &sandbox);
    return sandbox;
}

void *sandbox_context(lua_State *lua) {
    return sandbox_of(lua)->context;
}

static void *allocate(void *state, void *old, size_t old_size, size_t new_size) {
    Sandbox *sandbox = state;
    if (new_size == 0) {
        sandbox->memory -= old_size;
        free(old);
        return NULL;
    }
    if (new_size > old_size && new_size - old_size > SANDBOX_MEMORY_LIMIT - sandbox->memory) {
        sandbox->breach = PAST_MEMORY;
        return NULL;
    }
    void *block = realloc(old, new_size);
    if (!block)
        out_of_memory();
    sandbox->memory += new_size - old_size;
    return block;
}

static void enforce_limits(lua_State *lua, lua_Debug *where) {
    (void)where;
    Sandbox *sandbox = sandbox_of(lua);
    if (sandbox->breach == WITHIN_LIMITS && clock_monotonic() > sandbox->deadline)
        sandbox->breach = PAST_TIME;
    if (sandbox->stack_base - (uintptr_t)__builtin_frame_address(0) > C_STACK_LIMIT)
        sandbox->breach = PAST_DEPTH;
    if (sandbox->breach == WITHIN_LIMITS)
        return;
    /* From here on every instruction fails, so that no pcall can carry on. */
    lua_sethook(lua, enforce_limits, LUA_MASKCOUNT, 1);
    luaL_error(lua, "stopped");
}

void sandbox_check_host_memory(lua_State *lua, size_t bytes) {
    if (bytes <= SANDBOX_MEMORY_LIMIT)
        return;
    sandbox_of(lua)->breach = PAST_MEMORY;
    enforce_limits(lua, NULL);
}

/* The built-in xpcall runs its handler inside the hook that raised the error, where no limit is
 * checked. This one unwinds first, which a script without the debug library cannot tell. */
static int guarded_xpcall(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_remove(lua, 2);
    lua_insert(lua, 1);
    bool succeeded = lua_pcall(lua, lua_gettop(lua) - 2, LUA_MULTRET, 0) == 0;
    if (succeeded)
        lua_remove(lua, 1);
    else
        lua_pcall(lua, 1, 1, 0);
    luaL_checkstack(lua, 1, "too many results");
    lua_pushboolean(lua, succeeded);
    lua_insert(lua, 1);
    return lua_gettop(lua);
}

/* Lua 5.1 has two functions under an older name too, and LuaJIT does not. */
static void add_old_name(lua_State *lua, const char *library, const char *name, const char *old) {
    lua_getglobal(lua, library);
    lua_getfield(lua, -1, name);
    lua_setfield(lua, -2, old);
}

/* The compiler stays off, as the hook needs, because its library is never opened. */
static int open_and_run(lua_State *lua) {
    static const lua_CFunction libraries[] = {luaopen_base, luaopen_table, luaopen_string,
                                              luaopen_math};
    static const char *const removed[] = {"dofile",         "loadfile", "load",      "loadstring",
                                          "require",        "module",   "getfenv",   "setfenv",
                                          "collectgarbage", "newproxy", "coroutine", "print"};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        lua_pushcfunction(lua, libraries[i]);
        lua_call(lua, 0, 0);
    }
    for (size_t i = 0; i < COUNT_OF(removed); i++) {
        lua_pushnil(lua);
        lua_setglobal(lua, removed[i]);
    }
    add_old_name(lua, "math", "fmod", "mod");
    add_old_name(lua, "string", "gmatch", "gfind");
    lua_register(lua, "xpcall", guarded_xpcall);
    lua_settop(lua, 0);
    lua_sethook(lua, enforce_limits, LUA_MASKCOUNT, INSTRUCTIONS_PER_CHECK);
    return sandbox_of(lua)->body(lua);
}

void sandbox_load(lua_State *lua, String script) {
    if (luaL_loadbufferx(lua, script.bytes, script.length, "=line", "t") != 0)
        lua_error(lua);
}

static const char *describe_error(Arena *arena, lua_State *lua) {
    if (lua_type(lua, -1) != LUA_TSTRING)
        return text_format(arena, "it raised a %s as its error", luaL_typename(lua, -1));
    String message;
    message.bytes = lua_tolstring(lua, -1, &message.length);
    message = excerpt_of(message, MESSAGE_LIMIT);
    if (string_starts_with(message, STRING("line:")))
        message = string_concat(arena, STRING("line "), string_slice(message, 5, NOT_FOUND));
    return text_copy(arena, string_printable(arena, message));
}

const char *sandbox_run(Arena *arena, Duration time_limit, lua_CFunction body, void *context) {
    Sandbox sandbox = {body, context, clock_monotonic() + time_limit,
                       .stack_base = (uintptr_t)__builtin_frame_address(0)};
    lua_State *lua = lua_newstate(allocate, &sandbox);
    if (!lua)
        return "Lua could not start; it needs a LuaJIT built with 64-bit references";
    const char *failure = lua_cpcall(lua, open_and_run, NULL) ? describe_error(arena, lua) : NULL;
    lua_close(lua);
    switch (sandbox.breach) {
    case PAST_TIME:
        return text_format(arena, "it ran past the time limit of %g s",
                           (double)time_limit / SECOND);
    case PAST_MEMORY:
        return "it went past the memory limit of 64 MB";
    case PAST_DEPTH:
        return "stack overflow: its calls are nested too deeply";
    case WITHIN_LIMITS:
        break;
    }
    return failure;
}
