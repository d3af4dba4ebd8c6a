/* commands.h: the commands of aat-sandbox, each in the file of its name. */
#ifndef AAT_SANDBOX_COMMANDS_H
#define AAT_SANDBOX_COMMANDS_H

#include "cli/frame/command.h"

extern const Command command_serve, command_init;

#endif
