// Whatever a call prints, its parts and their alignment account for every byte of both texts.
#include "check.h"
#include "explain/findings/printed_text.h"

static void add_pieces(struct random *random, const char *const pieces[], size_t count,
                       struct buffer *text) {
    for (int64_t left = random_below(random, 7); left > 0; left--)
        buffer_add(text, pieces[random_below(random, (int64_t)count)]);
}

static void add_output(struct random *random, struct buffer *text) {
    static const char *const pieces[] = {"Sum", "sum", "is", " ",   " ",    "\n", ":",
                                         ".",   "-",   "7",  "1.5", "1.50", "é"};
    add_pieces(random, pieces, COUNT(pieces), text);
}

static bool every_byte_is_paired(struct random *random) {
    static const char *const pieces[] = {"Sum", " ",     "\\n", ":", ".",
                                         "%d",  "%5.2f", "%s",  "%", "\" \""};
    AUTO_BUFFER struct buffer text = {0}, expected = {0}, printed = {0}, wanted = {0};
    buffer_add(&text, "int main(void) { printf(\"");
    add_pieces(random, pieces, COUNT(pieces), &text);
    buffer_add(&text, "\", x); }");
    AUTO_SOURCE struct source source = source_from_bytes("a.c", text.data, text.length);
    AUTO_STRINGS struct strings built = {0};
    strings_add(&built, source.name);
    AUTO(code_free) struct code code = code_read(&source, &built, NULL);
    size_t call = 1;
    while (!code_is(&code, call, "printf"))
        call++;
    AUTO_OBSERVATION struct observation seen = {0};
    for (int64_t left = random_below(random, 4); left > 0; left--) {
        size_t offset = seen.output.length;
        add_output(random, &seen.output);
        if (seen.output.length > offset)
            *PUSH(seen.printings, seen.printing_count) =
                (struct printing){call, offset, seen.output.length - offset};
    }
    const char *output = buffer_string(&seen.output);
    if (random_below(random, 4))
        add_output(random, &expected);
    else
        buffer_add(&expected, output);
    AUTO_PARTS struct parts parts = parts_of_output(&code, &seen);
    int64_t work = INT32_MAX;
    AUTO_ALIGNMENT struct alignment alignment =
        align_output(&seen, &parts, buffer_string(&expected),
                     &(struct comparison){.mode = COMPARE_EXACT}, &work);
    for (size_t i = 0; i < alignment.count; i++) {
        const struct pairing *pairing = &alignment.items[i];
        if (pairing->change != CHANGE_INSERT)
            buffer_add_bytes(&printed, pairing->printed.text, pairing->printed.length);
        if (pairing->change != CHANGE_REMOVE)
            buffer_add_bytes(&wanted, pairing->wanted.text, pairing->wanted.length);
    }
    REQUIRE(equal(buffer_string(&printed), alignment.silenced_count ? "" : output));
    REQUIRE(equal(buffer_string(&wanted), buffer_string(&expected)));
    struct slips slips =
        slips_of(&alignment, &(struct surroundings){.code = &code, .input = "", .answers = &built});
    free(slips.items);
    bool is_faultless = !slips.count && !slips.leave_more && !alignment.silenced_count;
    REQUIRE(is_faultless == equal(output, buffer_string(&expected)));
    return true;
}

int main(void) {
    static const struct property properties[] = {
        {"every byte of an output and of its answer is paired", every_byte_is_paired, 3000},
    };
    return check_all(properties, COUNT(properties));
}
