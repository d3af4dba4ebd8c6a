/* The floor for CPU per request: one POST, sent again and again over one connection.
 * Usage: bare_loop URL BODY HEADER COUNT */
#include <curl/curl.h>
#include <stdlib.h>

static size_t discard(char *bytes, size_t size, size_t count, void *state) {
    (void)bytes;
    (void)state;
    return size * count;
}

int main(int argc, char **argv) {
    CURL *curl = argc == 5 ? curl_easy_init() : NULL;
    if (!curl)
        return 2;
    struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
    headers = curl_slist_append(headers, argv[3]);
    curl_easy_setopt(curl, CURLOPT_URL, argv[1]);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, argv[2]);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, discard);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    CURLcode result = CURLE_OK;
    for (long left = strtol(argv[4], NULL, 10); left > 0 && result == CURLE_OK; left--)
        result = curl_easy_perform(curl);
    curl_slist_free_all(headers);
    curl_easy_cleanup(curl);
    return result != CURLE_OK;
}
