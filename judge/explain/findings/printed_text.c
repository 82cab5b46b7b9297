// Names the line whose printing is wrong: a slip of format, text that is no part of the answer, a
// string that does not end, or a printing that was never reached.
#include "explain/findings/printed_text.h"

#include "explain/explain.h"
#include "problem/declared/answer.h"
#include "problem/patterns.h"

#define MAX_READ_BYTES (64 * KIB)
#define ALIGNMENT_WORK 12000000
enum {
    COMPARED_ANSWERS = 40,
    COMPARED_BYTES = 8 * KIB, // of each
    SURVEYED_CASES = 12,
    COUNTED_CASES = 40,
    MAX_NAMED_SLIPS = 3,
};

// The submission's printing on the failing case.
struct inquiry {
    struct subject *subject;
    const struct problem *problem;
    struct observation seen;
    struct comparison comparison;
    bool expects_one_text; // otherwise only text that is extra can be told from a wrong answer
    struct buffer input;
    struct strings answers;
    struct parts parts;
    struct alignment alignment;
    struct slips slips;
    int64_t work;
};

static void inquiry_free(struct inquiry *inquiry) {
    observation_free(&inquiry->seen);
    buffer_free(&inquiry->input);
    strings_free(&inquiry->answers);
    parts_free(&inquiry->parts);
    alignment_free(&inquiry->alignment);
    free(inquiry->slips.items);
}

static bool read_start(struct blob blob, struct buffer *text, struct error *error) {
    return blob_read(blob_part(blob, 0, MAX_READ_BYTES), text) ||
           fail_errno(error, ERROR_HOST, "cannot read a case");
}

static bool read_answer(const struct problem *problem, const struct testcase *testcase,
                        struct buffer *text, struct error *error) {
    if (checker_of(problem) != CHECKER_VALUES)
        return read_start(testcase->answer, text, error);
    if (testcase->answer.length <= MAX_READ_BYTES)
        answer_print(&problem->signature, testcase->answer, text);
    return true;
}

static bool read_cases(struct inquiry *inquiry, struct error *error) {
    const struct subject *subject = inquiry->subject;
    size_t count = inquiry->problem->case_count, stride = subject_stride(subject, COMPARED_ANSWERS);
    for (size_t i = 0; i < count + stride; i += stride) {
        AUTO_BUFFER struct buffer answer = {0};
        if (!read_answer(inquiry->problem,
                         i < count ? &subject->result->suite->cases[i] : subject->failing_case,
                         &answer, error))
            return false;
        buffer_truncate(&answer, i < count ? MIN(answer.length, COMPARED_BYTES) : answer.length);
        strings_add(&inquiry->answers, buffer_string(&answer));
    }
    return read_start(subject->failing_case->input, &inquiry->input, error);
}

static const char *failing_answer(const struct inquiry *inquiry) {
    return inquiry->answers.items[inquiry->answers.count - 1];
}

// The answer or, where its lines are looked for, the one that was not found. It may be NULL.
static char *wanted_text(const struct inquiry *inquiry) {
    const struct mismatch *mismatch = &inquiry->subject->failure->ruling.mismatch;
    const char *answer = failing_answer(inquiry);
    if (!comparison_searches(&inquiry->comparison))
        return xstrdup(answer);
    AUTO_BUFFER struct buffer rest = {0};
    struct answer_line line = {0};
    buffer_add(&rest, answer + MIN((size_t)mismatch->expected_at, strlen(answer)));
    if (mismatch->absence != ABSENCE_WHOLLY || !answer_next_line(&rest, &line))
        return NULL;
    return inquiry->comparison.mode == COMPARE_REGEX ? pattern_example(&line)
                                                     : xstrndup(line.text, line.length);
}

