/* lua_sandbox.h: a Lua 5.1 state that can reach nothing outside itself, and is limited in time,
 * memory and depth. Private to src/lang. */
#ifndef AAT_LANG_LUA_SANDBOX_H
#define AAT_LANG_LUA_SANDBOX_H

#include <lauxlib.h>
#include <lua.h>

#include "base/clock.h"
#include "base/file.h"

#define SANDBOX_TIME_LIMIT (5 * SECOND)
#define SANDBOX_MEMORY_LIMIT (64 * MEGABYTE)

/* Calls `body` in a fresh state that has the safe libraries. Returns NULL if it ran to its end,
 * else the Lua error or the limit that was passed, made safe for a message. */
const char *sandbox_run(Arena *arena, Duration time_limit, lua_CFunction body, void *context);

/* The `context` of the run that `lua` belongs to. */
void *sandbox_context(lua_State *lua);

/* Ends the script if the memory that it makes the host hold, `bytes` in all, is past the limit. */
void sandbox_check_host_memory(lua_State *lua, size_t bytes);

/* Pushes the function of a script's source text, or raises the syntax error. */
void sandbox_load(lua_State *lua, String script);

#endif
