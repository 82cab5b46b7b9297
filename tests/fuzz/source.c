// Decoding a submitted file, and reading its tokens.
#include "lang/source.h"
#include "base/utf8.h"
#include "fuzz.h"
#include "lang/fileset.h"
#include "lang/inspect.h"
#include "lang/native/native.h"
#include "lang/native/steps.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_SOURCE struct source source = source_from_bytes("a.c", (const char *)data, size);
    if (utf8_valid((const char *)data, size) && !utf8_valid(source.text.data, source.text.length))
        abort();
    source_add_file(&source, "lib/b.h", "", 0);
    const struct interface interface = {
        .function = "solve", .entries = {"solve"}, .signatures = {"int solve(int)"}};
    const struct compile_options options = {.interface = &interface};
    source_has_sequence(&source, "void main (");
    free(diagnose_form(&source, &options));
    AUTO_DIAGNOSTICS struct diagnostics log = {0};
    diagnostics_parse(&log, "a.c:1:1: error: redefinition");
    AUTO_FILESET struct fileset files = fileset_make(&source, NULL);
    struct complaints plain = {0};
    free(diagnose_log(&source, &options, &files, &log, &plain));
    complaints_free(&plain);
    AUTO_BUFFER struct buffer text = {0};
    fileset_text(&files, 0, &text);
    AUTO_STRINGS struct strings banned = {0}, marks = {0};
    strings_add(&banned, "abs");
    text_for_purpose(&text, BUILD_WARNINGS, &banned);
    text_add_marks(&text, 0);
    read_marks(buffer_string(&text), &files, BUILD_WARNINGS, &banned, &marks);
    source_may_branch_by_build(&source);
    source_meddles(&source);
    free(source_line(&source, 2));
    return 0;
}
