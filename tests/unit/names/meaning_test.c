#include "names/meaning.h"

#include "../unit.h"
#include "names/words.h"

TEST(each_judgement_takes_its_own_names_and_no_others) {
    static const struct {
        bool (*judge)(const char *);
        const char *yes, *no;
    } rows[] = {
        {words_mean_id, "id cartId order_uuid userIDs", "idea identity paid valid"},
        {words_mean_key, "name slug user_email countryCode", "nameSuffix description id"},
        {words_mean_person, "owner teamMember assignees", "ownership userAgent"},
        {words_mean_state, "status orderState", "statusText estate"},
        {words_mean_widening, "force overwrite_all isDefault purge", "enforced active allowed"},
        {words_mean_moving, "updatedAt totalCount etag", "title country"},
        {words_mean_command, "logOut sign-out shutdown flushCache", "checkout output sealant"},
        {words_mean_barrier, "rateLimit ipBans maintenanceWindow", "banner blockchain"},
        {words_mean_access, "/auth/tokens /sessions /leases", "/authors /releases"},
        {words_mean_login, "/users/sign_in /oauth/authorize", "/signals /logs"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        for (int expected = 0; expected < 2; expected++) {
            NameList names = names_split(arena, expected ? rows[i].yes : rows[i].no, ' ');
            LIST_EACH (const char *const, name, &names)
                if (rows[i].judge(words_of(arena, string_of(*name))) != expected)
                    fail_msg("row %zu: %s", i, *name);
        }
    }
}

RUN_TESTS(CASE(each_judgement_takes_its_own_names_and_no_others))
