#include "problem/unit/unit.h"

#include <ctype.h>
#include <fnmatch.h>

#include "base/embed.h"

EMBED(unit_header_text, "judge/runtime/judge_unit.h");
EMBED(unit_harness_text, "judge/runtime/unit.c");
EMBED(unity_adapter, "judge/runtime/unit_unity.c");
EMBED(fixture_adapter, "judge/runtime/unit_fixture.c");
EMBED(cmocka_adapter, "judge/runtime/unit_cmocka.c");
EMBED(cunit_adapter, "judge/runtime/unit_cunit.c");
EMBED(check_adapter, "judge/runtime/unit_check.c");
EMBED(criterion_adapter, "judge/runtime/unit_criterion.c");

bool matches_one_of(const char *name, const char *const patterns[]) {
    for (; patterns && *patterns; patterns++)
        if (fnmatch(*patterns, name, 0) == 0)
            return true;
    return false;
}

const struct framework no_framework = {
    .name = "assert",
    .run_alone = "__judge_unit_run_plain",
    .test_names = WORDS("test_*", "test[A-Z0-9]*"),
    .read_values = xstrdup,
};

// 0 if `end` is NULL.
static int number_before(const char *text, const char *end) {
    while (end && end > text && isdigit((unsigned char)end[-1]))
        end--;
    return end ? (int)strtol(end, NULL, 10) : 0;
}

// Unity says "FILE:12:NAME:FAIL: Expected 1 Was 0".
static int read_unity_line(const char *said) {
    const char *mark = strstr(said, ":FAIL");
    return mark ? number_before(said, memrchr(said, ':', mark - said)) : 0;
}

static char *read_unity_values(const char *said) {
    const char *mark = strstr(said, ":FAIL");
    if (!mark)
        return xstrdup("");
    const char *rest = mark + strlen(":FAIL");
    rest += strspn(rest, ":. ");
    AUTO_FREE char *words = xstrndup(rest, strcspn(rest, "\n"));
    char *expected = strstr(words, "Expected "), *was = expected ? strstr(expected, " Was ") : NULL;
    if (!was)
        return xstrdup(words);
    *expected = 'e';
    return xformat("%.*s, got %s", (int)(was - words), words, was + strlen(" Was "));
}

static const struct framework unity_framework = {
    .name = "Unity",
    .headers = WORDS("unity.h", "*/unity.h"),
    .provided_function = "UnityBegin",
    .provided_files = "unity.c, unity.h and unity_internals.h",
    .inclusion = "#include \"unity.h\"\n",
    .adapter = unity_adapter,
    .run_alone = "__judge_unit_run_unity",
    .test_names = WORDS("test*", "spec_*"),
    .registrars = WORDS("RUN_TEST", "UnityDefaultTestRun"),
    .interception = WORDS("UnityDefaultTestRun", "__judge_unit_unity", "UnityConcludeTest",
                          "__judge_unit_unity_conclude"),
    .macros = WORDS("TEST_*", "UNITY_*", "Unity*", "RUN_TEST*"),
    .read_line = read_unity_line,
    .read_values = read_unity_values,
};

static const struct framework fixture_framework = {
    .name = "Unity-Fixture",
    .headers = WORDS("unity_fixture.h", "*/unity_fixture.h"),
    .provided_function = "UnityTestRunner",
    .provided_files = "unity.c and unity_fixture.c, with their headers,",
    .inclusion = "#include \"unity_fixture.h\"\n",
    .adapter = fixture_adapter,
    .run_alone = "__judge_unit_run_fixture",
    .interception = WORDS("UnityTestRunner", "__judge_unit_fixture"),
    .macros = WORDS("TEST", "TEST_*", "UNITY_*", "Unity*", "RUN_TEST*"),
    .read_line = read_unity_line,
    .read_values = read_unity_values,
};

// cmocka says "[  ERROR   ] --- 0x1 != 0x2", and then "[   LINE   ] --- FILE:12: error: Failure!".
static int read_cmocka_line(const char *said) {
    return number_before(said, strstr(said, ": error: "));
}

