#include "lang/native/toolchain.h"

#include <pthread.h>
#include <unistd.h>

#include "base/embed.h"
#include "base/files.h"
#include "base/json.h"
#include "base/version.h"
#include "lang/native/graft.h"
#include "lang/native/run_tool.h"
#include "lang/native/toolchain_probe.h"

EMBED(runtime_driver, "judge/runtime/driver.c");
EMBED(runtime_wire, "judge/runtime/wire.h");
EMBED(runtime_abi, "judge/runtime/abi.h");
EMBED(runtime_stock, "judge/runtime/stock.s");

#define MANIFEST "toolchain.json"

// Spelt out where distributions differ, so that a verdict is the same on each.
#define COMMON_FLAGS                                                                               \
    "-DONLINE_JUDGE -fno-pie -fno-common -fstack-protector-strong -U_FORTIFY_SOURCE "              \
    "-fmax-errors=10 -fdiagnostics-color=never"
#define SANITIZERS "-fsanitize=address,undefined -fno-sanitize-recover=all"
#define SANITIZED_FLAGS SANITIZERS " -O0 -gdwarf-4 -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS"

// Linked into the driver ahead of time, so that the link of a submission has little to search for.
#define PRELINKED                                                                                  \
    "-l:" START_FILE " -u printf -u __isoc99_scanf -u puts -u putchar -u qsort -u calloc "         \
    "-u __stack_chk_fail"

struct toolchain_request {
    const struct language *language;
    bool sanitized;
    const char *compiler;
};

static const char *chosen_compiler = "gcc";
static struct {
    pthread_mutex_t lock;
    struct toolchain toolchain;
} toolchains[LANGUAGE_COUNT][2];

void toolchain_choose_compiler(const char *compiler) {
    chosen_compiler = compiler;
}

static char *find_compiler(const struct language *language, struct error *error) {
    const struct language *c = &languages[LANGUAGE_C];
    const char *base = path_name(chosen_compiler);
    AUTO_FREE char *sibling =
        strstr(base, c->clang_name) ? replace_all(base, c->clang_name, language->clang_name)
        : strstr(base, c->gcc_name) ? replace_all(base, c->gcc_name, language->gcc_name)
                                    : xstrdup(language == c ? base : language->x_name);
    AUTO_FREE char *name =
        xformat("%.*s%s", (int)(base - chosen_compiler), chosen_compiler, sibling);
    char *path = find_program(name);
    if (!path)
        fail(error, ERROR_MISSING, "no %s compiler: %s was not found; install it", language->name,
             name);
    return path;
}

static bool run_compiler(const struct toolchain_request *order, const char *folder, char *arguments,
                         struct error *error) {
    bool ran = tool_run_trusted(order->compiler, arguments, folder, NULL, error);
    free(arguments);
    return ran;
}

static bool build_runtime(const struct toolchain_request *order, const char *folder,
                          struct error *error) {
    const struct language *language = order->language;
    const char *rest = order->sanitized ? "-DJUDGE_SANITIZED" : "-static " PRELINKED " -lc";
    AUTO_FREE char *support = xformat("-x %s support.txt", language->x_name);
    return write_in(folder, "driver.c", runtime_driver, error) &&
           write_in(folder, "wire.h", runtime_wire, error) &&
           write_in(folder, "abi.h", runtime_abi, error) &&
           (!language->support || write_in(folder, "support.txt", language->support, error)) &&
           run_compiler(order, folder,
                        xformat("-O1 -fno-pie -no-pie -r -nostdlib -o " RUNTIME_FILE
                                " -x c driver.c %s %s",
                                language->support ? support : "", rest),
                        error);
}

