#include "lang/native/toolchain.h"

#include <pthread.h>

#include "base/embed.h"
#include "base/files.h"
#include "base/json.h"
#include "base/version.h"
#include "lang/native/native.h"

EMBED(runtime_driver, "judge/runtime/driver.c");
EMBED(runtime_driver_header, "judge/runtime/driver.h");
EMBED(runtime_input, "judge/runtime/input.c");
EMBED(runtime_answer, "judge/runtime/answer.c");
EMBED(runtime_wire, "judge/runtime/wire.h");
EMBED(runtime_leniency, "judge/runtime/leniency.h");
EMBED(runtime_leaks, "judge/runtime/leaks.c");
EMBED(runtime_calls, "judge/runtime/calls.c");
EMBED(runtime_races, "judge/runtime/races.c");
EMBED(runtime_waits, "judge/runtime/waits.c");
EMBED(runtime_report, "judge/runtime/report.c");
EMBED(runtime_report_header, "judge/runtime/report.h");
EMBED(runtime_shared, "judge/runtime/shared.c");
EMBED(runtime_thread_start, "judge/runtime/thread_start.c");
EMBED(runtime_thread_start_header, "judge/runtime/thread_start.h");
EMBED(runtime_unset, "judge/runtime/unset.c");
EMBED(runtime_visual_studio, "judge/runtime/visual_studio.h");
EMBED(runtime_all_headers, "judge/runtime/all_headers.hpp");
EMBED(runtime_abi, "judge/runtime/abi.h");

#define MANIFEST "toolchain.json"

static pthread_mutex_t slots_lock = PTHREAD_MUTEX_INITIALIZER;
static struct toolchain_slot {
    struct hash key;
    pthread_mutex_t lock; // held while the toolchain is made
    struct toolchain toolchain;
    atomic_bool has_worked;
    struct toolchain_slot *next;
} * slots;

static bool write_light_prelude(const struct toolchain_plan *plan, struct error *error) {
    const char *header = plan->language->light_header;
    AUTO_FREE char *bits = path_join(plan->folder, "bits");
    return !header ||
           (write_in(plan->folder, LIGHT_HEADER, header, error) && make_folders(bits, error) &&
            write_in(bits, "stdc++.h", runtime_all_headers, error));
}

static bool build_runtime(const struct toolchain_plan *plan, struct error *error) {
    const struct language *language = plan->language;
    const struct runtime_file {
        const char *name, *text;
        bool is_kept; // builds include it; a student's #include must not find the others
    } files[] = {
        {.name = PRELUDE_HEADER, .text = language->prelude_header, .is_kept = true},
        {.name = LENIENCY_HEADER, .text = runtime_leniency, .is_kept = true},
        {.name = "abi.h", .text = runtime_abi, .is_kept = true},
        {.name = "driver.c", .text = runtime_driver},
        {.name = "leaks.c", .text = runtime_leaks},
        {.name = "calls.c", .text = runtime_calls},
        {.name = "races.c", .text = runtime_races},
        {.name = "waits.c", .text = runtime_waits},
        {.name = "report.c", .text = runtime_report},
        {.name = "report.h", .text = runtime_report_header},
        {.name = "shared.c", .text = runtime_shared},
        {.name = "thread_start.c", .text = runtime_thread_start},
        {.name = "thread_start.h", .text = runtime_thread_start_header},
        {.name = "unset.c", .text = runtime_unset},
        {.name = "driver.h", .text = runtime_driver_header},
        {.name = "input.c", .text = runtime_input},
        {.name = "answer.c", .text = runtime_answer},
        {.name = "wire.h", .text = runtime_wire},
        {.name = "support.txt", .text = language->support ? language->support : ""},
    };
    for (size_t i = 0; i < COUNT(files); i++)
        if (!write_in(plan->folder, files[i].name, files[i].text, error))
            return false;
    for (const char *const *name =
             WORDS("stdafx.h", "pch.h", "targetver.h", "SDKDDKVer.h", "tchar.h");
         *name; name++)
        if (!write_in(plan->folder, *name, runtime_visual_studio, error))
            return false;
    AUTO_STRINGS struct strings flags =
        flags_for_linkage(plan, purposes[plan->purpose].runtime_flags);
    adapt_runtime_to_threads(plan, &flags);
    bool built =
        run_compiler(plan,
                     WORDS("-O1", "-fno-pie", "-no-pie", "-fsigned-char", "-r", "-nostdlib", "-o",
                           RUNTIME_FILE, "-xc", "driver.c", "-xc", "input.c", "-xc", "answer.c",
                           "-x", language->x_name, "support.txt"),
                     strings_words(&flags), NULL, error);
    for (size_t i = 0; i < COUNT(files); i++) {
        AUTO_FREE char *path = path_join(plan->folder, files[i].name);
        if (!files[i].is_kept)
            remove_tree(path);
    }
    return built;
}