// On a terminal, what is judged may lack the prompts, or have the typed lines too. The printings of
// a run without one are looked for in it, and each typed line becomes a printing with no place.
static void place_printings(const struct observation *plain, const char *typed, bool drops_prompts,
                            struct observation *judged) {
    const char *output = buffer_string(&judged->output);
    size_t offset = 0;
    for (size_t i = 0; i < plain->printing_count || *typed;) {
        struct printing printing =
            i < plain->printing_count ? plain->printings[i] : (struct printing){0};
        size_t line = strcspn(typed, "\n");
        if (line && !strncmp(output + offset, typed, line) && output[offset + line] == '\n') {
            printing = (struct printing){.length = line + 1};
            typed += line + !!typed[line];
        } else if (i++ >= plain->printing_count) {
            return;
        } else if (printing.length > judged->output.length - offset ||
                   memcmp(output + offset, plain->output.data + printing.offset, printing.length) !=
                       0) {
            if (!drops_prompts)
                return;
            continue;
        }
        printing.offset = offset;
        offset += printing.length;
        *PUSH(judged->printings, judged->printing_count) = printing;
    }
}

static bool observe_printing(struct subject *subject, const struct testcase *testcase,
                             struct observation *seen, struct error *error) {
    const struct problem *problem = subject->solution.problem;
    if (!observe(subject, testcase, seen, error))
        return false;
    if (!problem->echoes && !problem->ignores_prompts)
        return true;
    struct problem without_terminal = *problem;
    without_terminal.echoes = without_terminal.ignores_prompts = false;
    AUTO_OBSERVATION struct observation plain = {0};
    subject->solution.problem = &without_terminal;
    bool ran = observe(subject, testcase, &plain, error);
    subject->solution.problem = problem;
    AUTO_BUFFER struct buffer typed = {0};
    if (!ran || (problem->echoes && !read_start(testcase->input, &typed, error)))
        return false;
    place_printings(&plain, buffer_string(&typed), problem->ignores_prompts, seen);
    return true;
}

// What other cases say of a call that this one would do better without.
struct extra_call {
    bool is_needed;     // it prints on a case that passes, or prints a part of some answer
    bool is_optional;   // on some case it prints nothing
    bool is_only_fault; // on some case, nothing but the format is wrong without it
};

struct survey {
    struct extra_call calls[MAX_SILENCED];
    bool *prints_rightly; // for each token, whether it is a place that printed on a passing case
};

static void survey_free(struct survey *survey) {
    free(survey->prints_rightly);
}

static bool has_printed(const struct observation *seen, size_t call) {
    for (size_t i = 0; i < seen->printing_count; i++)
        if (seen->printings[i].at == call && seen->printings[i].length)
            return true;
    return false;
}

static bool has_right_values(const struct alignment *alignment) {
    for (size_t i = 0; i < alignment->count; i++) {
        const struct pairing *pairing = &alignment->items[i];
        if (pairing->change >= CHANGE_REPLACE &&
            (pairing->printed.is_value || pairing->wanted.kind >= PART_WORD))
            return false;
    }
    return alignment->count;
}

// One value may be right by chance.
static bool prints_expected(const struct alignment *alignment, const struct observation *seen,
                            size_t call) {
    size_t right = 0;
    for (size_t i = 0; i < alignment->count; i++) {
        const struct part *part = &alignment->items[i].printed;
        if (alignment->items[i].change == CHANGE_NONE && part->kind >= PART_WORD &&
            seen->printings[part->printing].at == call)
            right += part->is_value ? 1 : 2;
    }
    return right > 1;
}

