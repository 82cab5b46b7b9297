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

// The same for a file of any bytes, which end at NAME_end.
#define EMBED_BYTES(name, path)                                                                    \
    __asm__(".pushsection .rodata\n"                                                               \
            ".globl " #name ", " #name "_end\n"                                                    \
            ".hidden " #name ", " #name "_end\n" #name ":\n"                                       \
            ".incbin \"" path "\"\n" #name "_end:\n"                                               \
            ".popsection");                                                                        \
    extern const char name[], name##_end[] // NOLINT(bugprone-macro-parentheses)

// The same for several files, whose paths have commas between them. `name` holds the path and then
// the text of each, as strings, and ends with an empty path.
#define EMBED_FILES(name, paths)                                                                   \
    __asm__(".pushsection .rodata\n"                                                               \
            ".globl " #name "\n"                                                                   \
            ".hidden " #name "\n" #name ":\n"                                                      \
            ".irp path, " paths "\n"                                                               \
            ".asciz \"\\path\"\n"                                                                  \
            ".incbin \"\\path\"\n"                                                                 \
            ".byte 0\n"                                                                            \
            ".endr\n"                                                                              \
            ".byte 0\n"                                                                            \
            ".popsection");                                                                        \
    extern const char name[] // NOLINT(bugprone-macro-parentheses)
