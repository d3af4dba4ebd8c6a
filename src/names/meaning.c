#include "names/meaning.h"

#include "names/lexicon.h"
#include "names/words.h"

bool words_mean_id(const char *words) {
    return words_use(words_last(words), ID_WORDS);
}

bool words_mean_key(const char *words) {
    return words_use(words_last(words), KEY_WORDS " " UNIQUE_WORDS);
}

bool words_mean_person(const char *words) {
    return words_use(words_last(words), PERSON_WORDS);
}

bool words_mean_state(const char *words) {
    return words_use(words_last(words), STATE_WORDS);
}

bool words_mean_widening(const char *words) {
    return words_use(words, WIDENING_WORDS);
}

bool words_mean_moving(const char *words) {
    return words_use(words, MOVING_WORDS);
}

bool words_mean_command(const char *words) {
    return words_use(words, COMMAND_WORDS) || words_say(words, COMMAND_PHRASES);
}

bool words_mean_barrier(const char *words) {
    return words_use(words, BARRIER_WORDS);
}

bool words_mean_access(const char *words) {
    return words_mean_login(words) || words_use(words, ACCESS_WORDS);
}

bool words_mean_login(const char *words) {
    return words_use(words, LOGIN_WORDS) || words_say(words, LOGIN_PHRASES);
}

bool words_mean_signup(const char *words) {
    return words_use(words, SIGNUP_WORDS) || words_contain(words, "sign up");
}