// A flag that this compiler does not know is the problem's fault, and no student's.
static bool check_flags(const struct toolchain_plan *plan, struct error *error) {
    if (!recipe_has_flags(plan->recipe))
        return true;
    AUTO_BUFFER struct buffer log = {0};
    if (!write_in(plan->folder, UNIT_FILE, "int main(void) { return 0; }\n", error))
        return false;
    if (run_compiler(plan, strings_words(&plan->flags),
                     WORDS("-fsyntax-only", "-x", plan->language->x_name, UNIT_FILE), &log, error))
        return true;
    AUTO_DIAGNOSTICS struct diagnostics said = {0};
    diagnostics_parse(&said, buffer_string(&log));
    if (!diagnostics_count_errors(&said))
        return false;
    return fail(error, ERROR_INPUT, "build.flags: %s refuses them: %s", path_name(plan->compiler),
                diagnostics_first_error(&said)->text);
}

// It is included as a system header, where the teacher's flags would find no fault.
static bool precompile_header(size_t index, void *context, struct error *error) {
    const struct toolchain_plan *plan = context;
    const char *header = index ? LIGHT_HEADER : PRELUDE_HEADER;
    AUTO_FREE char *kind = xformat("%s-header", plan->language->x_name);
    AUTO_FREE char *text = xformat("#include <%s>\n", header);
    AUTO_FREE char *from = xformat("__%s", header), *to = xformat("%s.gch", header);
    return write_in(plan->folder, from, text, error) &&
           run_compiler(plan, strings_words(&plan->flags),
                        WORDS("-isystem", plan->folder, "-x", kind, from, "-o", to), NULL, error);
}

// Only gcc, the one with a separate assembler, finds a precompiled header by itself.
static bool precompile_prelude(struct toolchain_plan *plan, const json_t *manifest,
                               struct error *error) {
    int count = plan->language->light_header ? 2 : 1;
    return plan->purpose != BUILD_PLAIN || plan->is_bare ||
           !json_array_size(json_object_get(manifest, "assemble")) ||
           parallel_for(count, count, precompile_header, plan, error);
}

static struct hash stamp(const json_t *manifest) {
    struct digest digest = digest_begin();
    const json_t *files = json_object_get(manifest, "stamped");
    for (size_t i = 0; i < json_array_size(files); i++)
        digest_stamp(&digest, json_string_value(json_array_get(files, i)));
    return digest_end(&digest);
}

// A compiler that cannot read its own library by the contests' standard keeps the usual one.
static void settle_standard(struct toolchain_plan *plan) {
    const struct language *language = plan->language;
    char **standard = &plan->flags.items[0];
    struct error ignored;
    if (equal(*standard, language->standard) ||
        run_compiler(plan, WORDS(*standard, "-fsyntax-only"),
                     WORDS("-x", language->x_name, PRELUDE_HEADER), NULL, &ignored))
        return;
    free(*standard);
    *standard = xstrdup(language->standard);
}

static bool fill_toolchain(const char *folder, void *context, struct error *error) {
    struct toolchain_plan *plan = context;
    plan->folder = folder;
    if (!build_runtime(plan, error) || !write_light_prelude(plan, error))
        return false;
    settle_standard(plan);
    if (!check_flags(plan, error))
        return false;
    json_auto_t *manifest = toolchain_probe(plan, error);
    if (!manifest || !precompile_prelude(plan, manifest, error))
        return false;
    json_object_set_new(manifest, "stamp", json_string(stamp(manifest).hex));
    AUTO_FREE char *text = json_dumps(manifest, JSON_INDENT(2));
    return write_in(plan->folder, MANIFEST, text, error);
}

static json_t *read_manifest(const char *folder) {
    AUTO_FREE char *path = path_join(folder, MANIFEST);
    return json_load_file(path, 0, NULL);
}

