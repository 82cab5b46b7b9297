// One case, as bytes.
#pragma once

#include "base/blob.h"
#include "base/strings.h"

// What a case may have besides standard input and output. It owns nothing.
struct case_setup {
    const struct strings *arguments;
    bool has_folder;
    const struct named_blob *given;   // the files that the working folder starts with
    const struct named_blob *written; // those that the program must leave there
    size_t given_count, written_count;
    int status; // the exit status expected
    bool ignores_output;
};

// It owns nothing. A declared problem's input and answer are in the wire format.
struct testcase {
    struct blob input, answer;
    struct case_setup setup;
};
