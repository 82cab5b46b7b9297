#include "grading/matching/matching.h"

#include "base/files.h"
#include "lang/file_names.h"

// Whether `a` defines most of the functions that `b` does. Any two files may each have a min().
static bool define_the_same(const struct candidate *a, const struct candidate *b) {
    size_t shared = 0;
    for (size_t i = 0; i < b->links.functions.count; i++)
        shared += strings_contain(&a->links.functions, b->links.functions.items[i]);
    return 2 * shared > b->links.functions.count;
}

bool are_alternatives(const struct inventory *inventory, const struct candidate *a,
                      const struct candidate *b, size_t problem) {
    const struct part *part = &inventory->class->assignment->parts[problem];
    problem_set bit = PROBLEM_BIT(problem);
    if ((a->defines & b->defines & bit) || (a->has_main && b->has_main))
        return true;
    if (a->listed_for & b->listed_for & bit)
        return define_the_same(a, b) && listed_place(a->file->name, &part->files) ==
                                            listed_place(b->file->name, &part->files);
    // Elsewhere the build tells an old copy from a helper, by the symbols that the program needs.
    bool is_named = (a->picked_for | a->listed_for) & bit;
    return (is_named || part->has_driver) && define_the_same(a, b);
}

static bool goes_with(const struct inventory *inventory, const struct candidate *principal,
                      const struct candidate *other, size_t problem) {
    problem_set bit = PROBLEM_BIT(problem);
    if (other == principal || !(other->taken_by & bit))
        return false;
    bool is_used = candidate_uses(principal, other);
    // A backup of this name would hide Python's own module, which its library imports too.
    if (equal(path_name(other->source.name), "copy.py") && !is_used && !other->is_helper)
        return (other->listed_for | other->picked_for) & bit;
    // Any other script that is not imported does no harm, and a helper's own main is ignored.
    if (!principal->source.language->starts_at_main && !other->source.language->starts_at_main)
        return is_used || other->is_helper || !other->claims || (other->claims & bit);
    if (is_used && principal->has_main && other->has_main)
        return true;
    if (are_alternatives(inventory, principal, other, problem))
        return false;
    if ((other->listed_for | other->picked_for) & bit)
        return true;
    if (other->has_main || (other->defines & bit))
        return false;
    return other->is_helper || !other->claims || (other->claims & bit);
}

// A source that the teacher's replaces goes along, so that the build can say so.
static bool goes_with_any(const struct assignment *assignment, const struct part *part,
                          const struct submitted_file *file) {
    AUTO_FREE char *name = name_as_source(file->name);
    const struct language *language = language_of(name);
    if (!file->is_kept || !language)
        return file->is_kept && (is_header_name(name) || file->is_operand);
    return problem_takes(&part->problem, language) && !problems_taking(assignment, name);
}

struct selection selection_around(const struct inventory *inventory,
                                  const struct candidate *principal, size_t problem) {
    const struct handin *handin = inventory->handin;
    struct selection selection = {.handin = handin, .problem = problem};
    *PUSH(selection.files, selection.count) = principal->file;
    for (size_t i = 0; i < inventory->count; i++)
        if (goes_with(inventory, principal, &inventory->items[i], problem))
            *PUSH(selection.files, selection.count) = inventory->items[i].file;
    const struct assignment *assignment = inventory->class->assignment;
    const struct part *part = &assignment->parts[problem];
    selection.is_open = assignment->count == 1 && selection.count > 1 && !principal->picked_for &&
                        part->files.count == part->problem.build.required.count;
    for (size_t i = 0; i < handin->file_count; i++)
        if (goes_with_any(assignment, part, &handin->files[i]))
            *PUSH(selection.files, selection.count) = &handin->files[i];
    return selection;
}

void selection_free(struct selection *selection) {
    free(selection->files);
    *selection = (struct selection){0};
}

static bool add_file(const struct submitted_file *file, bool keeps_folders, struct source *source,
                     struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    if (!store_read(file->bytes, &bytes, error))
        return false;
    AUTO_FREE char *name = name_as_source(keeps_folders ? file->name : path_name(file->name));
    if (source->name)
        source_add_file(source, name, buffer_string(&bytes), bytes.length);
    else
        *source = source_from_bytes(name, buffer_string(&bytes), bytes.length);
    if (!ends_with(file->name, name))
        strings_take(&source->notes,
                     xformat("%s was judged as %s.", path_name(file->name), path_name(name)));
    return true;
}

bool submission_load_file(const struct submitted_file *file, struct source *source,
                          struct error *error) {
    return add_file(file, false, source, error);
}

bool submission_load(const struct selection *selection, const struct build_recipe *recipe,
                     struct source *source, struct error *error) {
    if (recipe_uses_make(recipe))
        return made_load(selection, recipe, source, error);
    for (size_t i = 0; i < selection->count; i++)
        if (!add_file(selection->files[i], selection->count > 1, source, error))
            return false;
    source->any_principal = selection->is_open;
    return true;
}

bool submission_prepare(const struct class *class, const struct selection *selection,
                        struct source *source, struct error *error) {
    const struct compile_options options = problem_compile_options(
        &class->assignment->parts[selection->problem].problem, class->assignment->judging.form);
    return submission_load(selection, options.recipe, source, error) &&
           source_settle_language(source, &options, error);
}

bool submission_sha256(const struct selection *selection, struct hash *sha256,
                       struct error *error) {
    AUTO_BUFFER struct buffer bytes = {0};
    if (!store_read(selection->files[0]->bytes, &bytes, error))
        return false;
    *sha256 = sha256_of(buffer_string(&bytes), bytes.length);
    return true;
}
