#include "grading/matching/matching.h"

#include "base/files.h"
#include "lang/make/make.h"

// Canvas numbers a file that comes again, or puts a long id in its name.
static char *name_for_make(const struct handin *handin, const char *name) {
    AUTO_FREE char *plain = name_without_counter(name);
    bool has_id = handin->has_counters && strlen(name) - strlen(plain) > 32;
    return name_as_source(has_id ? plain : name);
}

static bool read_handed(const struct selection *selection, struct handed *handed,
                        struct error *error) {
    const struct handin *handin = selection->handin;
    for (const struct submitted_file *file = handin->files;
         file < handin->files + handin->file_count; file++) {
        // A Makefile has no bytes if it was stored before its problem was built by make.
        bool is_lost = file->error_text || (!file->is_kept && is_makefile_name(file->name));
        if (!is_lost && (!file->is_kept || !make_may_need(file->name)))
            continue;
        struct handed_file *copy = PUSH(handed->files, handed->count);
        *copy = (struct handed_file){.name = name_for_make(handin, file->name)};
        if (is_lost)
            copy->why_lost = xstrdup(file->error_text ? file->error_text : "was not stored");
        else if (!store_read(file->bytes, &copy->bytes, error))
            return false;
        if (selection->is_picked && file == selection->files[0])
            handed->picked = copy->name;
    }
    return true;
}

bool made_load(const struct selection *selection, const struct build_recipe *recipe,
               struct source *source, struct error *error) {
    AUTO_HANDED struct handed handed = {0};
    if (!read_handed(selection, &handed, error))
        return false;
    if (handed_to_source(&handed, recipe, source)) {
        bool has_makefile = recipe_provides_makefile(recipe);
        for (size_t i = 0; i < handed.count; i++)
            has_makefile |= is_makefile_name(handed.files[i].name);
        if (selection->handin->is_loose && !has_makefile && !source->made_from->lost)
            source->made_from->lost = xstrdup(
                "the Makefile may be among the loose files; put each student's in a folder");
        return true;
    }
    source_free(source);
    return submission_load_file(selection->files[0], source, error);
}

// Among several problems, something must say that the student has worked on this one.
static bool is_attempted(const struct inventory *inventory, const struct selection *selection) {
    const struct assignment *assignment = inventory->class->assignment;
    bool is_claimed = assignment->count == 1;
    for (size_t i = 0; i < inventory->count; i++)
        is_claimed |= (inventory->items[i].claims & PROBLEM_BIT(selection->problem)) != 0;
    AUTO_HANDED struct handed handed = {0};
    struct error unused; // It comes again when the files are judged.
    return is_claimed || !read_handed(selection, &handed, &unused) ||
           handed_names_program(&handed, &assignment->parts[selection->problem].problem.build);
}

struct selection made_select(struct inventory *inventory, size_t problem) {
    problem_set bit = PROBLEM_BIT(problem);
    struct selection selection = {.handin = inventory->handin, .problem = problem};
    for (size_t i = 0; i < inventory->count; i++) {
        const struct candidate *candidate = &inventory->items[i];
        if (!(candidate->taken_by & bit))
            continue;
        *PUSH(selection.files, selection.count) = candidate->file;
        if (candidate->picked_for & bit) {
            selection.files[selection.count - 1] = selection.files[0];
            selection.files[0] = candidate->file;
            selection.is_picked = true;
        }
    }
    if (!selection.count || !(selection.is_picked || is_attempted(inventory, &selection))) {
        selection_free(&selection);
        return selection;
    }
    const struct build_recipe *recipe = &inventory->class->assignment->parts[problem].problem.build;
    for (struct candidate *item = inventory->items; item < inventory->items + inventory->count;
         item++)
        item->is_used |= (item->claims & bit) || path_names_program(item->file->name, recipe);
    return selection;
}
