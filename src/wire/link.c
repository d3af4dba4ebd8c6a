#include "wire/link.h"

#include <poll.h>

#include "base/interrupt.h"
#include "wire/channel.h"
#include "wire/tls.h"

#define CHUNK_BYTES ((size_t)64 * 1024)

struct Link {
    Channel *channel;
    Tls *tls; /* or NULL */
    const char *tls_problem;
    Buffer queued, decrypted;
    Buffer unwritten; /* as it goes to the network */
    size_t written;   /* of that */
    char chunk[CHUNK_BYTES];
};

static void release_channel(void *channel) {
    channel_destroy(channel);
}

Link *link_open(Arena *arena, Arena *home, const Transfer *transfer, const TlsSettings *tls,
                Exchange *failure) {
    Channel *channel = channel_connect(arena, transfer, failure);
    if (!channel)
        return NULL;
    arena_defer(home, release_channel, channel);
    Link *link = ARENA_NEW(home, Link);
    link->channel = channel;
    link->queued.arena = link->decrypted.arena = link->unwritten.arena = home;
    if (transfer->address.tls)
        link->tls = tls_create(
            home, tls, transfer->tls_name ? string_of(transfer->tls_name) : transfer->address.host);
    return link;
}

void link_queue(Link *link, String bytes) {
    buffer_add(link->tls ? &link->queued : &link->unwritten, bytes);
}

bool link_is_full(const Link *link) {
    return link->queued.length + link->unwritten.length >= CHUNK_BYTES;
}

const char *link_tls_problem(const Link *link) {
    return link->tls_problem;
}

/* Encrypts what is queued, and gives the plain form of `arrived`. */
static String convert(Link *link, String arrived) {
    if (!link->tls)
        return arrived;
    link->decrypted.length = 0;
    link->tls_problem = tls_convert(link->tls, arrived, buffer_string(&link->queued),
                                    &link->decrypted, &link->unwritten);
    link->queued.length = 0;
    return buffer_string(&link->decrypted);
}

/* A failure to write is not reported, since the server's answer may still be there to read. */
static void write_some(Link *link) {
    if (link->unwritten.length == 0)
        return;
    size_t count;
    String rest = string_slice(buffer_string(&link->unwritten), link->written, NOT_FOUND);
    bool open = channel_write(link->channel, rest, &count) == CHANNEL_OPEN;
    link->written += count;
    if (!open || count == rest.length)
        link->unwritten.length = link->written = 0;
}

static void wait_until_ready(Link *link, const Bounds *bounds, bool to_write) {
    struct pollfd watched[] = {
        {.fd = channel_descriptor(link->channel), .events = to_write ? POLLIN | POLLOUT : POLLIN},
        {.fd = interrupt_descriptor(bounds->tolerated_interrupts), .events = POLLIN},
    };
    poll(watched, COUNT_OF(watched), bounds_milliseconds_left(bounds));
}

LinkState link_move(Link *link, const Bounds *bounds, String *received) {
    *received = (String){0};
    if (bounds && bounds_interrupted(bounds))
        return LINK_INTERRUPTED;
    if (bounds && bounds_milliseconds_left(bounds) == 0)
        return LINK_TIMED_OUT;

    convert(link, (String){0});
    if (link->tls_problem)
        return LINK_TLS_FAILED;
    /* A caller that found the link full has more to queue as soon as there is room. */
    bool was_full = link_is_full(link);
    write_some(link);
    if (bounds)
        wait_until_ready(link, bounds, was_full || link->unwritten.length > 0);

    size_t count;
    ChannelState state = channel_read(link->channel, link->chunk, sizeof(link->chunk), &count);
    *received = convert(link, (String){link->chunk, count});
    if (link->tls_problem)
        return LINK_TLS_FAILED;
    return state == CHANNEL_OPEN ? LINK_OPEN : state == CHANNEL_CLOSED ? LINK_CLOSED : LINK_RESET;
}
