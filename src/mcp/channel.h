/* channel.h: the two streams to the client, as lines. One thread uses it at a time. */
#ifndef AAT_MCP_CHANNEL_H
#define AAT_MCP_CHANNEL_H

#include "data/value.h"

#define MESSAGE_LIMIT_MEGABYTES 16

typedef struct InputLine {
    Arena *arena; /* holds the line, and whatever answering it takes */
    Buffer text;
    bool is_too_long; /* the rest of it was passed over */
    bool is_settled;  /* it was answered or cancelled while it waited */
    struct InputLine *next;
} InputLine;

/* Start with the two descriptors. */
typedef struct ClientChannel {
    int input, output;
    bool has_ended;
    InputLine *first, *last; /* whole lines that wait their turn */
    InputLine *partial;
    size_t held; /* the bytes that those take */
} ClientChannel;

/* Reads once, so call it when `input` is ready. False, with errno set, if that fails. */
bool client_channel_read(ClientChannel *channel);

/* The oldest whole line, whose arena the caller destroys; or NULL. */
InputLine *client_channel_take(ClientChannel *channel);

/* NULL sends nothing. False, with errno set, if it cannot be written. */
bool client_channel_send(const ClientChannel *channel, Arena *arena, const Value *message);

void client_channel_close(ClientChannel *channel);

#endif