static struct strings read_list(const json_t *manifest, const char *key, const char *folder) {
    struct strings list = {0};
    const json_t *array = json_object_get(manifest, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        strings_take(&list, replace_all(json_string_value(json_array_get(array, i)),
                                        TOOLCHAIN_PLACEHOLDER, folder));
    return list;
}

static bool has_stock(const struct language *language, bool sanitized) {
    return CAN_GRAFT && !sanitized && !language->support;
}

// Linked as a submission would be, and left under that name.
static bool build_stock(const struct toolchain_request *order, const json_t *manifest,
                        const char *folder, struct error *error) {
    AUTO_STRINGS struct strings link = read_list(manifest, "link", folder);
    strings_add(&link, "--unresolved-symbols=ignore-all");
    return write_in(folder, "stock.s", runtime_stock, error) &&
           run_compiler(order, folder, xstrdup("-c stock.s -o " OBJECT_FILE), error) &&
           tool_run_trusted_command(&link, folder, NULL, error);
}

static struct hash stamp(const json_t *manifest) {
    struct digest digest = digest_begin();
    const json_t *files = json_object_get(manifest, "stamped");
    for (size_t i = 0; i < json_array_size(files); i++)
        digest_stamp(&digest, json_string_value(json_array_get(files, i)));
    return digest_end(&digest);
}

static bool fill_toolchain(const char *folder, void *context, struct error *error) {
    const struct toolchain_request *order = context;
    const struct language *language = order->language;
    AUTO_FREE char *flags = xformat("%s " COMMON_FLAGS " %s", language->flags,
                                    order->sanitized ? SANITIZED_FLAGS : "-O2");
    const char *link_flags = order->sanitized ? SANITIZERS " -no-pie" : "-static -no-pie -s";
    if (!write_in(folder, PRELUDE_HEADER, language->prelude_header, error) ||
        !build_runtime(order, folder, error))
        return false;
    json_auto_t *manifest =
        toolchain_probe(order->compiler, language, flags, link_flags, folder, error);
    if (!manifest ||
        (has_stock(language, order->sanitized) && !build_stock(order, manifest, folder, error)))
        return false;
    // Only gcc, the one with a separate assembler, finds a precompiled header by itself.
    if (!order->sanitized && json_array_size(json_object_get(manifest, "assemble")) &&
        !run_compiler(order, folder,
                      xformat("%s -x %s-header " PRELUDE_HEADER, flags, language->x_name), error))
        return false;
    json_object_set_new(manifest, "stamp", json_string(stamp(manifest).hex));
    AUTO_BUFFER struct buffer text = {0};
    buffer_add_indented_json(&text, manifest, 1);
    return write_in(folder, MANIFEST, text.data, error);
}

static json_t *read_manifest(const char *folder) {
    AUTO_FREE char *path = path_join(folder, MANIFEST);
    return json_load_file(path, 0, NULL);
}

static bool toolchain_is_unchanged(const char *folder) {
    json_auto_t *manifest = read_manifest(folder);
    return equal(stamp(manifest).hex, member_string(manifest, "stamp"));
}

static bool open_toolchain(const struct language *language, bool sanitized,
                           struct toolchain *toolchain, struct error *error) {
    AUTO_FREE char *compiler = find_compiler(language, error);
    if (!compiler)
        return false;
    struct toolchain_request order = {language, sanitized, compiler};
    struct digest digest = digest_begin();
    digest_string(&digest, judge_source_hash);
    digest_integer(&digest, 2 * language->id + sanitized);
    digest_stamp(&digest, compiler);
    const struct cache_recipe recipe = {"toolchain",    digest_end(&digest),
                                        fill_toolchain, toolchain_is_unchanged,
                                        &order,         PRELUDE_HEADER ".gch"};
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
    toolchain->compile = read_list(manifest, "compile", folder);
    toolchain->assemble = read_list(manifest, "assemble", folder);
    toolchain->link = read_list(manifest, "link", folder);
    toolchain->readable = read_list(manifest, "readable", folder);
    toolchain->symbolizer = read_list(manifest, "symbolizer", folder);
    toolchain->stock = has_stock(language, sanitized) ? path_join(folder, PROGRAM_FILE) : NULL;
    toolchain->sanitized = sanitized;
    toolchain->language = language;
    return true;
}

const struct toolchain *toolchain_get(const struct language *language, bool sanitized,
                                      struct error *error) {
    // A zeroed mutex is an unlocked one on Linux.
    pthread_mutex_t *lock = &toolchains[language->id][sanitized].lock;
    struct toolchain *toolchain = &toolchains[language->id][sanitized].toolchain;
    pthread_mutex_lock(lock);
    bool ready = toolchain->language || open_toolchain(language, sanitized, toolchain, error);
    pthread_mutex_unlock(lock);
    return ready ? toolchain : NULL;
}