static bool survey_case(struct inquiry *inquiry, size_t index, struct survey *survey,
                        struct error *error) {
    struct subject *subject = inquiry->subject;
    const struct testcase *testcase = &subject->result->suite->cases[index];
    bool passes = subject->result->cases[index].verdict == VERDICT_AC;
    if (!passes &&
        (!inquiry->alignment.silenced_count || subject->result->cases[index].verdict != VERDICT_WA))
        return true;
    AUTO_OBSERVATION struct observation seen = {0};
    AUTO_BUFFER struct buffer answer = {0};
    if (!observe_printing(subject, testcase, &seen, error) ||
        !read_answer(inquiry->problem, testcase, &answer, error))
        return false;
    AUTO_PARTS struct parts parts = parts_of_output(&subject->code, &seen);
    for (size_t i = 0; passes && i < parts.count; i++)
        survey->prints_rightly[parts.items[i].place] = true;
    AUTO_ALIGNMENT struct alignment alignment = {0};
    if (!passes)
        alignment = align_output(&seen, &parts, buffer_string(&answer), &inquiry->comparison,
                                 &inquiry->work);
    for (size_t i = 0; seen.is_made && i < inquiry->alignment.silenced_count; i++) {
        size_t at = inquiry->alignment.silenced[i];
        struct extra_call *call = &survey->calls[i];
        bool is_silenced = alignment_silences(&alignment, at);
        if (!has_printed(&seen, at))
            call->is_optional = true;
        else if (passes || (!is_silenced && (has_right_values(&alignment) ||
                                             prints_expected(&alignment, &seen, at))))
            call->is_needed = true;
        call->is_only_fault |= is_silenced && has_right_values(&alignment);
    }
    return true;
}

// Half of the runs are for cases that pass, however few those are.
static bool survey_cases(struct inquiry *inquiry, struct survey *survey, struct error *error) {
    const struct subject *subject = inquiry->subject;
    size_t stride = subject_stride(subject, SURVEYED_CASES), passing = 0;
    survey->prints_rightly = xcalloc(subject->code.count, sizeof *survey->prints_rightly);
    for (size_t i = 0; i < inquiry->problem->case_count; i++) {
        bool passes = subject->result->cases[i].verdict == VERDICT_AC;
        if ((i % stride == 0 || (passes && passing++ < SURVEYED_CASES / 2)) &&
            !survey_case(inquiry, i, survey, error))
            return false;
    }
    return true;
}

enum extra_text {
    EXTRA_VALUES,
    EXTRA_SENTENCE,
    EXTRA_FOREIGN
};

// A sentence that some answer has is the right one at the wrong time.
static enum extra_text extra_text_of(const struct inquiry *inquiry, size_t call) {
    bool has_words = false;
    for (size_t i = 0; i < inquiry->answers.count; i++) {
        bool has_all = true;
        size_t printing = SIZE_MAX;
        for (size_t j = 0; has_all && j < inquiry->parts.count; j++) {
            const struct part *part = &inquiry->parts.items[j];
            if (part->printing > printing)
                break;
            if (part->is_value || part->kind != PART_WORD ||
                inquiry->seen.printings[part->printing].at != call)
                continue;
            printing = part->printing;
            has_words = true;
            has_all = text_has_word(inquiry->answers.items[i], part);
        }
        if (has_all)
            return has_words ? EXTRA_SENTENCE : EXTRA_VALUES;
    }
    return EXTRA_FOREIGN;
}

static bool prints_an_answer(const struct alignment *alignment) {
    for (size_t i = 0; i < alignment->count; i++)
        if (alignment->items[i].printed.kind != PART_SPACE)
            return true;
    return false;
}

static bool is_extra(const struct inquiry *inquiry, const struct extra_call *call,
                     enum extra_text text) {
    if (call->is_needed || !prints_an_answer(&inquiry->alignment))
        return false;
    bool is_only_fault = has_right_values(&inquiry->alignment);
    if (text == EXTRA_FOREIGN)
        return is_only_fault || !call->is_optional;
    if (text == EXTRA_VALUES && is_only_fault)
        return true;
    return !call->is_optional && (is_only_fault || call->is_only_fault);
}

