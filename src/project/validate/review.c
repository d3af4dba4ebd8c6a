#include "project/validate/review.h"

#include "base/utf8.h"

/* Past this many, a section's problems take one line each. */
#define PROBLEMS_WITH_EXCERPT 20

typedef enum { STANDING_OK, STANDING_WARN, STANDING_FAILED } SectionState;

ReviewSection *review_open(Review *review, const char *title) {
    ReviewSection *section = ARENA_NEW(review->arena, ReviewSection);
    section->title = title;
    section->problems.arena = review->arena;
    LIST_PUSH(review->arena, &review->sections, section);
    return section;
}

void review_count(ReviewSection *section, size_t count, const char *noun) {
    if (count == 0)
        return;
    section->detail =
        text_format(section->problems.arena, "%s%s%zu %s%s", section->detail ? section->detail : "",
                    section->detail ? ", " : "", count, noun, text_plural(count));
}

bool review_merge(ReviewSection *section, const Error *problems, const char *origin) {
    Error *kept = &section->problems;
    size_t count_before = kept->problems.count;
    LIST_EACH (Problem, problem, &problems->problems) {
        const Source *source = problem->location.source;
        if (!map_put_text(kept->arena, &section->merged, problem_message(kept->arena, problem),
                          section))
            continue;
        error_append(kept, &(Error){.problems = {problem, 1}});
        if (!source || !text_equal(source->name, origin))
            error_wrap(kept, kept->problems.count - 1, NO_LOCATION, "in %s", origin);
    }
    return kept->problems.count > count_before;
}

static SectionState standing_of(const Review *review, const ReviewSection *section) {
    if (error_failed(&section->problems))
        return STANDING_FAILED;
    LIST_EACH (const Problem, problem, &section->problems.problems)
        if (problem->severity == SEVERITY_WARNING)
            return review->strict ? STANDING_FAILED : STANDING_WARN;
    return STANDING_OK;
}

static size_t count_sections(const Review *review, SectionState standing) {
    size_t count = 0;
    LIST_EACH (ReviewSection *const, section, &review->sections)
        count += standing_of(review, *section) == standing;
    return count;
}

bool review_passed(const Review *review) {
    return count_sections(review, STANDING_FAILED) == 0;
}

static bool is_shown(const ReviewSection *section) {
    return section->detail || section->problems.problems.count || section->notes.count;
}

static void add_problem(Buffer *out, const Problem *problem, bool has_excerpt) {
    Arena *scratch = arena_create();
    Problem shown = *problem;
    Source name_only = {.text = STRING("")};
    if (shown.location.source && !has_excerpt) {
        name_only.name = shown.location.source->name;
        shown.location.source = &name_only;
    }
    Buffer lines = {.arena = scratch};
    problem_render(&lines, &shown, problem->severity == SEVERITY_ERROR ? "error: " : "");
    for (String rest = buffer_string(&lines), line;
         rest.length > 0 && string_next_piece(&rest, '\n', &line);) {
        buffer_add_text(out, "  ");
        buffer_add(out, line);
        buffer_add_byte(out, '\n');
    }
    arena_destroy(scratch);
}

static void add_section(Buffer *out, const Review *review, const ReviewSection *section,
                        size_t title_width) {
    static const char *const words[] = {"OK", "WARN", "FAILED"};
    SectionState standing = standing_of(review, section);
    buffer_format(out, "%s: ", section->title);
    buffer_add_repeated(out, ' ', title_width - utf8_length(string_of(section->title)));
    buffer_add_text(out, words[standing]);
    if (section->detail)
        buffer_format(out, " (%s)", text_printable(review->arena, section->detail));
    buffer_add_byte(out, '\n');
    for (size_t i = 0; i < section->problems.problems.count; i++)
        add_problem(out, &section->problems.problems.items[i], i < PROBLEMS_WITH_EXCERPT);
    LIST_EACH (const char *const, note, &section->notes)
        buffer_format(out, "  note: %s\n", text_printable(review->arena, *note));
}

static void add_conclusion(Buffer *out, const Review *review) {
    size_t failed = count_sections(review, STANDING_FAILED);
    size_t warned = count_sections(review, STANDING_WARN);
    buffer_format(out, "\n%s validation: ", review->subject);
    if (failed)
        buffer_format(out, "FAILED (%zu section(s) with errors)\n", failed);
    else if (warned)
        buffer_format(out, "PASSED with warnings in %zu section%s (--strict fails on them)\n",
                      warned, text_plural(warned));
    else
        buffer_add_text(out, "PASSED\n");
}

void review_render(Buffer *out, const Review *review) {
    size_t title_width = 0;
    LIST_EACH (ReviewSection *const, section, &review->sections) {
        size_t width = utf8_length(string_of((*section)->title));
        if (is_shown(*section) && width > title_width)
            title_width = width;
    }
    LIST_EACH (ReviewSection *const, section, &review->sections)
        if (is_shown(*section))
            add_section(out, review, *section, title_width);
    if (review->subject)
        add_conclusion(out, review);
}
