// EMBED(name, "judge/...") at the start of a line gives a file's text as `const char name[]`.
// The path is relative to the repository, where make runs.
#pragma once

#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n"                                                               \
            ".globl " #name "\n"                                                                   \
            ".hidden " #name "\n" #name ":\n"                                                      \
            ".incbin \"" path "\"\n"                                                               \
            ".byte 0\n"                                                                            \
            ".popsection");                                                                        \
    extern const char name[] // NOLINT(bugprone-macro-parentheses)
