/* Sampling through a real client, against a socket that answers and then stays open. */
#include "unit.h"

#include <netinet/in.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "wire/client.h"

typedef struct {
    int listener;
    const char *answer;
} Script;

/* Returns only once the client has closed the connection. */
static void *serve(void *state) {
    const Script *script = state;
    char bytes[4096];
    int peer = accept(script->listener, NULL, NULL);
    if (read(peer, bytes, sizeof(bytes)) > 0)
        send(peer, script->answer, strlen(script->answer), MSG_NOSIGNAL);
    while (read(peer, bytes, sizeof(bytes)) > 0)
        continue;
    close(peer);
    return NULL;
}

static Exchange fetch(Arena *arena, const char *head, const char *body, ClientSettings settings) {
    Script script = {.listener = socket(AF_INET, SOCK_STREAM, 0),
                     .answer = text_format(arena, "HTTP/1.1 %s\r\n\r\n%s", head, body)};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof(address);
    assert_int_equal(bind(script.listener, (struct sockaddr *)&address, length), 0);
    assert_int_equal(listen(script.listener, 1), 0);
    getsockname(script.listener, (struct sockaddr *)&address, &length);
    setenv("no_proxy", "*", 1);
    pthread_t server;
    pthread_create(&server, NULL, serve, &script);

    Request request = {.method = "GET",
                       .base_url =
                           string_format(arena, "http://127.0.0.1:%d", ntohs(address.sin_port))};
    Client *client = client_create(&settings);
    Exchange exchange = client_send(arena, client, &request, &(SendOptions){0});
    pthread_join(server, NULL);
    client_destroy(client);
    close(script.listener);
    return exchange;
}

#define EVENTS "200 OK\r\nContent-Type: text/event-stream"
#define LINES "200 OK\r\nContent-Type: application/x-ndjson"
#define CHUNKS "200 OK\r\nContent-Type: application/json\r\nTransfer-Encoding: chunked"

TEST(a_few_events_end_the_wait) {
    Exchange exchange = fetch(arena, LINES, "1\n2\n3\n4\n5\n6\n7",
                              (ClientSettings){.sample_streams_for = HOUR, .timeout = HOUR});
    assert_true(exchange.response && exchange.response->is_sample);
    assert_string_is(exchange.response->body, "1\n2\n3\n4\n5\n");
}

TEST(a_slow_answer_is_sampled_when_its_time_is_over) {
    static const char *const rows[][3] = {
        {EVENTS, "data: 1\n\ndata: {\"cu", "data: 1\n\n"},
        {EVENTS, "", ""},
        {CHUNKS, "3\r\n[1,\r\n", "[1,"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Exchange exchange = fetch(arena, rows[i][0], rows[i][1],
                                  (ClientSettings){.sample_streams_for = 20 * MILLISECOND});
        assert_true(exchange.response && exchange.response->is_sample);
        assert_string_is(exchange.response->body, rows[i][2]);
    }
}

TEST(any_other_answer_that_stalls_is_a_timeout) {
    static const char *const rows[][2] = {
        {CHUNKS, ""},
        {"200 OK\r\nContent-Length: 9", "[1,"},
        {"500 Oops\r\nTransfer-Encoding: chunked", "1\r\nx\r\n"},
    };
    ClientSettings settings = {.sample_streams_for = MILLISECOND, .timeout = 300 * MILLISECOND};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_int_equal(fetch(arena, rows[i][0], rows[i][1], settings).failure, WIRE_TIMEOUT);
    settings.sample_streams_for = 0;
    assert_int_equal(fetch(arena, EVENTS, "data: 1\n\n", settings).failure, WIRE_TIMEOUT);
}

RUN_TESTS(CASE(a_few_events_end_the_wait), CASE(a_slow_answer_is_sampled_when_its_time_is_over),
          CASE(any_other_answer_that_stalls_is_a_timeout))