static char *read_cmocka_values(const char *said) {
    const char *values = strstr(said, "[  ERROR   ] --- ");
    values = values ? values + strlen("[  ERROR   ] --- ") : "";
    if (starts_with(values, "[   LINE   ]"))
        return xstrdup("");
    long long left, right;
    char relation[3];
    int length = 0;
    // NOLINTNEXTLINE(cert-err34-c): a number that overflows is only shown.
    if (sscanf(values, "%llx %2[!=] %llx%n", (unsigned long long *)&left, relation,
               (unsigned long long *)&right, &length) == 3 &&
        values[length] == '\n' && *values == '0')
        return xformat("got %lld and %lld, which should %s", left, right,
                       *relation == '!' ? "be equal" : "differ");
    return xstrndup(values, strcspn(values, "\n"));
}

static const struct framework cmocka_framework = {
    .name = "cmocka",
    .headers = WORDS("cmocka.h"),
    .inclusion = "#include <setjmp.h>\n#include <stdarg.h>\n#include <stddef.h>\n"
                 "#include <stdint.h>\n#include <cmocka.h>\n",
    .library = "cmocka",
    .adapter = cmocka_adapter,
    .parameters = TAKES_STATE,
    .test_names = WORDS("test*", "*_test"),
    .registrars = WORDS("cmocka_unit_test*"),
    .interception = WORDS("_cmocka_run_group_tests", "__judge_unit_cmocka"),
    .macros = WORDS("assert_*", "cmocka_*", "expect_*", "check_expected*", "will_return*", "mock*",
                    "fail", "fail_msg", "function_called"),
    .inner_names =
        WORDS("_assert_true", "_assert_int_equal", "_assert_int_not_equal", "_assert_string_equal",
              "_assert_string_not_equal", "_assert_memory_equal", "_assert_memory_not_equal",
              "_assert_float_equal", "_assert_float_not_equal", "_assert_in_range",
              "_assert_not_in_range", "_assert_in_set", "_assert_not_in_set", "_assert_return_code",
              "_fail", "_check_expected", "cast_to_largest_integral_type",
              "cast_ptr_to_largest_integral_type", "cast_to_pointer_integral_type",
              "LargestIntegralType"),
    .symbols =
        WORDS("_assert_*", "_cmocka_*", "_expect_*", "_check_expected", "_fail", "_skip", "_mock",
              "_will_return", "_function_called", "_test_*alloc", "_test_free", "mock_assert"),
    .read_line = read_cmocka_line,
    .read_values = read_cmocka_values,
};

static const struct framework cunit_framework = {
    .name = "CUnit",
    .headers = WORDS("CUnit/*.h"),
    .inclusion = "#include <CUnit/CUnit.h>\n",
    .library = "cunit",
    .adapter = cunit_adapter,
    .test_names = WORDS("test*", "*_test"),
    .registrars = WORDS("CU_ADD_TEST"),
    .interception = WORDS(
        "CU_run_all_tests", "__judge_unit_cunit_all", "CU_basic_run_tests",
        "__judge_unit_cunit_all", "CU_run_suite", "__judge_unit_cunit_suite", "CU_basic_run_suite",
        "__judge_unit_cunit_suite", "CU_run_test", "__judge_unit_cunit_test", "CU_basic_run_test",
        "__judge_unit_cunit_test", "CU_automated_run_tests", "__judge_unit_cunit_interface",
        "CU_console_run_tests", "__judge_unit_cunit_interface", "CU_curses_run_tests",
        "__judge_unit_cunit_interface", "CU_list_tests_to_file", "__judge_unit_cunit_list"),
    .macros = WORDS("CU_*"),
    .inner_names = WORDS("CU_assertImplementation", "CU_TRUE", "CU_FALSE", "CU_BOOL"),
    .symbols = WORDS("CU_*"),
    .read_values = xstrdup,
};

// Check says "Assertion 'top(s) == 1' failed: top(s) == 0, 1 == 1", or the teacher's own words.
static char *read_check_values(const char *said) {
    const char *values = starts_with(said, "Assertion '") ? strstr(said, "' failed") : NULL;
    if (!values)
        return xstrdup(said);
    values += strlen("' failed");
    return xstrdup(values + strspn(values, ": "));
}

