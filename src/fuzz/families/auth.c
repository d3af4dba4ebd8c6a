/* The auth family: the good request with no credential, a wrong one, or a second user's. */
#include "fuzz/families/family.h"

static bool works_on_own_resource(const Subject *subject) {
    const Topology *topology = subject->topology;
    LIST_EACH (const Link, link, &topology->vertices[subject->step].links) {
        const Vertex *maker = &topology->vertices[topology_maker(topology, link)];
        if (!maker->read_only && !layout_input_use(subject->layout, link->input).in_header)
            return true;
    }
    return false;
}

static void add_case(Yield *yield, const char *id, CaseAuth auth) {
    LIST_PUSH(yield->arena, &yield->cases,
              (Case){.id = id, .mode = MODE_EDGE, .auth = auth, .family = FAMILY_AUTH});
}

void family_auth(const Subject *subject, Yield *yield) {
    if (!subject->has_credential)
        return;
    add_case(yield, "auth.none", CASE_AUTH_NONE);
    add_case(yield, "auth.wrong", CASE_AUTH_WRONG);
    if (subject->has_other_user && works_on_own_resource(subject))
        add_case(yield, "auth.other-user", CASE_AUTH_OTHER);
}