static bool toolchain_is_unchanged(const char *folder) {
    json_auto_t *manifest = read_manifest(folder);
    return equal(stamp(manifest).hex, member_string(manifest, "stamp"));
}

static struct strings read_list(const json_t *manifest, const char *key, const char *folder) {
    struct strings list = {0};
    const json_t *array = json_object_get(manifest, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        strings_take(&list, replace_all(json_string_value(json_array_get(array, i)),
                                        TOOLCHAIN_PLACEHOLDER, folder));
    return list;
}

static bool load_toolchain(struct toolchain_plan *plan, struct toolchain_slot *slot,
                           struct error *error) {
    struct toolchain *toolchain = &slot->toolchain;
    AUTO_FREE char *compiler = find_compiler(plan, error);
    if (!compiler)
        return false;
    plan->compiler = compiler;
    struct digest digest = digest_begin();
    digest_string(&digest, judge_source_hash);
    digest_string(&digest, slot->key.hex);
    digest_stamp(&digest, compiler);
    for (size_t i = 0; i < tool_environment()->count; i++)
        digest_string(&digest, tool_environment()->items[i]);
    const struct cache_recipe recipe = {.kind = "toolchain",
                                        .key = digest_end(&digest),
                                        .fill = fill_toolchain,
                                        .is_current = toolchain_is_unchanged,
                                        .context = plan};
    if (!cache_open(&recipe, &toolchain->files, error))
        return false;
    const char *folder = toolchain->files.path;
    json_auto_t *manifest = read_manifest(folder);
    if (!manifest) {
        cache_close(&toolchain->files);
        return fail(error, ERROR_HOST, "the cache changed while it was being read");
    }
    digest_string(&digest, recipe.key.hex);
    digest_string(&digest, member_string(manifest, "stamp"));
    toolchain->identity = digest_end(&digest);
    for (int i = 0; i < COMMAND_COUNT; i++)
        toolchain->commands[i] = read_list(manifest, command_keys[i], folder);
    toolchain->readable = read_list(manifest, "readable", folder);
    toolchain->loaded = read_list(manifest, "loaded", folder);
    toolchain->has_worked = &slot->has_worked;
    toolchain->purpose = plan->purpose;
    toolchain->language = plan->language;
    return true;
}

static struct toolchain_slot *find_slot(const struct toolchain_plan *plan) {
    struct digest digest = digest_begin();
    digest_integer(&digest, plan->language->id);
    digest_integer(&digest, plan->purpose);
    digest_integer(&digest, plan->is_bare);
    for (size_t i = 0; i < plan->flags.count; i++)
        digest_string(&digest, plan->flags.items[i]);
    if (recipe_has_libraries(plan->recipe))
        digest_strings(&digest, &plan->recipe->libraries);
    const struct hash key = digest_end(&digest);

    pthread_mutex_lock(&slots_lock);
    struct toolchain_slot *slot = slots;
    while (slot && !equal(slot->key.hex, key.hex))
        slot = slot->next;
    if (!slot) {
        slot = xmalloc(sizeof *slot);
        *slot =
            (struct toolchain_slot){.key = key, .lock = PTHREAD_MUTEX_INITIALIZER, .next = slots};
        slots = slot;
    }
    pthread_mutex_unlock(&slots_lock);
    return slot;
}

const struct toolchain *toolchain_for(const struct language *language,
                                      const struct compile_options *options, struct error *error) {
    struct toolchain_plan plan = {.language = language,
                                  .purpose = options->purpose,
                                  .recipe = options->recipe,
                                  .is_bare = build_is_bare(options)};
    list_compiler_flags(&plan);
    if (plan.recipe && plan.recipe->may.threads)
        strings_add(&plan.flags, "-pthread");
    struct toolchain_slot *slot = find_slot(&plan);
    pthread_mutex_lock(&slot->lock);
    bool ready = slot->toolchain.language || load_toolchain(&plan, slot, error);
    pthread_mutex_unlock(&slot->lock);
    strings_free(&plan.flags);
    return ready ? &slot->toolchain : NULL;
}

struct job toolchain_job(const struct toolchain *toolchain, const struct strings *command,
                         const char *folder, const struct stop *stop) {
    return (struct job){.profile = PROFILE_TOOL,
                        .arguments = command,
                        .folder = folder,
                        .readable = &toolchain->readable,
                        .limits = toolchain->language->compiler_limits,
                        .stop = stop};
}
