/* Takes the client's lines in turn, and sends a line for each reply. */
#include "mcp/server.h"

#include <errno.h>
#include <poll.h>

#include "base/interrupt.h"
#include "mcp/protocol.h"

/* Returns false, with errno set, if the reply cannot be written. */
static bool answer(McpServer *server, InputLine *line) {
    Arena *arena = line->arena;
    const Value *reply = line->is_settled ? NULL
                         : line->is_too_long
                             ? protocol_refuse_size(arena, server)
                             : protocol_reply(arena, server, buffer_string(&line->text));
    bool is_sent = client_channel_send(&server->channel, arena, reply);
    int reason = errno;
    arena_destroy(arena);
    errno = reason;
    return is_sent;
}

static bool wait_for_input(ClientChannel *channel) {
    struct pollfd sources[] = {{.fd = channel->input, .events = POLLIN},
                               {.fd = interrupt_descriptor(0), .events = POLLIN}};
    if (poll(sources, COUNT_OF(sources), -1) < 0)
        return errno == EINTR;
    return !sources[0].revents || client_channel_read(channel);
}

static bool converse(McpServer *server) {
    ClientChannel *channel = &server->channel;
    while (interrupt_count() == 0 && (channel->first || !channel->has_ended))
        if (!(channel->first ? answer(server, client_channel_take(channel))
                             : wait_for_input(channel)))
            return false;
    return true;
}

bool mcp_serve(McpServer *server, int input, int output, Error *error) {
    server->channel = (ClientChannel){.input = input, .output = output};
    bool ended_well = converse(server) || errno == EPIPE ||
                      error_fail(error, "the connection to the client failed: %s", strerror(errno));
    client_channel_close(&server->channel);
    return ended_well;
}
