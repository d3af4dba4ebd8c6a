/* The transport: cuts the input into lines, and writes a line for each reply. */
#include "mcp/server.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "base/file.h"
#include "base/interrupt.h"
#include "data/json.h"
#include "mcp/protocol.h"
#include "report/stream/output.h"

#define READ_BYTES 65536

typedef struct {
    McpServer *server;
    int output;
    Buffer line;      /* its arena also holds the reply */
    bool is_too_long; /* the rest of the line is passed over */
} Connection;

/* Returns false, with errno set, if the reply cannot be written. */
static bool end_line(Connection *connection) {
    Arena *arena = connection->line.arena;
    const Value *reply = connection->is_too_long ? protocol_refuse_size(arena, connection->server)
                                                 : protocol_reply(arena, connection->server,
                                                                  buffer_string(&connection->line));
    Buffer out = {.arena = arena};
    if (reply) {
        json_write(&out, reply, JSON_VALID_UTF8);
        buffer_add_byte(&out, '\n');
    }
    if (!descriptor_write(connection->output, buffer_string(&out)))
        return false;
    arena_reset(arena);
    connection->line = (Buffer){.arena = arena};
    connection->is_too_long = false;
    return true;
}

static bool take_bytes(Connection *connection, String bytes) {
    for (String piece; interrupt_count() == 0 && string_next_piece(&bytes, '\n', &piece);) {
        connection->is_too_long |=
            connection->line.length + piece.length > MESSAGE_LIMIT_MEGABYTES * MEGABYTE;
        if (!connection->is_too_long)
            buffer_add(&connection->line, piece);
        if (bytes.bytes && !end_line(connection))
            return false;
    }
    return true;
}

static bool converse(Connection *connection, int input) {
    char bytes[READ_BYTES];
    while (interrupt_count() == 0) {
        struct pollfd sources[] = {{input, POLLIN}, {interrupt_descriptor(0), POLLIN}};
        if (poll(sources, COUNT_OF(sources), -1) < 0 && errno != EINTR)
            return false;
        if (!sources[0].revents)
            continue;
        ssize_t count = read(input, bytes, sizeof bytes);
        if (count == 0)
            return end_line(connection);
        if (count < 0 ? errno != EINTR && errno != EAGAIN
                      : !take_bytes(connection, (String){bytes, (size_t)count}))
            return false;
    }
    return true;
}

bool mcp_serve(McpServer *server, int input, int output, Error *error) {
    Connection connection = {server, output, {.arena = arena_create()}};
    bool ended_well = converse(&connection, input) || errno == EPIPE ||
                      error_fail(error, "the connection to the client failed: %s", strerror(errno));
    arena_destroy(connection.line.arena);
    return ended_well;
}
