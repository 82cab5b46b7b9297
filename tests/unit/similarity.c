// Properties of the search for similar programs.
#include "grading/similarity/similarity.h"
#include "check.h"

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
    REQUIRE(candidates_find(programs.items, programs.count, 50, limit, &found) ==
            MIN(count, limit));
    for (size_t i = 0; i < MIN(count, limit); i++)
        REQUIRE(likeness_compare(&all[i], &found[i]) == 0);
    return true;
}

int main(void) {
    static const struct property properties[] = {
        {"sim_c gets plain ASCII with the same lines", sim_gets_plain_ascii_with_the_same_lines,
         4000},
        {"the index finds the best of all pairs", the_index_finds_the_best_of_all_pairs, 60},
    };
    return check_all(properties, COUNT(properties));
}
