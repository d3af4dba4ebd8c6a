/* lua_source.h: prepares a transform's text for LuaJIT. Private to src/lang. */
#ifndef AAT_LANG_LUA_SOURCE_H
#define AAT_LANG_LUA_SOURCE_H

#include "base/buffer.h"

/* The global that lua/prelude.lua defines for `..`. */
#define LUA_JOINER "__exactly"

/* `script` with two changes, and every line under its own number.
 *
 * In Lua 5.1 a backslash before a character that has no special meaning stands for that character,
 * so "%d\.%d" is "%d.%d". LuaJIT refuses such a string, so those backslashes are dropped.
 *
 * `a .. b` becomes `a .. LUA_JOINER .. b`, which keeps all the digits of a number. */
String lua_prepare_source(Arena *arena, String script);

#endif