static bool passes_in_silence(const struct inquiry *inquiry, const struct testcase *testcase,
                              bool *passes, struct error *error) {
    AUTO_OBSERVATION struct observation seen = {0};
    if (!observe_printing(inquiry->subject, testcase, &seen, error))
        return false;
    AUTO_BUFFER struct buffer rest = {0};
    const char *output = buffer_string(&seen.output);
    size_t done = 0;
    for (size_t i = 0; i < seen.printing_count; i++) {
        const struct printing *printing = &seen.printings[i];
        if (!alignment_silences(&inquiry->alignment, printing->at))
            continue;
        buffer_add_bytes(&rest, output + done, printing->offset - done);
        done = printing->offset + printing->length;
    }
    buffer_add_bytes(&rest, output + done, seen.output.length - done);
    return output_is_right(inquiry->problem, testcase, blob_of_buffer(&rest), passes, error);
}

// Adds nothing if the extra text is not the only fault of any case.
static bool count_passes(const struct inquiry *inquiry, struct buffer *message,
                         struct error *error) {
    const struct result *result = inquiry->subject->result;
    size_t count = inquiry->problem->case_count, tried = 0, passed = 0, gained = 0;
    bool has_flood = false; // The extra text may be why, but the rest of that output is lost.
    for (; tried < MIN(count, COUNTED_CASES) && !budget_is_spent(&inquiry->subject->budget);
         tried++) {
        bool passes = false;
        if (result->cases[tried].verdict == VERDICT_WA &&
            !passes_in_silence(inquiry, &result->suite->cases[tried], &passes, error))
            return false;
        has_flood |= result->cases[tried].verdict == VERDICT_OLE;
        gained += passes;
        passed += passes || result->cases[tried].verdict == VERDICT_AC;
    }
    if (gained)
        buffer_printf(
            message, " Without %s, the program would pass %s%zu of %s%zu cases.",
            inquiry->alignment.silenced_count > 1 ? "the extra text that is named here" : "it",
            has_flood ? "at least " : "", passed, tried < count ? "the first " : "", tried);
    return true;
}

static bool has_one_line_answers(const struct inquiry *inquiry) {
    for (size_t i = 0; i < inquiry->answers.count; i++) {
        const char *end = strchrnul(inquiry->answers.items[i], '\n');
        if (end[strspn(end, "\r\n")])
            return false;
    }
    return true;
}

static bool add_extra_calls(const struct inquiry *inquiry, const struct survey *survey,
                            struct findings *found, struct error *error) {
    const struct alignment *alignment = &inquiry->alignment;
    bool is_named[MAX_SILENCED] = {0};
    size_t sentence = 0; // the first call that prints one of the answers at the wrong time
    for (size_t i = 0; alignment->silenced_count && i < inquiry->seen.printing_count; i++) {
        size_t at = inquiry->seen.printings[i].at, index = 0;
        while (index < alignment->silenced_count && alignment->silenced[index] != at)
            index++;
        if (index == alignment->silenced_count || is_named[index])
            continue;
        is_named[index] = true;
        enum extra_text text = extra_text_of(inquiry, at);
        if (!is_extra(inquiry, &survey->calls[index], text)) {
            sentence = !sentence && text == EXTRA_SENTENCE ? at : sentence;
            continue;
        }
        AUTO_BUFFER struct buffer message = {0};
        buffer_add(&message, text == EXTRA_VALUES
                                 ? "What this prints is not part of the answer, and a debug print "
                                   "counts as output too."
                                 : "This prints text that is not part of the answer, and a prompt, "
                                   "a label or a debug print counts as output too.");
        if (!found->count && !inquiry->slips.count && !count_passes(inquiry, &message, error))
            return false;
        finding_add(found, &inquiry->subject->code, at, FINDING_PROMPT, CONFIDENCE_CERTAIN, "%s",
                    message.data);
    }
    if (sentence && !found->count && alignment->count && !alignment->cost &&
        has_one_line_answers(inquiry))
        add_second_answer(&inquiry->subject->code, sentence,
                          inquiry->seen.printings[alignment->items->printed.printing].at, found);
    return true;
}

