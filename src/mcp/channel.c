#include "mcp/channel.h"

#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "data/json.h"
#include "report/stream/output.h"

/* LINE_COST is about what an arena of its own adds to a line. */
enum { READ_BYTES = 65536, LINE_COST = 4096 };

static void extend_line(ClientChannel *channel, String piece) {
    if (!channel->partial) {
        Arena *arena = arena_create();
        channel->partial = ARENA_NEW(arena, InputLine);
        *channel->partial = (InputLine){.arena = arena, .text = {.arena = arena}};
    }
    InputLine *line = channel->partial;
    line->is_too_long |= line->text.length + piece.length > MESSAGE_LIMIT_MEGABYTES * MEGABYTE;
    if (!line->is_too_long)
        buffer_add(&line->text, piece);
}

static void end_line(ClientChannel *channel) {
    InputLine *line = channel->partial;
    if (!line)
        return;
    *(channel->first ? &channel->last->next : &channel->first) = line;
    channel->last = line;
    channel->held += LINE_COST + line->text.length;
    channel->partial = NULL;
}

bool client_channel_read(ClientChannel *channel) {
    char bytes[READ_BYTES];
    ssize_t count = read(channel->input, bytes, sizeof bytes);
    if (count < 0)
        return errno == EINTR || errno == EAGAIN;
    String rest = {bytes, (size_t)count};
    for (String piece; string_next_piece(&rest, '\n', &piece);) {
        if (piece.length > 0)
            extend_line(channel, piece);
        if (rest.bytes || count == 0)
            end_line(channel);
    }
    channel->has_ended = count == 0;
    return true;
}

InputLine *client_channel_take(ClientChannel *channel) {
    InputLine *line = channel->first;
    if (line) {
        channel->first = line->next;
        channel->held -= LINE_COST + line->text.length;
    }
    return line;
}

bool client_channel_send(const ClientChannel *channel, Arena *arena, const Value *message) {
    if (!message)
        return true;
    Buffer out = {.arena = arena};
    json_write(&out, message, JSON_VALID_UTF8);
    buffer_add_byte(&out, '\n');
    return descriptor_write(channel->output, buffer_string(&out));
}

void client_channel_close(ClientChannel *channel) {
    end_line(channel);
    for (InputLine *line; (line = client_channel_take(channel));)
        arena_destroy(line->arena);
}
