/* lua_escapes.h: lets LuaJIT read the string escapes of Lua 5.1.
 *
 * In Lua 5.1 a backslash before a character that has no special meaning stands for that character,
 * so "%d\.%d" is "%d.%d". LuaJIT refuses such a string. */
#ifndef AAT_LANG_LUA_ESCAPES_H
#define AAT_LANG_LUA_ESCAPES_H

#include "base/buffer.h"

/* `script` without those backslashes. Lines keep their numbers. */
String lua_drop_idle_escapes(Arena *arena, String script);

#endif
