/* Sends the variations of a call, and follows the leads that they give. */
#include "infer/reach/complaint.h"
#include "infer/reach/locate.h"
#include "infer/reach/mentions.h"
#include "infer/reach/search.h"
#include "ledger/resources.h"

/* A refusal that moves on when it is heeded earns more tries, since each names only one fault. */
enum { LEAD_LIMIT = 32, TRIES_EARNED = 3, CREDIT = 45 };

bool search_is_over(const Search *search) {
    const Explorer *explorer = search->drafter->explorer;
    bool is_turn_over = explorer->turn_ends > 0 && clock_monotonic() >= explorer->turn_ends;
    return search->discovery->reached || search->tries_left == 0 ||
           explorer->discoveries[search->drafter->operation->index].skipped ||
           (search->discovery->call && (explorer->refusals_left == 0 || is_turn_over)) ||
           explorer_must_stop(explorer);
}

/* No change to the request would help. */
static bool is_final(const Answer *answer) {
    static const int statuses[] = {0, 429, 501};
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        if (answer->status == statuses[i])
            return true;
    /* A 405 that gives a reason is about this one resource. */
    if (answer->status == 405 &&
        (!*answer->complaint ||
         string_contains_fold(string_of(answer->complaint), STRING("method"))))
        return true;
    /* "Not a member of team aatx1" is about that team, whatever its status. */
    bool is_about_value =
        answer->status == 401 &&
        value_shows_mark(&(Value){.kind = VALUE_STRING, .text = string_of(answer->complaint)},
                         &answer->marks, 0);
    return answer->status / 100 == 3 || answer->is_unimplemented ||
           (answer->door == DOOR_LOGIN && !is_about_value);
}

/* Of two refusals, the better one to report and to fuzz is past the lookup, or has more to say. */
static bool goes_further(const Search *search, const Call *call, const Answer *answer) {
    const Discovery *best = search->discovery;
    if (is_final(answer) ||
        (answer->status == 404 && !(search->is_heeding && best->answer.status != 404)))
        return false;
    return best->answer.status == 404 || best->answer.setup_failed ||
           (answer->status < 500 && best->answer.status < 500 &&
            call->fills.count > best->call->fills.count &&
            !text_equal(answer->gist, best->answer.gist));
}

static bool is_detour(const Search *search, const Call *call, const Answer *answer) {
    if (search->lead.is_detour)
        return true;
    const Fill *made_up = search->lead.call && !answer->succeeded ? call_made_up_key(call) : NULL;
    if (made_up && call_fill(search->lead.call, made_up->field)->source)
        return true;
    if (search->is_heeding || !search->lead.call || answer->succeeded)
        return false;
    Mentions mentions = mentions_in(search->arena, call, answer);
    return mentions.count > 0 && call_sends(call, mentions.items[0].field) &&
           !call_sends(search->lead.call, mentions.items[0].field);
}

/* Whether the refusal is about a field that was added for no more than a stray word. */
static bool blames_guess(const Search *search, const Call *call, const Answer *answer) {
    Mentions mentions = mentions_in(search->arena, call, answer);
    const RequestField *blamed = mentions.count > 0 ? mentions.items[0].field : NULL;
    if (!blamed || !call_sends(call, blamed) || call_sends(search->lead.call, blamed))
        return false;
    mentions = mentions_in(search->arena, search->lead.call, &search->lead.answer);
    LIST_EACH (const Mention, mention, &mentions)
        for (const RequestField *field = blamed; field; field = field->parent)
            if (mention->field == field && mention->score >= MENTION_LIKELY)
                return false;
    return true;
}

static bool requires_fresh_value(const Call *call) {
    LIST_EACH (const Fill, fill, &call->fills)
        if (fill_is_random(fill) && fill->field->required)
            return true;
    return false;
}

/* A create is of little use if it works only once, as one does whose key is a constant or is left
 * to the server. Then the search goes on with the clash, and has the call to fall back on. */
static void check_second_time(Search *search, const Call *call, Answer *answer) {
    if (!answer->succeeded || !call->operation->surely_creates || !call->operation->has_items ||
        requires_fresh_value(call))
        return;
    Answer second = setups_send(search->drafter->explorer->setups, call);
    if (!refusal_is_clash(search->arena, &second))
        return;
    if (!search->works_once.call) {
        search->works_once = (Lead){.call = call, .answer = *answer};
        search->tries_left += TRIES_EARNED * TRIES_EARNED;
    }
    *answer = second;
}

