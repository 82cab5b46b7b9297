// judge doctor: what this host can enforce.
#include "base/terminal.h"
#include "cli/command.h"
#include "run/run.h"

static void write_checks(const json_t *checks, struct buffer *out) {
    const struct terminal terminal = {out, wants_colour(stdout)};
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
        json_array_append_new(checks,
                              json_pack("{ss sb sb so ss*}", "layer", layer->name, "ok", passed,
                                        "required", required, "detail",
                                        string_to_json(passed ? layer->proof : error.message),
                                        "advice", passed ? NULL : layer_advice(layer, &error)));
    }
    json_auto_t *report = json_pack("{sb si so}", "ok", !broken, "landlock_abi",
                                    sandbox_landlock_abi(), "checks", checks);
    AUTO_BUFFER struct buffer out = {0};
    if (as_text)
        write_checks(checks, &out);
    else
        buffer_add_indented_json(&out, report);
    enum status status = print(&out, STATUS_OK);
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