static const struct framework check_framework = {
    .name = "Check",
    .headers = WORDS("check.h"),
    .inclusion = "#include <check.h>\n",
    .library = "check",
    .adapter = check_adapter,
    .registrars = WORDS("tcase_add_*test*"),
    .needs_folder = true, // it keeps a test's messages in a temporary file
    .interception = WORDS("_tcase_add_test", "__judge_unit_check_add", "srunner_run_all",
                          "__judge_unit_check_all", "srunner_run", "__judge_unit_check_named",
                          "srunner_run_tagged", "__judge_unit_check_tagged"),
    .macros = WORDS("ck_*", "fail*", "tcase_*", "START_TEST", "END_TEST"),
    .inner_names = WORDS("ck_assert_msg", "_ck_assert_failed", "_mark_point", "_ck_assert_int",
                         "_ck_assert_uint", "_ck_assert_str", "_ck_assert_mem", "_ck_assert_ptr",
                         "_ck_assert_ptr_null", "_ck_assert_floating", "_ck_assert_floating_op_tol",
                         "_ck_assert_floating_absdiff_op_tol", "_ck_x", "_ck_y"),
    .symbols = WORDS("_ck_*", "_mark_point", "_tcase_add_test", "tcase_set_tags", "srunner_*",
                     "tr_msg", "tr_lno"),
    .read_values = read_check_values,
};

// lang/native/trust.c keeps a student's header from its many inner macros.
static const struct framework criterion_framework = {
    .name = "Criterion",
    .headers = WORDS("criterion/*.h"),
    .inclusion = "#include <criterion/criterion.h>\n",
    .library = "criterion",
    .adapter = criterion_adapter,
    .run_alone = "__judge_unit_run_criterion",
    .amendment = "\n#ifdef cr_assert_op_\n#undef cr_assert_op_\n"
                 "#define cr_assert_op_ __JUDGE_UNIT_CRITERION_OP\n#endif",
    .needs_folder = true,
    .needs_processes = true, // it redirects through pipes, and a test may be meant to die
    .has_own_runner = true,
    .intercepts_helpers = true,
    .interception = WORDS(
        "criterion_internal_test_setup", "__judge_unit_criterion_set_up",
        "criterion_internal_test_main", "__judge_unit_criterion_body",
        "criterion_internal_test_teardown", "__judge_unit_criterion_tear_down",
        "criterion_send_assert", "__judge_unit_criterion_assert", "cri_assert_node_send",
        "__judge_unit_criterion_node", "cri_asserts_passed_incr", "__judge_unit_criterion_passed",
        "criterion_abort_test", "__judge_unit_criterion_abort", "criterion_test_die",
        "__judge_unit_criterion_die", "criterion_skip_test", "__judge_unit_criterion_skip",
        "criterion_current_test", "__judge_unit_criterion_test", "criterion_current_suite",
        "__judge_unit_criterion_suite", "cr_log", "__judge_unit_criterion_log", "cr_malloc",
        "__judge_unit_criterion_malloc", "cr_calloc", "__judge_unit_criterion_calloc", "cr_realloc",
        "__judge_unit_criterion_realloc", "cr_free", "__judge_unit_criterion_free"),
    .macros = WORDS("cr_*", "Test", "TestSuite", "ParameterizedTest*"),
    .inner_names =
        WORDS("sentinel_", "compiler_", "lang_", "kind_", "param_", "identifier_", "file_", "line_",
              "init", "fini", "signal", "exit_code", "disabled", "description", "timeout", "data",
              "dummy", "full_stats", "eq", "ne", "lt", "le", "gt", "ge", "zero", "not", "all",
              "any", "none", "ieee_ulp_eq", "ieee_ulp_ne", "epsilon_eq", "epsilon_ne"),
    .symbols =
        WORDS("criterion_*", "cri_*", "cr_file_match_*", "cr_stdout_match_*", "cr_stderr_match_*",
              "cr_get_redirected_*", "cr_stream_*", "cr_user_mem_*", "cr_user_stream_*"),
    .read_values = xstrdup,
};

const struct framework *framework_of_header(const char *name) {
    static const struct framework *const frameworks[] = {&unity_framework,  &fixture_framework,
                                                         &cmocka_framework, &cunit_framework,
                                                         &check_framework,  &criterion_framework};
    for (size_t i = 0; i < COUNT(frameworks); i++)
        if (matches_one_of(name, frameworks[i]->headers))
            return frameworks[i];
    return NULL;
}
