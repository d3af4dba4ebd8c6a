#include "mcp/attendant.h"

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/file.h"
#include "base/interrupt.h"
#include "data/json.h"
#include "mcp/protocol.h"

/* Past this, the client's messages wait in its pipe. */
#define HELD_LIMIT (64 * MEGABYTE)

typedef struct {
    McpServer *server;
    Arena *scratch;
    const Value *request_id, *progress_token;
    Duration started;
    int work_done; /* becomes readable */
    const InputLine *last_seen;
    bool is_cancelled;
} Attendant;

static void cancel(Attendant *attendant) {
    attendant->is_cancelled = true;
    interrupt_raise();
}

static const Value *message_of(const Attendant *attendant, InputLine *line) {
    return line->is_too_long ? NULL
                             : json_parse(attendant->scratch, buffer_string(&line->text), NULL);
}

/* The request may be the one in hand, or one that still waits. */
static void heed_cancellation(Attendant *attendant, const Value *message, const InputLine *own) {
    const Value *id = value_get(value_get(message, "params"), "requestId");
    if (!id || !value_is_text(value_get(message, "method"), "notifications/cancelled"))
        return;
    if (value_equal(id, attendant->request_id))
        cancel(attendant);
    for (InputLine *line = attendant->server->channel.first; line != own; line = line->next)
        if (!line->is_settled && value_equal(id, value_get(message_of(attendant, line), "id")))
            line->is_settled = true;
}

static void look_at_new_lines(Attendant *attendant) {
    ClientChannel *channel = &attendant->server->channel;
    InputLine *line = attendant->last_seen ? attendant->last_seen->next : channel->first;
    for (; line; attendant->last_seen = line, line = line->next) {
        arena_reset(attendant->scratch);
        const Value *message = line->is_settled ? NULL : message_of(attendant, line);
        heed_cancellation(attendant, message, line);
        VALUE_EACH_ITEM (batched, message)
            heed_cancellation(attendant, batched, line);
        if (!value_is_text(value_get(message, "method"), "ping"))
            continue;
        line->is_settled = true;
        client_channel_send(
            channel, attendant->scratch,
            protocol_reply(attendant->scratch, attendant->server, buffer_string(&line->text)));
    }
}

/* A run does not know how much is left, so its progress is the seconds that it has taken. */
static void report_progress(const Attendant *attendant, int64_t seconds) {
    Arena *arena = attendant->scratch;
    arena_reset(arena);
    Value *params = value_object(arena), *message = value_object(arena);
    value_add(arena, params, "progressToken", attendant->progress_token);
    value_add_integer(arena, params, "progress", seconds);
    value_add_text(arena, params, "message", text_format(arena, "running for %d s", (int)seconds));
    value_add_text(arena, message, "jsonrpc", "2.0");
    value_add_text(arena, message, "method", "notifications/progress");
    value_add(arena, message, "params", params);
    client_channel_send(&attendant->server->channel, arena, message);
}

/* The end of the input cancels nothing, since a script may pipe its requests in and then read the
 * replies. An output that nobody reads does. */
static void *stay_with_client(void *state) {
    Attendant *attendant = state;
    ClientChannel *channel = &attendant->server->channel;
    bool can_read = true;
    for (int64_t reported = -1;;) {
        look_at_new_lines(attendant);
        Duration elapsed = clock_monotonic() - attendant->started;
        if (attendant->progress_token && !attendant->is_cancelled && elapsed / SECOND > reported)
            report_progress(attendant, reported = elapsed / SECOND);
        can_read &= !channel->has_ended && channel->held < HELD_LIMIT;
        struct pollfd sources[] = {{.fd = attendant->work_done, .events = POLLIN},
                                   {.fd = can_read ? channel->input : -1, .events = POLLIN},
                                   {.fd = attendant->is_cancelled ? -1 : channel->output}};
        poll(sources, COUNT_OF(sources), (int)((SECOND - elapsed % SECOND) / MILLISECOND) + 1);
        if (sources[0].revents)
            return NULL;
        if (sources[1].revents)
            can_read = client_channel_read(channel);
        if (sources[2].revents)
            cancel(attendant);
    }
}

bool attend(const McpExchange *exchange, void (*work)(void *state), void *state) {
    const Value *token = value_get(value_get(exchange->params, "_meta"), "progressToken");
    Attendant attendant = {
        .server = exchange->server,
        .scratch = arena_create(),
        .request_id = exchange->id,
        .progress_token = value_has_text(token) ? token : NULL,
        .started = clock_monotonic(),
        .work_done = eventfd(0, EFD_CLOEXEC),
    };
    pthread_t thread;
    if (attendant.work_done < 0 || pthread_create(&thread, NULL, stay_with_client, &attendant) != 0)
        out_of_memory();
    work(state);
    eventfd_write(attendant.work_done, 1);
    pthread_join(thread, NULL);
    interrupt_withdraw();
    close(attendant.work_done);
    arena_destroy(attendant.scratch);
    return !attendant.is_cancelled;
}
