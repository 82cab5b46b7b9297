// Properties of the search for similar programs.
#include "grading/similarity/similarity.h"
#include "check.h"
#include "report/clusters.h"

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

static bool sim_gets_plain_ascii_with_the_same_lines(struct random *random) {
    static const char *const pieces[] = {"int x", "\n", "\"", "\"\"\"", "/*",       "*/",  "//",
                                         "\\",    "'",  "é",  "#",      "#include", "def "};
    AUTO_BUFFER struct buffer text = jumble(random, pieces, COUNT(pieces)), tokens = {0};
    tokens_add(&tokens, text.data, &languages[random_below(random, LANGUAGE_COUNT)], SIZE_MAX);
    AUTO_FREE char *spelt = tokens_spelt(&tokens);
    REQUIRE(count_lines(spelt) == count_lines(text.data) + 1);
    for (const char *at = spelt; *at; at++)
        REQUIRE(*at == '\n' || (*at >= ' ' && *at <= '~' && !strchr("\\#'", *at)));
    REQUIRE(!strstr(spelt, "/*") && !strstr(spelt, "//"));
    return true;
}

// The share of `a` that lies in a window which `b` has too, rounded up.
static int covered_percent(const char *a, const char *b) {
    size_t size = strlen(a), covered = 0;
    for (size_t at = 0, end = 0; at < size; at++) {
        if (at + SIM_RUN_TOKENS <= size && memmem(b, strlen(b), a + at, SIM_RUN_TOKENS))
            end = at + SIM_RUN_TOKENS;
        covered += at < end;
    }
    return size ? (int)((100 * covered + size - 1) / size) : 0;
}

static char *make_program(struct random *random) {
    static const char *const statements[] = {"x=x+x*(x-x)", "x[x]=x<x?x:x", "x(\",&x,&x,&x)"};
    struct buffer program = {0};
    for (int64_t left = random_below(random, 12); left; left--)
        buffer_add(&program, statements[random_below(random, COUNT(statements))]);
    return buffer_take(&program);
}

static bool the_index_finds_the_best_of_all_pairs(struct random *random) {
    AUTO_STRINGS struct strings programs = {0};
    for (int64_t left = random_below(random, 30); left; left--)
        strings_take(&programs, make_program(random));
    // Now and then, one program is so long that the index is made in two parts.
    if (programs.count && random_below(random, 20) == 0) {
        char **long_one = &programs.items[programs.count / 2];
        *long_one = xrealloc(*long_one, 1100001);
        memset(*long_one, '-', 1100000);
        (*long_one)[1100000] = '\0';
    }
    size_t limit = 1 + (size_t)random_below(random, 60), count = 0;
    AUTO_FREE struct likeness *all = xcalloc(programs.count * programs.count + 1, sizeof *all);
    for (size_t a = 0; a < programs.count; a++)
        for (size_t b = a + 1; b < programs.count; b++) {
            if (*programs.items[a] == '-' || *programs.items[b] == '-')
                continue;
            all[count] = (struct likeness){
                .a = a, .b = b, .percent = covered_percent(programs.items[a], programs.items[b])};
            count += all[count].percent >= 50;
        }
    qsort(all, count, sizeof *all, likeness_compare);
    AUTO_FREE struct likeness *found = NULL;
    REQUIRE(candidates_find(programs.items, NULL, programs.count, 50, limit, &found) ==
            MIN(count, limit));
    for (size_t i = 0; i < MIN(count, limit); i++)
        REQUIRE(likeness_compare(&all[i], &found[i]) == 0);
    return true;
}

static bool has_member(const json_t *cluster, const char *id) {
    const json_t *members = json_object_get(cluster, "members");
    for (size_t i = 0; i < json_array_size(members); i++)
        if (equal(json_string_value(json_array_get(members, i)), id))
            return true;
    return false;
}

static bool clusters_lose_nobody_and_bury_no_copy(struct random *random) {
    json_auto_t *pairs = json_array();
    for (int percent = 100; percent >= 50; percent -= (int)random_below(random, 6)) {
        int a = (int)random_below(random, 20), b = a + 1 + (int)random_below(random, 5);
        json_array_append_new(pairs, json_pack("{so so si}", "a", json_sprintf("%d", a), "b",
                                               json_sprintf("%d", b), "percent", percent));
    }
    json_auto_t *clusters = clusters_of_pairs(pairs), *seen = json_object();
    double last = -1;
    const json_t *item;
    size_t i;
    json_array_foreach(clusters, i, item) {
        REQUIRE(member_number(item, "pair") > last);
        last = member_number(item, "pair");
        const json_t *best = json_array_get(pairs, (size_t)last);
        REQUIRE(has_member(item, member_string(best, "a")) &&
                has_member(item, member_string(best, "b")));
        REQUIRE(member_number(best, "percent") - member_number(item, "least") <= 20);
        const json_t *members = json_object_get(item, "members");
        for (size_t j = 0; j < json_array_size(members); j++)
            put(seen, json_string_value(json_array_get(members, j)), json_true());
    }
    json_array_foreach(pairs, i, item) {
        REQUIRE(json_object_get(seen, member_string(item, "a")) &&
                json_object_get(seen, member_string(item, "b")));
    }
    return true;
}

int main(void) {
    static const struct property properties[] = {
        {"sim_c gets plain ASCII with the same lines", sim_gets_plain_ascii_with_the_same_lines,
         4000},
        {"the index finds the best of all pairs", the_index_finds_the_best_of_all_pairs, 60},
        {"clusters lose nobody and bury no copy", clusters_lose_nobody_and_bury_no_copy, 2000},
    };
    return check_all(properties, COUNT(properties));
}
