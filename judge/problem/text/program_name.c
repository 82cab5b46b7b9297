#include "problem/text/scripts.h"

static bool is_helper(const struct case_plan *plan, const struct shelf *shelf, const char *name) {
    for (size_t i = 0; i < plan->part_count; i++)
        if (plan->parts[i].channel == CHANNEL_GIVEN_FILE && equal(plan->parts[i].name, name))
            return true;
    AUTO_FREE char *path = path_join(shelf->root, name);
    return test_file_starts_with(path, "#!");
}

// What a case calls that no file of its own explains. A name with an ending, such as ./in.txt,
// counts only if there is no other.
static void list_programs(const struct case_plan *plan, const struct shelf *shelf,
                          const struct strings *called, struct strings *names) {
    for (int with_endings = 0; with_endings <= 1 && !names->count; with_endings++)
        for (char **name = called->items; name && name < called->items + called->count; name++)
            if ((with_endings || !strchr(*name, '.')) && !strings_contain(names, *name) &&
                !is_helper(plan, shelf, *name))
                strings_add(names, *name);
}

// A script may also build and call a tool, so the program is what every case calls.
static void list_guesses(const struct problem *problem, const struct shelf *shelf,
                         const struct mentions mentions[], struct strings *all,
                         struct strings *common) {
    AUTO_FREE bool *calls_any = xcalloc(problem->case_count, sizeof *calls_any);
    for (size_t i = 0; i < problem->case_count; i++) {
        AUTO_STRINGS struct strings names = {0};
        list_programs(&problem->cases[i], shelf, &mentions[i].called, &names);
        calls_any[i] = names.count;
        for (size_t j = 0; j < names.count; j++)
            if (!strings_contain(all, names.items[j]))
                strings_add(all, names.items[j]);
    }
    for (size_t j = 0; j < all->count; j++) {
        bool is_common = true;
        for (size_t i = 0; is_common && i < problem->case_count; i++)
            is_common = !calls_any[i] || strings_contain(&mentions[i].called, all->items[j]);
        if (is_common)
            strings_add(common, all->items[j]);
    }
}

bool name_program(struct problem *problem, const struct shelf *shelf,
                  const struct mentions mentions[], struct error *error) {
    struct build_recipe *build = &problem->build;
    for (size_t i = 0; build->program_name && i < problem->case_count; i++)
        if (strings_contain(&mentions[i].called, build->program_name))
            return true;
    AUTO_STRINGS struct strings all = {0}, common = {0};
    list_guesses(problem, shelf, mentions, &all, &common);
    const struct strings *guesses = common.count ? &common : &all;
    // Scripts that spell no ./NAME may still start it, as "$PWD/NAME".
    if (build->program_name)
        return !guesses->count || fail(error, ERROR_INPUT,
                                       "the .run files call ./%s, and the program is named %s; "
                                       "change \"program\" in " PROBLEM_FILE,
                                       guesses->items[0], build->program_name);
    if (guesses->count > 1)
        return fail(error, ERROR_INPUT,
                    "the .run files call both ./%s and ./%s, and a problem has one program; name "
                    "it as \"program\" in " PROBLEM_FILE ", or make two problems",
                    guesses->items[0], guesses->items[1]);
    if (!guesses->count)
        return fail(error, ERROR_INPUT,
                    "no .run file starts the program; call it as ./NAME, or name it as "
                    "\"program\" in " PROBLEM_FILE);
    build->program_name = xstrdup(guesses->items[0]);
    return true;
}
