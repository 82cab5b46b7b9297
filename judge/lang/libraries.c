#include "lang/libraries.h"

#include <ar.h>
#include <elf.h>
#include <fnmatch.h>
#include <link.h>

#include "lang/file_names.h"

static const struct known_library known_libraries[] = {
    {"check", "check", "subunit rt pthread"},
    {"check_pic", "check", "subunit rt pthread"},
    {"cmocka", "libcmocka-dev", NULL},
    {"criterion", "libcriterion-dev", NULL},
    {"crypt", "libcrypt-dev", NULL},
    {"crypto", "libssl-dev", NULL},
    {"cunit", "libcunit1-dev", NULL},
    {"curses", "libncurses-dev", NULL},
    {"edit", "libedit-dev", NULL},
    {"gmp", "libgmp-dev", NULL},
    {"gsl", "libgsl-dev", NULL},
    {"history", "libreadline-dev", NULL},
    {"jpeg", "libjpeg-dev", NULL},
    {"ncurses", "libncurses-dev", NULL},
    {"pcre2-8", "libpcre2-dev", NULL},
    {"png", "libpng-dev", NULL},
    {"readline", "libreadline-dev", NULL},
    {"sqlite3", "libsqlite3-dev", NULL},
    {"ssl", "libssl-dev", NULL},
    {"subunit", "libsubunit-dev", NULL},
    {"z", "zlib1g-dev", NULL},
};

const struct known_library *library_known(const char *name) {
    for (size_t i = 0; i < COUNT(known_libraries); i++)
        if (equal(known_libraries[i].name, name))
            return &known_libraries[i];
    return NULL;
}

static bool fits(const char *name, const char *pattern) {
    // fnmatch takes stack space for each repeat in a pattern.
    return strlen(name) <= 100 && fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

bool library_check_name(const char *name, struct error *error) {
    if (fits(name, "*.@(a|o|so|so.*|c|h)") || strchr(name, '/'))
        return fail(error, ERROR_INPUT,
                    "\"%s\" is a file; name an installed library, as \"readline\" for -lreadline, "
                    "or list a file of your own under build.provided",
                    name);
    if (starts_with(name, "-l") || (starts_with(name, "lib") && library_known(name + 3)))
        return fail(error, ERROR_INPUT, "write \"%s\", not \"%s\"", name + (*name == '-' ? 2 : 3),
                    name);
    return fits(name, "[A-Za-z0-9_]*([A-Za-z0-9_.+-])") ||
           fail(error, ERROR_INPUT,
                "\"%.100s\" is not the name of a library, as \"readline\" is for -lreadline", name);
}

bool is_standard_header(const char *name) {
    return fits(name, "@(assert|complex|ctype|errno|fenv|float|inttypes|iso646|limits|locale|math|"
                      "setjmp|signal|stdalign|stdarg|stdatomic|stdbool|stddef|stdint|stdio|stdlib|"
                      "stdnoreturn|string|tgmath|threads|time|uchar|wchar|wctype).h") ||
           fits(name, "@(alloca|dirent|fcntl|getopt|libgen|malloc|pthread|semaphore|strings|"
                      "termios|unistd|dlfcn|execinfo|features|netdb|poll|pwd|sysexits|syslog).h") ||
           fits(name, "@(sys|bits|arpa|netinet|linux)/*");
}

bool is_system_header(const char *name) {
    return is_standard_header(name) ||
           fits(name, "@(cmocka*.h|check.h|unity*.h|CUnit/*|criterion/*|readline/*)");
}

bool is_binary_name(const char *name) {
    return is_one_of(extension_of(name), WORDS(".a", ".o"));
}

static const char *processor_name(unsigned machine) {
    switch (machine) {
    case EM_X86_64:
        return "x86-64";
    case EM_386:
        return "32-bit x86";
    case EM_AARCH64:
        return "arm64";
    case EM_ARM:
        return "32-bit ARM";
    case EM_RISCV:
        return "RISC-V";
    default:
        return "another processor";
    }
}

static bool check_object(const char *name, const char *bytes, size_t length, struct error *error) {
    // The linker defines this as the judge's own header.
    extern const ElfW(Ehdr) __ehdr_start; // NOLINT(bugprone-reserved-identifier)
    ElfW(Ehdr) header;
    if (length < sizeof header || memcmp(bytes, ELFMAG, SELFMAG) != 0)
        return fail(error, ERROR_INPUT,
                    "%s was not compiled for Linux, or is damaged; compile it on this host, or "
                    "provide its source",
                    name);
    memcpy(&header, bytes, sizeof header);
    if (header.e_machine != __ehdr_start.e_machine)
        return fail(error, ERROR_INPUT,
                    "%s was compiled for %s, and this host is %s; compile it here, or provide its "
                    "source",
                    name, processor_name(header.e_machine), processor_name(__ehdr_start.e_machine));
    if (header.e_type != ET_REL)
        return fail(error, ERROR_INPUT, "%s is linked already; make it with gcc -c", name);
    return !memmem(bytes, length, "__gnu_lto_slim", strlen("__gnu_lto_slim")) ||
           fail(error, ERROR_INPUT, "%s holds no machine code; compile it without -flto", name);
}

bool binary_check(const char *name, const struct buffer *bytes, struct error *error) {
    const char *start = buffer_string(bytes);
    if (ends_with(name, ".o"))
        return check_object(name, start, bytes->length, error);
    if (!starts_with(start, ARMAG))
        return fail(error, ERROR_INPUT,
                    "%s is not an archive that holds its objects; make it with "
                    "ar rcs",
                    name);
    for (size_t at = SARMAG; at < bytes->length;) {
        struct ar_hdr header = {0};
        memcpy(&header, start + at, MIN(sizeof header, bytes->length - at));
        at += sizeof header;
        AUTO_FREE char *digits = xstrndup(header.ar_size, sizeof header.ar_size);
        size_t size = strtoull(digits, NULL, 10);
        if (at > bytes->length || size > bytes->length - at)
            return fail(error, ERROR_INPUT, "%s is cut short or damaged", name);
        // The index and the table of long names are no objects.
        bool is_table = header.ar_name[0] == '/' && strchr(" /S", header.ar_name[1]);
        if (!is_table && !check_object(name, start + at, size, error))
            return false;
        at += size + size % 2;
    }
    return true;
}
