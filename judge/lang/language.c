#include "lang/language.h"

#include <strings.h>

#include "base/embed.h"
#include "lang/compile.h"

EMBED(runtime_prelude_c, "judge/runtime/prelude_c.h");
EMBED(runtime_prelude_cpp, "judge/runtime/prelude_cpp.hpp");
EMBED(runtime_prelude_light, "judge/runtime/prelude_light.hpp");
EMBED(runtime_terminate, "judge/runtime/terminate.cpp");

#define INCLUDE_PRELUDE "#include <" PRELUDE_HEADER ">\n"
// Without _DEFAULT_SOURCE, these claim only the names of ISO C.
#define INCLUDE_ISO_C                                                                              \
    "#define _ISOC11_SOURCE\n#include <assert.h>\n#include <ctype.h>\n#include <limits.h>\n"       \
    "#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
#define COMPILER_LIMITS(seconds, mib)                                                              \
    {                                                                                              \
        .cpu_ms = (seconds)*1000, .wall_ms = (seconds)*2000, .memory_bytes = (mib)*MIB,            \
        .stack_bytes = 64 * MIB, .output_bytes = 64 * MIB                                          \
    }

const struct language languages[LANGUAGE_COUNT] = {
    {
        .id = LANGUAGE_C,
        .name = "C",
        .extensions = WORDS(".c"),
        .package_code = "c",
        .line_comment = "//",
        .builder = &native_builder,
        .binding = &c_binding,
        .has_c_syntax = true,
        .starts_at_main = true,
        .can_be_inspected = true,
        .builds_quickly = true,
        .gcc_name = "gcc",
        .clang_name = "clang",
        .x_name = "c",
        .dialect_flag = "-U__cplusplus",
        .standard = "-std=gnu17",
        .prelude_header = runtime_prelude_c,
        .preludes = {INCLUDE_PRELUDE, INCLUDE_ISO_C "#include <stdbool.h>\n", INCLUDE_ISO_C, ""},
        .compiler_limits = COMPILER_LIMITS(5, 512),
    },
    {
        .id = LANGUAGE_CPP,
        .name = "C++",
        .extensions = WORDS(".cpp", ".cc", ".cxx", ".c++"),
        .package_code = "cpp",
        .line_comment = "//",
        .builder = &native_builder,
        .binding = &cpp_binding,
        .has_c_syntax = true,
        .starts_at_main = true,
        .can_be_inspected = true,
        .must_return = true,
        .gcc_name = "g++",
        .clang_name = "clang++",
        .x_name = "c++",
        .dialect_flag = "-D__cplusplus",
        .standard = "-std=gnu++20",
        .contest_standard = "-std=gnu++2b",
        .prelude_header = runtime_prelude_cpp,
        .preludes = {INCLUDE_PRELUDE "using namespace std;\n", INCLUDE_PRELUDE, ""},
        .light_header = runtime_prelude_light,
        .support = runtime_terminate,
        .compiler_limits = COMPILER_LIMITS(20, 1024),
    },
    {
        .id = LANGUAGE_PYTHON,
        .name = "Python",
        .extensions = WORDS(".py", ".py3"),
        .package_code = "python3",
        .line_comment = "#",
        .builder = &python_builder,
        .binding = &python_binding,
        .builds_quickly = true,
        .compiler_limits = COMPILER_LIMITS(10, 1024),
    },
};

const struct language *language_of(const char *file_name) {
    const char *extension = strrchr(file_name, '.');
    for (size_t i = 0; extension && i < LANGUAGE_COUNT; i++)
        for (const char *const *claimed = languages[i].extensions; *claimed; claimed++)
            if (strcasecmp(extension, *claimed) == 0)
                return &languages[i];
    return NULL;
}
