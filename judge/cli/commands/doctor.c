// judge doctor: what this host can enforce.
#include <dlfcn.h>

#include "base/libarchive.h"
#include "base/terminal.h"
#include "cli/command.h"
#include "run/run.h"
#include "serve/libraries.h"

// So ARCHIVE(), MICROHTTPD() and GNUTLS() are the names of the files that the judge would load.
#undef ON_DEMAND
#define ON_DEMAND(library, function) library

// Without these the judge still starts, and fails only when it first needs one.
static const struct library {
    const char *name, *file, *advice;
} libraries[] = {
    {"libarchive", ARCHIVE(), "Install it to read or write a zip or another archive."},
    {"libmicrohttpd", MICROHTTPD(), "Install it to use `judge serve`."},
    {"GnuTLS", GNUTLS(), "Install it to use `judge serve`."},
};

static json_t *check_to_json(const char *name, bool passed, bool required, const char *detail,
                             const char *advice) {
    return json_pack("{ss sb sb so ss*}", "layer", name, "ok", passed, "required", required,
                     "detail", string_to_json(detail), "advice", advice);
}

static json_t *check_library(const struct library *library) {
    if (!dlopen(library->file, RTLD_LAZY))
        return check_to_json(library->name, false, false, dlerror(), library->advice);
    AUTO_FREE char *proof = xformat("%s could be loaded", library->file);
    return check_to_json(library->name, true, false, proof, NULL);
}

static void render_checks(const json_t *report, bool colour, struct buffer *out) {
    const struct terminal terminal = {out, colour};
    const json_t *checks = json_object_get(report, "checks");
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const json_t *check = json_array_get(checks, i);
        bool passed = json_is_true(json_object_get(check, "ok"));
        bool required = json_is_true(json_object_get(check, "required"));
        const char *failure = required ? "FAILED" : "absent";
        terminal_write(&terminal, passed ? STYLE_GOOD : STYLE_BAD, "%-8s", passed ? "ok" : failure);
        terminal_write(&terminal, STYLE_BOLD, "%-14s", member_string(check, "layer"));
        terminal_write(&terminal, STYLE_PLAIN, "%s", member_string(check, "detail"));
        terminal_newline(&terminal);
        if (!passed)
            terminal_paragraph(&terminal, "        To do:", member_string(check, "advice"));
    }
}

static enum status doctor(const struct options *options) {
    // It starts weak, so that the other layers are still tried where Landlock is missing.
    struct options lenient = *options;
    lenient.weak_sandbox = true;
    struct error error;
    bool as_text;
    if (!wants_text(options, &as_text, &error) || !start_judging(&lenient, &error))
        return complain(&error);
    json_t *checks = json_array();
    const char *broken = NULL;
    for (const struct layer *layer = layers; layer < layers + layer_count; layer++) {
        bool passed = layer->check(layer, &error);
        bool required = layer->need == NEED_ALWAYS ||
                        (layer->need == NEED_UNLESS_WEAK && !options->weak_sandbox);
        if (!passed && required && !broken)
            broken = layer->name;
        json_array_append_new(checks, check_to_json(layer->name, passed, required,
                                                    passed ? layer->proof : error.message,
                                                    passed ? NULL : layer_advice(layer, &error)));
    }
    for (size_t i = 0; i < COUNT(libraries); i++)
        json_array_append_new(checks, check_library(&libraries[i]));
    json_auto_t *report = json_pack("{sb si so}", "ok", !broken, "landlock_abi",
                                    sandbox_landlock_abi(), "checks", checks);
    enum status status = print_report(report, as_text ? render_checks : NULL, STATUS_OK);
    if (!broken)
        return status;
    fail(&error, ERROR_MISSING, "this host is not fit to judge: the check of %s failed", broken);
    return complain(&error);
}

const struct command doctor_command = {
    .name = "doctor",
    .usage = "",
    .summary = "Say what this host can enforce, by trying it",
    .options = WORDS("format", "compiler", "weak-sandbox"),
    .examples = "  judge doctor --format text\n",
    .run = doctor,
};
