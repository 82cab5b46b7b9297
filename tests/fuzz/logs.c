// What compilers, sanitizers and a dying program print.
#include <signal.h>

#include "fuzz.h"
#include "lang/native/native.h"
#include "run/run.h"
#include "run/sanitizer.h"
#include "runtime/wire.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_RUN struct run run = {0};
    buffer_add_bytes(&run.errors, data, size);
    const struct wire_answer header = {WIRE_ANSWER_MARK, WIRE_REPORT, WIRE_REPORT_BYTES};
    AUTO_BUFFER struct buffer report = {0};
    buffer_add_bytes(&report, &header, sizeof header);
    buffer_add_bytes(&report, data, size);
    run.answers = blob_of_buffer(&report);
    struct fault fault = worst_fault_of(&run);
    fault_free(&fault);
    run.outcome = (struct outcome){.ending = ENDED_SIGNAL, .code = SIGABRT};
    free(describe_ending(&run, &(struct limits){0}, true));

    AUTO_SOURCE struct source source = source_from_bytes("a.c", "int x;", 6);
    AUTO_FILESET struct fileset files = fileset_make(&source, NULL);
    AUTO_DIAGNOSTICS struct diagnostics log = {0}, shown = {0};
    diagnostics_parse(&log, run.errors.data);
    diagnostics_miss(&log, "main");
    log_blames_only_teacher(&log, &files);
    AUTO_STRINGS struct strings complaints = {0};
    log_list_complaints(&log, &files, &complaints);
    log_for_student(&log, &files, source.name, &shown);
    free(log_text(&shown));
    free(diagnose_files(&files, NULL, &shown));
    struct place place = {0};
    source_find_place(&source, run.errors.data, run.errors.length, &place);
    free(place.file);
    struct complaints plain = {0};
    free(diagnose_log(&source, &(struct compile_options){0}, &files, &shown, &plain));
    complaints_free(&plain);
    free(without_flag_advice(run.errors.data));

    // The same bytes serve as the source that the log is about.
    AUTO_SOURCE struct source faulty = source_from_bytes("a.c", (const char *)data, size);
    AUTO_FILESET struct fileset faulty_files = fileset_make(&faulty, NULL);
    plain = complaints_of(&log, &faulty_files);
    complaints_free(&plain);
    return 0;
}
