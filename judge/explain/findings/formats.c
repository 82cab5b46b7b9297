// The warnings about the formats of printf and scanf.
#include "explain/findings/findings.h"

static const char *const *const readers = WORDS("scanf", "fscanf", "sscanf");
static const char *const *const writers = WORDS("printf", "fprintf", "sprintf", "snprintf");

// A type as gcc spells it, without spaces; how a student would; and its conversion.
static const struct argument_type {
    const char *spelling, *name, *conversion;
} types[] = {
    {"int", "int", "d"},
    {"unsignedint", "unsigned", "u"},
    {"longint", "long", "ld"},
    {"longunsignedint", "unsigned long", "lu"},
    {"longlongint", "long long", "lld"},
    {"longlongunsignedint", "unsigned long long", "llu"},
    {"shortint", "short", "hd"},
    {"char", "char", "c"},
    {"float", "float", "f"},
    {"double", "double", "lf"},
    {"longdouble", "long double", "Lf"},
};

struct format_mismatch {
    size_t call, argument;
    size_t format;         // its token
    size_t offset, length; // of the conversion's letters within that token
    char *conversion;      // such as "%d"
    char *wanted, *given;  // types, without spaces
};

static void mismatch_free(struct format_mismatch *mismatch) {
    free(mismatch->conversion);
    free(mismatch->wanted);
    free(mismatch->given);
}

// `suffix` is "*" for a pointer to the type.
static const struct argument_type *find_type(const char *spelling, const char *suffix) {
    for (size_t i = 0; i < COUNT(types); i++)
        if (starts_with(spelling, types[i].spelling) &&
            equal(spelling + strlen(types[i].spelling), suffix))
            return &types[i];
    return NULL;
}

static size_t format_index(const struct code *code, size_t call) {
    if (code_is(code, call, "snprintf"))
        return 2;
    return !code_is_any(code, call, WORDS("printf", "scanf"));
}

// Finds the letters of the conversion that takes the value of that number, counted from 0.
static bool find_conversion(const struct code *code, size_t number,
                            struct format_mismatch *mismatch) {
    AUTO_FREE char *format = code_text(code, mismatch->format, mismatch->format);
    for (const char *at = format; (at = strchr(at, '%')); at++) {
        if (*++at == '%' || *at == '*')
            continue;
        at += strspn(at, "-+ #." DIGIT_SET);
        mismatch->offset = at - format;
        at += strspn(at, "hlLzjtI64");
        mismatch->length = at + 1 - format - mismatch->offset;
        if (!*at || !number--)
            return *at && *at == mismatch->conversion[strlen(mismatch->conversion) - 1];
    }
    return false;
}

// The calls that a line has a part of.
static size_t next_call(const struct code *code, size_t line, size_t after) {
    size_t at = after + 1;
    if (!after)
        for (at = line; code_is(code, code->tokens[at].parent, "(");)
            at = code->tokens[at].parent - 1;
    for (; at < line || code_same_line(code, line, at); at++)
        if (code_calls(code, at, readers) || code_calls(code, at, writers))
            return at;
    return 0;
}

static char *quoted_type(const struct warning *warning, int number) {
    AUTO_FREE char *quote = diagnostic_quote(warning->text, number);
    return replace_all(quote, " ", "");
}

// gcc says "format '%d' expects argument of type 'int', but argument 2 has type 'double'", and adds
// "{aka 'long int'}" after the name of a typedef.
static bool read_mismatch(const struct code *code, const struct warning *warning,
                          struct format_mismatch *mismatch) {
    const char *rest = strstr(warning->text, "but argument ");
    if (!rest)
        return false;
    size_t position = strtoul(rest + strlen("but argument "), NULL, 10) - 1;
    mismatch->conversion = diagnostic_quote(warning->text, 0);
    mismatch->wanted = quoted_type(warning, 1);
    mismatch->given = quoted_type(warning, strstr(rest, "{aka") ? 3 : 2);
    bool is_read = ends_with(mismatch->wanted, "*") && !ends_with(mismatch->conversion, "s");
    for (size_t call = 0; *mismatch->conversion && (call = next_call(code, warning->at, call));) {
        size_t first = format_index(code, call);
        mismatch->call = call;
        mismatch->format = code_argument(code, call, first);
        mismatch->argument = code_argument(code, call, position);
        if (!mismatch->argument || !code_is_string(code, mismatch->format) ||
            (!ends_with(mismatch->conversion, "s") && is_read != code_calls(code, call, readers)))
            continue;
        bool has_address = code_is(code, mismatch->argument, "&");
        if ((!has_address || strchr(mismatch->given, '*')) &&
            find_conversion(code, position - first - 1, mismatch))
            return true;
    }
    return false;
}

static enum confidence mismatch_confidence(const struct argument_type *wanted,
                                           const struct argument_type *given, bool is_read) {
    if (!wanted || strchr(wanted->conversion, 'f') || strchr(given->conversion, 'f') ||
        !strchr(given->conversion, 'l'))
        return CONFIDENCE_CERTAIN;
    // A long and a long long have the same size.
    if (strchr(wanted->conversion, 'l'))
        return CONFIDENCE_GUESS;
    if (is_read)
        return CONFIDENCE_CERTAIN;
    // Printed as an int, it is right while it is small, as the result of strlen or sizeof is.
    return equal(given->name, "unsigned long") ? CONFIDENCE_GUESS : CONFIDENCE_LIKELY;
}

