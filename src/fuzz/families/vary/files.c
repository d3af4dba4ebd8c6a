/* The names and the contents worth trying for an uploaded file. */
#include "fuzz/families/vary/variator.h"

enum { STEM_DIGITS = 8, LONG_NAME = 300 };

static String extension_of(Arena *arena, const Carrier *carrier) {
    String own = value_as_string(carrier->sent);
    return carrier->file ? string_format(arena, ".%s", carrier->file->extension)
                         : string_slice(own, string_find_last_byte(own, '.'), NOT_FOUND);
}

/* A server may store a file under its name, so all but the empty one hold a word that no older file
 * has, and none climbs out of its folder. */
void offer_file_names(Variator *variator) {
    static const struct {
        const char *name;
        CaseRank rank;
        const char *before, *after;
        bool has_extension;
    } rows[] = {
        {"non-ascii", RANK_FIRST, "請求é-", "", true},
        {"quotes", RANK_FIRST, "a\"b'c; d\\", "", true},
        {"no-extension", RANK_SECOND, "", "", false},
        {"path", RANK_SECOND, "aat-folder/", "", true},
        {"punctuation", RANK_SECOND, "50% #1 ?&+", "", true},
        {"windows-path", RANK_THIRD, "C:\\aat\\", "", true},
        {"other-extension", RANK_THIRD, "", ".aat", false},
        {"invalid-utf8", RANK_THIRD, "\xFF\xC3-", "", true},
    };
    Arena *arena = variator->arena;
    Random random = random_derive(variator->survey->basis->seed, variator->site->name, 0);
    String stem =
        string_concat(arena, STRING("aat"), random_text(arena, &random, "0123456789", STEM_DIGITS));
    String extension = extension_of(arena, variator->site->carrier);
    if (!variator->site->is_sent)
        offer_string(variator, "present", VARIATION_ODD, RANK_FIRST,
                     string_concat(arena, stem, extension));
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        offer_string(
            variator, rows[i].name, VARIATION_ODD, rows[i].rank,
            string_concat(arena,
                          string_format(arena, "%s%s%s", rows[i].before, stem.bytes, rows[i].after),
                          rows[i].has_extension ? extension : STRING("")));
    /* Past the 255 bytes of most file systems. */
    String padded = string_concat(arena, stem, string_repeat(arena, STRING("a"), LONG_NAME));
    offer_string(variator, "long", VARIATION_ODD, RANK_FIRST,
                 string_concat(arena, padded, extension));
    offer_string(variator, "empty", VARIATION_ODD, RANK_SECOND, STRING(""));
}

/* Odd text would only meet one check of the type again and again. */
void offer_file_contents(Variator *variator) {
    String own = variator->site->base->text;
    offer_string(variator, "empty", VARIATION_ODD, RANK_FIRST, STRING(""));
    offer_string(variator, "cut-short", VARIATION_ODD, RANK_FIRST,
                 string_slice(own, 0, own.length / 2));
    offer_string(variator, "not-its-type", VARIATION_ODD, RANK_FIRST,
                 STRING("no file of that type"));
    offer_string(variator, "not-text", VARIATION_ODD, RANK_SECOND, STRING("\xFF\xFE\0aat\x80"));
}