static void add_slip(const struct inquiry *inquiry, const struct slip *slip,
                     struct findings *found) {
    static const char *const phrases[SLIP_KINDS] = {
        [SLIP_EXTRA_WORDS] = "it has a label or a word that is not expected",
        [SLIP_MISSING_WORDS] = "a label or a word is missing",
        [SLIP_OTHER_WORD] = "a word is not the expected one",
        [SLIP_SPELLING] = "the spelling of a word differs",
        [SLIP_CASE] = "the letter case (capital or small) differs",
        [SLIP_EXTRA_NUMBER] = "it has a number that is not expected",
        [SLIP_MISSING_MARK] = "a punctuation mark is missing",
        [SLIP_EXTRA_MARK] = "there is a punctuation mark too many",
        [SLIP_OTHER_MARK] = "a punctuation mark is not the expected one",
        [SLIP_DECIMALS] = "a number has the wrong number of decimals",
        [SLIP_WHOLE_NUMBER] = "a number lacks its decimals (dividing two integers drops them)",
        [SLIP_DIGITS] = "a number has other leading zeros than expected",
        [SLIP_MISSING_SPACE] = "a space is missing",
        [SLIP_EXTRA_SPACE] = "there is a space too many",
        [SLIP_OTHER_SPACE] = "a tab and a space are mixed up",
        [SLIP_MISSING_NEWLINE] = "a newline (`\\n`) is missing",
        [SLIP_EXTRA_NEWLINE] = "there is a newline (`\\n`) where none is expected",
        [SLIP_SLASH_N] = "`/n` is printed as it stands, since a newline is written `\\n`",
    };
    bool has_label = slip->kinds[SLIP_EXTRA_WORDS], lacks_label = slip->kinds[SLIP_MISSING_WORDS];
    if (!inquiry->expects_one_text && !has_label)
        return;
    AUTO_STRINGS struct strings named = {0};
    for (enum slip_kind kind = 0; kind < SLIP_KINDS && named.count < MAX_NAMED_SLIPS; kind++) {
        // A label comes and goes with its spaces and its colon.
        bool is_of_label =
            (has_label && (kind == SLIP_EXTRA_MARK || kind == SLIP_EXTRA_SPACE)) ||
            (lacks_label && (kind == SLIP_MISSING_MARK || kind == SLIP_MISSING_SPACE));
        if (slip->kinds[kind] && !is_of_label && (inquiry->expects_one_text || !named.count))
            strings_add(&named, phrases[kind]);
    }
    AUTO_BUFFER struct buffer list = {0};
    for (size_t i = 0; i < named.count; i++)
        buffer_printf(&list, "%s%s",
                      !i                    ? ""
                      : i + 1 < named.count ? ", "
                                            : ", and ",
                      named.items[i]);
    bool is_of_words = false;
    for (enum slip_kind kind = 0; kind <= SLIP_OTHER_MARK; kind++)
        is_of_words |= slip->kinds[kind] && kind != SLIP_CASE;
    enum finding_kind kind = is_of_words ? FINDING_WORDING : FINDING_OUTPUT_FORMAT;
    finding_add(found, &inquiry->subject->code, slip->place,
                has_label && named.count == 1 ? FINDING_PROMPT : kind, CONFIDENCE_CERTAIN,
                "What this prints is not in the expected format: %s.", list.data);
}