static void add_wrong_conversion(const struct code *code, const struct format_mismatch *mismatch,
                                 const char *argument, const struct argument_type *given,
                                 struct findings *findings) {
    bool is_read = code_calls(code, mismatch->call, readers);
    const struct argument_type *wanted = find_type(mismatch->wanted, is_read ? "*" : "");
    const char *fitting = !is_read && equal(given->name, "double") ? "f" : given->conversion;
    struct finding *finding = finding_add(
        findings, code, mismatch->call, is_read ? FINDING_SCANF_FORMAT : FINDING_PRINTF_FORMAT,
        mismatch_confidence(wanted, given, is_read),
        "`%s` does not fit `%s`, whose type is `%s`. That type is %s with `%%%s`.",
        mismatch->conversion, argument + (*argument == '&'), given->name,
        is_read ? "read" : "printed", fitting);
    patch_within(&finding->repair, code, mismatch->format, mismatch->offset, mismatch->length,
                 fitting);
}

static void explain_mismatch(const struct code *code, const struct format_mismatch *mismatch,
                             struct findings *findings) {
    size_t at = mismatch->argument;
    AUTO_FREE char *argument = code_text(code, at, code_expression_end(code, at));
    AUTO_FREE char *function = code_text(code, mismatch->call, mismatch->call);
    bool is_read = code_calls(code, mismatch->call, readers);
    const struct argument_type *value = find_type(mismatch->given, "");
    const struct argument_type *pointee = find_type(mismatch->given, "*");
    struct finding *finding;
    if (is_read && value) {
        finding = finding_add(findings, code, at, FINDING_MISSING_ADDRESS, CONFIDENCE_CERTAIN,
                              "`%s` needs `&%s`: the address to store into, not the value of `%s`.",
                              function, argument, argument);
        patch_before(&finding->repair, code, at, "&");
    } else if (!is_read && pointee && code_is(code, at, "&")) {
        finding = finding_add(findings, code, at, FINDING_PRINTF_FORMAT, CONFIDENCE_CERTAIN,
                              "`%s` is given the address `%s`, and prints that instead of the "
                              "value. Leave out the `&`.",
                              function, argument);
        patch_replace(&finding->repair, code, at, "");
    } else if (is_read ? pointee : value) {
        add_wrong_conversion(code, mismatch, argument, is_read ? pointee : value, findings);
    } else if (!starts_with(mismatch->given, "char(*)")) { // &word is where word starts
        finding_add(findings, code, at, is_read ? FINDING_SCANF_FORMAT : FINDING_PRINTF_FORMAT,
                    CONFIDENCE_LIKELY, "`%s` does not fit the type of `%s`.", mismatch->conversion,
                    argument);
    }
}

// glibc reads Microsoft's "%I64d" as an int that is 64 columns wide.
static bool explain_windows_format(const struct code *code, size_t call, enum finding_kind kind,
                                   struct findings *findings) {
    size_t format = code_argument(code, call, format_index(code, call));
    AUTO_FREE char *text = code_text(code, format, format);
    if (!strstr(text, "%I64"))
        return false;
    AUTO_FREE char *standard = replace_all(text, "%I64", "%ll");
    struct finding *finding =
        finding_add(findings, code, call, kind, CONFIDENCE_CERTAIN,
                    "`%%I64d` works only on Windows. The standard format is `%%lld`.");
    patch_replace(&finding->repair, code, format, standard);
    return true;
}

// The right format is not known, but an empty one shows whether this call matters.
static void add_bad_format(const struct code *code, size_t call, enum finding_kind kind,
                           const char *message, struct findings *findings) {
    struct finding *finding =
        finding_add(findings, code, call, kind, CONFIDENCE_CERTAIN, "%s", message);
    size_t format = code_argument(code, call, format_index(code, call));
    if (code_is_string(code, format))
        patch_replace(&finding->repair, code, format, "\"\"");
}

void explain_format_warning(const struct code *code, const struct warning *warning,
                            struct findings *findings) {
    AUTO(mismatch_free) struct format_mismatch mismatch = {0};
    bool is_understood = read_mismatch(code, warning, &mismatch);
    size_t call = is_understood ? mismatch.call : next_call(code, warning->at, 0);
    if (!call)
        return;
    bool is_read = code_calls(code, call, readers);
    enum finding_kind kind = is_read ? FINDING_SCANF_FORMAT : FINDING_PRINTF_FORMAT;
    if (explain_windows_format(code, call, kind, findings))
        return;
    const char *text = warning->text;
    if (is_understood)
        explain_mismatch(code, &mismatch, findings);
    else if (strstr(text, "expects a matching") || strstr(text, "more '%' conversions"))
        add_bad_format(code, call, kind,
                       "The format has more `%` conversions than there are values after it.",
                       findings);
    else if (strstr(text, "too many arguments") || strstr(text, "not used by format"))
        finding_add(findings, code, call, kind, CONFIDENCE_LIKELY,
                    "There are more values after the format than it has `%%` conversions for.");
    else if (strstr(text, "unknown conversion") || strstr(text, "invalid conversion"))
        add_bad_format(code, call, kind,
                       is_read
                           ? "The format has a `%` that `scanf` does not understand, and reading "
                             "stops there. It takes no precision, such as the `.2` of `%.2f`."
                           : "The format has a `%` that `printf` does not understand. A percent "
                             "sign is printed with `%%`.",
                       findings);
    else if (strstr(text, "but the argument has type") && !strstr(text, "(*)["))
        finding_add(findings, code, call, kind, CONFIDENCE_LIKELY, "The %s.", text);
}