/* A request that got no answer is too slow, or too hard on the server, to repeat often. */
static void charge_try(Search *search, const Answer *answer) {
    search->discovery->tries++;
    if (answer->status != 0 || answer->setup_failed) {
        search->tries_left--;
    } else if (answer->is_late) {
        search->tries_left = 0;
        search->discovery->blocks = true;
    } else {
        search->tries_left /= 8;
    }
}

static size_t count_lines(const char *text) {
    size_t count = 1;
    for (; (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

/* A refusal can be new in its wording, or have more to say, while the fault in hand is still there.
 */
static bool still_complains(const Search *search, const Answer *answer) {
    const Lead *lead = &search->lead;
    if (!search->is_heeding || count_lines(answer->complaint) < count_lines(lead->answer.complaint))
        return false;
    Mentions mentions = mentions_in(search->arena, lead->call, &lead->answer);
    size_t exact = 0, remaining = 0;
    LIST_EACH (const Mention, mention, &mentions) {
        exact += mention->score >= MENTION_EXACT;
        remaining += mention->score >= MENTION_EXACT &&
                     string_contains(string_of(answer->complaint), mention->line);
    }
    return exact > 0 && remaining == exact;
}

/* "Sizes are required" is news once more when they have been sent. */
static const char *news_in(Arena *arena, const Call *call, const Answer *answer) {
    Mentions mentions = mentions_in(arena, call, answer);
    bool is_sent = mentions.count > 0 && mentions.items[0].score >= MENTION_EXACT &&
                   call_sends(call, mentions.items[0].field);
    return text_format(arena, "%d %s", is_sent, answer->gist ? answer->gist : "");
}

bool search_try(Search *search, const Call *call) {
    Arena *arena = search->arena;
    Explorer *explorer = search->drafter->explorer;
    if (search_is_over(search))
        return false;
    if (explorer->options.given.count > 0) {
        Call *bound = call_derive(arena, call);
        draft_add_given(search->drafter, bound);
        call = bound;
    }
    size_t known = explorer->answers.count;
    Answer *answer = explorer_answer(explorer, call);
    if (explorer->answers.count > known) {
        charge_try(search, answer);
        check_second_time(search, call, answer);
    }
    Discovery *best = search->discovery;
    Lead lead = {.call = call, .answer = *answer, .is_detour = is_detour(search, call, answer)};
    if (!best->call || answer->succeeded ||
        (goes_further(search, call, answer) && !lead.is_detour)) {
        best->call = call;
        best->answer = *answer;
        best->reached = answer->succeeded;
    }

    if (answer->succeeded || is_final(answer) || search->leads.count >= LEAD_LIMIT ||
        !map_put_text(arena, &search->heard, news_in(arena, call, answer), call))
        return answer->succeeded;
    bool is_guess = search->leads.count > 0 && blames_guess(search, call, answer);
    lead.is_doubtful = is_guess || search->lead.is_doubtful;
    LIST_PUSH(arena, &search->leads, lead);
    return !is_guess && !still_complains(search, answer);
}

/* Some servers answer 403 so as not to tell what exists. */
const Fill *search_missing_key(const Search *search) {
    int status = search->lead.answer.status;
    return status == 404 || status == 403 ? call_made_up_key(search->lead.call) : NULL;
}

Call *search_vary(const Search *search) {
    return call_derive(search->arena, search->lead.call);
}

bool search_try_fill(Search *search, const Fill *fill) {
    Call *call = search_vary(search);
    if (!fill_is_safe(search->drafter->explorer, call, fill))
        return false;
    call_set(search->arena, call, *fill);
    /* The parts of a key such as {owner}/{repo} belong together. */
    LIST_EACH (Fill, part, &call->fills) {
        Fill other;
        if (!fill->source || !part->field->key || part->field == fill->field ||
            !text_equal(part->field->item, fill->field->item) ||
            (part->source && part->source->operation == fill->source->operation))
            continue;
        for (size_t i = 0; draft_choice(search->drafter, call, part->field, i, &other); i++) {
            if (other.source && other.source->operation == fill->source->operation) {
                *part = other;
                break;
            }
        }
    }
    draft_repeat_keys(search->drafter, call);
    return search_try(search, call);
}

bool search_try_choices(Search *search, const RequestField *field, size_t count,
                        bool only_supplied) {
    Fill fill;
    for (size_t i = 0; count > 0 && !search_is_over(search) &&
                       draft_choice(search->drafter, search->lead.call, field, i, &fill);
         i++) {
        if (only_supplied && !fill.source)
            continue;
        if (search_try_fill(search, &fill))
            return true;
        count--;
    }
    return false;
}

bool search_try_echo(Search *search, const RequestField *field) {
    const Discovery *discoveries = search->drafter->explorer->discoveries;
    Chain chain = chain_of(search->arena, search->lead.call);
    Fill fill;
    for (size_t i = chain.count - 1; i-- > 0 && !field->is_id && !field->key;) {
        const Discovery *found = &discoveries[chain.items[i]->operation->index];
        if (locate_echo(search->arena, field, found->call, &found->answer,
                        search->lead.answer.complaint, &fill))
            return search_try_fill(search, &fill);
    }
    return false;
}

static void earn_tries(Search *search) {
    if (search->credit < TRIES_EARNED)
        return;
    search->credit -= TRIES_EARNED;
    search->tries_left += TRIES_EARNED;
    search->drafter->explorer->refusals_left += TRIES_EARNED;
}

static size_t lead_of_best(const Search *search) {
    size_t at = search->leads.count - 1;
    while (at > 0 && search->leads.items[at].call != search->discovery->call)
        at--;
    return at;
}

/* Whatever gets further is followed at once. The lead that is left for it has another turn later,
 * and that costs only the calls that are new. */
static void follow_lead(Search *search, size_t at) {
    for (size_t turns = 0; turns < LEAD_LIMIT && !search_is_over(search); turns++) {
        search->lead = search->leads.items[at];
        if (search_heed_complaint(search))
            at = search->leads.count - 1;
        else if (!search->lead.is_detour && search_try_remedies(search))
            at = lead_of_best(search);
        else
            return;
        earn_tries(search);
    }
}

/* The user is to hear what stands in the way, not what the server thought of a guess. */
static void step_back_from_guesses(Search *search) {
    size_t at = lead_of_best(search);
    while (at > 0 && (search->leads.items[at].is_doubtful || search->leads.items[at].is_detour))
        at--;
    if (at == lead_of_best(search))
        return;
    search->discovery->call = search->leads.items[at].call;
    search->discovery->answer = search->leads.items[at].answer;
}

void repair_search(Drafter *drafter, const Call *first, size_t tries, Discovery *discovery) {
    Search search = {.arena = drafter->explorer->arena,
                     .drafter = drafter,
                     .discovery = discovery,
                     .first = first,
                     .tries_left = tries,
                     .credit = call_made_up_key(first) ? 0 : CREDIT,
                     .lead = {.call = first, .answer.complaint = ""}};
    search_try_precedents(&search, true);
    search_try(&search, first);
    if (discovery->answer.setup_failed && first->after.count > 0) {
        Call *alone = call_derive(search.arena, first);
        alone->after.count = 0;
        search_try(&search, alone);
    }
    if (discovery->call && discovery->answer.is_late) {
        search.lead.call = discovery->call;
        search.tries_left += search.tries_left == 0;
        search_try_not_waiting(&search);
    }
    search.lead.call = first;
    search_try_precedents(&search, false);
    if (discovery->answer.status != 404)
        search_try_as_made(&search);
    if (search.leads.count > 0 && discovery->answer.status == 404) {
        search.lead = search.leads.items[0];
        search_try_proven_parents(&search);
    }
    if (search.leads.count > 0)
        follow_lead(&search, lead_of_best(&search));
    for (size_t next = 0; next < search.leads.count && !search_is_over(&search); next++)
        follow_lead(&search, next);
    if (!discovery->reached && search.works_once.call) {
        discovery->reached = true;
        discovery->call = search.works_once.call;
        discovery->answer = search.works_once.answer;
    }
    if (discovery->reached)
        pool_note_success(&drafter->explorer->pool, first, discovery->call);
    else if (search.leads.count > 0)
        step_back_from_guesses(&search);
}