static bool check_format(struct inquiry *inquiry, struct findings *found, bool *leaves_more,
                         struct error *error) {
    const struct code *code = &inquiry->subject->code;
    AUTO_FREE char *wanted = wanted_text(inquiry);
    if (!wanted || !inquiry->parts.count)
        return true;
    inquiry->alignment =
        align_output(&inquiry->seen, &inquiry->parts, wanted, &inquiry->comparison, &inquiry->work);
    inquiry->slips =
        slips_of(&inquiry->alignment,
                 &(struct surroundings){.code = code,
                                        .input = buffer_string(&inquiry->input),
                                        .answers = &inquiry->answers,
                                        .has_tolerance = inquiry->comparison.has_tolerance});
    *leaves_more = inquiry->slips.leave_more;
    // A line that is looked for may have been lined up with quite another one.
    if ((!inquiry->slips.count && !inquiry->alignment.silenced_count) ||
        (*leaves_more && comparison_searches(&inquiry->comparison)))
        return true;
    // Where prompts are ignored, the advice to remove them would mislead.
    if (inquiry->problem->ignores_prompts && inquiry->alignment.silenced_count)
        return true;
    AUTO(survey_free) struct survey survey = {0};
    if (!survey_cases(inquiry, &survey, error) || !add_extra_calls(inquiry, &survey, found, error))
        return false;
    // The rest was lined up without those calls, and means nothing if they belong.
    if (found->count < inquiry->alignment.silenced_count) {
        *leaves_more = true;
        return true;
    }
    for (size_t i = 0; i < inquiry->slips.count; i++) {
        const struct slip *slip = &inquiry->slips.items[i];
        if (slip->always_shows && survey.prints_rightly[slip->place])
            *leaves_more = true;
        else
            add_slip(inquiry, slip, found);
    }
    return true;
}

// Whether all the output is one call's, which printed the answer's fixed text each time.
static void check_repeats(const struct inquiry *inquiry, struct findings *found) {
    const struct observation *seen = &inquiry->seen;
    const char *answer = failing_answer(inquiry);
    size_t length = strcspn(answer, "\r\n");
    if (seen->printing_count < 2 || !inquiry->parts.count || inquiry->parts.items->is_value ||
        length < 2 || !has_one_line_answers(inquiry))
        return;
    for (size_t i = 0; i < seen->printing_count; i++) {
        const struct printing *printing = &seen->printings[i];
        if (printing->at != seen->printings->at || printing->length < length ||
            printing->length > length + 1 ||
            memcmp(seen->output.data + printing->offset, answer, length) != 0)
            return;
    }
    finding_add(found, &inquiry->subject->code, seen->printings->at, FINDING_SECOND_ANSWER,
                CONFIDENCE_CERTAIN,
                "This line prints the answer more than once. If it is in a loop, decide there, and "
                "print once the loop has ended.");
}

// Whether characters are stored in this array one by one, and a zero never is.
static bool is_never_ended(const struct code *code, const struct variable *array) {
    bool is_filled = false;
    for (size_t at = array->last + 1; at < code->count; at++) {
        if (!variable_is_at(code, at, array) || !code_is(code, at + 1, "[") ||
            !code_is(code, code_skip(code, at + 1), "="))
            continue;
        if (code_is_any(code, code_skip(code, at + 1) + 1, WORDS("0", "'\\0'", "NULL")))
            return false;
        is_filled = true;
    }
    return is_filled;
}

// A string that was shortened in place, and not ended, goes on with the end of what was read.
static void check_leftovers(const struct inquiry *inquiry, struct findings *found) {
    const struct code *code = &inquiry->subject->code;
    const struct mismatch *mismatch = &inquiry->subject->failure->ruling.mismatch;
    const char *answer = failing_answer(inquiry);
    const struct printing *printing = printing_of(&inquiry->seen, (size_t)mismatch->got_at);
    if (!mismatch->found || mismatch->absence || !printing ||
        printing->offset == (size_t)mismatch->got_at ||
        (size_t)mismatch->expected_at > strlen(answer) ||
        !strchr("\r\n", answer[mismatch->expected_at]))
        return;
    const char *tail = inquiry->seen.output.data + mismatch->got_at;
    size_t kept = (size_t)mismatch->got_at - printing->offset;
    size_t length = MIN(strcspn(tail, "\n"), printing->length - kept);
    AUTO_STRINGS struct strings read = {0};
    strings_split(&read, buffer_string(&inquiry->input), "\r\n");
    strings_split(&read, buffer_string(&inquiry->input), " \t\r\n");
    bool is_leftover = false;
    for (size_t i = 0; length && i < read.count; i++)
        is_leftover |=
            strlen(read.items[i]) == kept + length && !memcmp(read.items[i] + kept, tail, length);
    for (size_t at = printing->at; is_leftover && at <= printer_end(code, printing->at); at++) {
        const struct variable *array = variable_at(code, at);
        if (!array || !code_is(code, array->type, "char") || code_is(code, at + 1, "[") ||
            !is_never_ended(code, array))
            continue;
        AUTO_FREE char *name = code_text(code, at, at);
        finding_add(found, code, printing->at, FINDING_TERMINATOR, CONFIDENCE_CERTAIN,
                    "`%s` starts with the right characters, but goes on with old ones. A string "
                    "ends only at a `'\\0'`, and none is stored after its new last character.",
                    name);
        return;
    }
}

