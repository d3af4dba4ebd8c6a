/* command.h: runs the command of --auth-command. Internal to `wire`. */
#ifndef AAT_WIRE_AUTH_COMMAND_H
#define AAT_WIRE_AUTH_COMMAND_H

#include "wire/auth/grant.h"

/* The command runs in /bin/sh, with no input. It prints a bearer token, or lines of `Name: value`.
 */
bool auth_command_run(const GrantCall *call, Grant *grant);

#endif
