/* main.c: aat-sandbox, a small shop API to try aat on. */
#include "cli/frame/program.h"
#include "commands.h"

int main(int count, char **arguments) {
    static const Command *const commands[] = {&command_serve, &command_init, NULL};
    static const Program program = {
        .name = "aat-sandbox",
        .summary = "A small shop API to try aat on",
        .description = "Serves carts, orders, payments and shipping from memory, over HTTP and "
                       "gRPC, and writes out the aat project that tests them.",
        .example = "aat-sandbox init shop\naat-sandbox serve --buggy",
        .commands = commands,
    };
    return program_main(&program, count, arguments);
}