// Whether the answer has as many numbers as one call printed, with nothing between them. That is a
// slip even where the values are wrong, so that they cannot be lined up.
static void check_run_together(const struct inquiry *inquiry, struct findings *found) {
    const struct part *first = NULL, *last = NULL;
    size_t count = 0;
    for (size_t i = 0; i < inquiry->parts.count; i++) {
        const struct part *part = &inquiry->parts.items[i];
        if (part->kind == PART_SPACE)
            continue;
        first = first ? first : part;
        if (part->kind != PART_NUMBER || part->place != first->place ||
            (last && (part != last + 1 || part->printing == last->printing)))
            return;
        last = part;
        count++;
    }
    AUTO_STRINGS struct strings wanted = {0};
    strings_split(&wanted, failing_answer(inquiry), " \t\r\n");
    if (count > 2 && count == wanted.count && first->place)
        finding_add(found, &inquiry->subject->code, first->place, FINDING_OUTPUT_FORMAT,
                    CONFIDENCE_CERTAIN,
                    "The numbers that this prints run together, with no space or newline between "
                    "them.");
}

// A finding that the answer chooses would tell of a case that is not shown.
static const char *shown_answer(const struct inquiry *inquiry) {
    const struct problem *problem = inquiry->problem;
    size_t group = problem->cases[inquiry->subject->result->first_failure].group;
    return problem->groups[group].show == SHOW_VERDICTS ? "" : failing_answer(inquiry);
}

// The line is the one that printed at the first difference, or else the last that printed.
static void check_vocabulary(const struct inquiry *inquiry, struct findings *found) {
    const struct observation *seen = &inquiry->seen;
    const struct mismatch *mismatch = &inquiry->subject->failure->ruling.mismatch;
    const char *answer = shown_answer(inquiry);
    if (!mismatch->found || !inquiry->parts.count ||
        (size_t)mismatch->expected_at >= strlen(answer))
        return;
    size_t start = mismatch->expected_at;
    while (start && answer[start - 1] != '\n')
        start--;
    AUTO_FREE char *line = xstrndup(answer + start, strcspn(answer + start, "\n"));
    const struct printing *printing = printing_of(seen, (size_t)mismatch->got_at);
    if (cannot_print(inquiry->subject, line))
        finding_add(found, &inquiry->subject->code,
                    (printing ? printing : &seen->printings[seen->printing_count - 1])->at,
                    FINDING_MISSING_ANSWER, CONFIDENCE_CERTAIN,
                    "The expected output has a word that no line of the program can print, and on "
                    "this input this line prints in its place. Check that each answer in the "
                    "statement has a line that prints it, in the same words.");
}

static bool is_about_output(const struct subject *subject) {
    const struct judgement *failure = subject->failure;
    const struct problem *problem = subject->solution.problem;
    if (failure->verdict != VERDICT_WA || failure->response.run.interaction ||
        problem->kind->ignores_output || failure->ruling.file || failure->ruling.is_errors ||
        failure->ruling.is_binary || failure->response.run.prompt_hid_answer ||
        failure->ruling.mismatch.expected_at > MAX_READ_BYTES / 2 ||
        errors_went_to_output(problem, subject->failing_case, &failure->response.run))
        return false;
    return subject->solution.program->form == FORM_PROGRAM || checker_of(problem) != CHECKER_VALUES;
}

static bool inquire(struct subject *subject, struct findings *found, bool *leaves_more,
                    struct error *error) {
    const struct problem *problem = subject->solution.problem;
    const struct run *run = &subject->failure->response.run;
    const struct comparison *comparison = subject->failure->ruling.comparison;
    bool is_text = checker_of(problem) == CHECKER_TEXT && comparison;
    AUTO(inquiry_free)
    struct inquiry inquiry = {.subject = subject,
                              .problem = problem,
                              .comparison = is_text ? *comparison
                                                    : (struct comparison){.mode = COMPARE_TOKENS},
                              .expects_one_text = is_text && comparison->order == ORDER_FIXED,
                              .work = ALIGNMENT_WORK};
    AUTO_BUFFER struct buffer judged = {0};
    if (!observe_printing(subject, subject->failing_case, &inquiry.seen, error) ||
        !read_start(run->output, &judged, error) || !read_cases(&inquiry, error))
        return false;
    // The copy speaks for the judged program only if it printed the same.
    const struct buffer *output = &inquiry.seen.output;
    if (!inquiry.seen.is_made || !output->length != !judged.length ||
        memcmp(buffer_string(output), buffer_string(&judged), MIN(output->length, judged.length)) !=
            0)
        return true;
    if (!judged.length)
        return inquiry.seen.printing_count || problem->ignores_prompts ||
               find_unreached(subject, shown_answer(&inquiry), found, error);
    inquiry.parts = parts_of_output(&subject->code, &inquiry.seen);
    check_repeats(&inquiry, found);
    check_leftovers(&inquiry, found);
    if (!found->count && !check_format(&inquiry, found, leaves_more, error))
        return false;
    if (!found->count && inquiry.expects_one_text && !comparison_searches(comparison)) {
        *leaves_more = true;
        check_run_together(&inquiry, found);
        check_vocabulary(&inquiry, found);
    }
    return true;
}

bool find_in_printed_text(struct subject *subject, struct fault *fault, struct findings *findings,
                          struct error *error) {
    AUTO_FINDINGS struct findings found = {0};
    bool leaves_more = false;
    if (is_about_output(subject) && !inquire(subject, &found, &leaves_more, error))
        return false;
    const char *more = leaves_more ? " Something else in the output is wrong too." : "";
    if (!leaves_more && subject->form == FORM_DIFFERS_HERE)
        more = " Other cases fail in other ways too.";
    bool has_cause = false;
    for (size_t i = 0; i < findings->count; i++)
        has_cause |= findings->items[i].evidence != EVIDENCE_NONE;
    for (size_t i = 0; i < found.count; i++) {
        const struct finding *finding = &found.items[i];
        bool is_symptom =
            finding->kind == FINDING_NEVER_PRINTS || finding->kind == FINDING_SECOND_ANSWER ||
            finding->kind == FINDING_MISSING_ANSWER || finding->kind == FINDING_TERMINATOR;
        // A bug that a run has shown may account for the same difference.
        if (has_cause && (is_symptom || !leaves_more))
            continue;
        bool is_whole = !leaves_more && !is_symptom;
        bool is_cause = !i && !has_cause && (is_whole || !fault->kind || fault->is_incidental);
        struct finding *added =
            finding_add(findings, &subject->code, finding->at, finding->kind, CONFIDENCE_CERTAIN,
                        "%s%s", finding->message, is_cause && !is_symptom ? more : "");
        added->evidence = is_cause ? EVIDENCE_SEEN : EVIDENCE_NONE;
        added->leaves_more = leaves_more;
        fault->is_incidental |= is_cause && is_whole;
    }
    return true;
}
