// The driver's records, a program's answer, a generator's output and a case in the cache. The first
// byte picks the signature.
#include "../unit/signatures.h"
#include "fuzz.h"
#include "problem/declared/answer.h"
#include "value/codec.h"
#include "value/domain.h"
#include "value/value.h"

// All that the judge does with an answer must be safe on whatever it could read.
static void use(const struct signature *signature, const struct buffer *bytes) {
    AUTO_VALUE struct value value = {0};
    if (!answer_from_wire(signature, bytes, &value))
        return;
    json_decref(value_to_json(&value));
    free(value_describe(&value));
    AUTO_VALUE struct value copy = value_copy(&value);
    struct item_place place;
    if (!values_match(&value, &copy, &(struct leeway){.unordered_depth = 2}, &place))
        abort();
    AUTO_BUFFER struct buffer again = {0};
    answer_to_wire(&value, &again);
    if (again.length != bytes->length)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static struct signature signatures[COUNT(declarations)];
    if (!size)
        return 0;
    size_t index = data[0] % COUNT(declarations);
    struct signature *signature = &signatures[index];
    if (!signature->function.name)
        *signature = signature_from(declarations[index]);
    AUTO_BUFFER struct buffer bytes = {0};
    buffer_add_bytes(&bytes, data + 1, size - 1);
    use(signature, &bytes);

    struct blob records = blob_of_buffer(&bytes);
    AUTO_ANSWER struct answer returned = {0};
    AUTO_ANSWER struct answer printed = {0};
    answer_from_record(signature, &records, &returned);
    answer_from_output(signature, blob_of_buffer(&bytes), blob_of_buffer(&bytes), &printed);
    use(signature, &printed.bytes);

    AUTO_INPUT struct input from_text = {0};
    AUTO_INPUT struct input from_wire = {0};
    struct error error;
    input_from_text(signature, &bytes, &from_text, &error);
    input_from_wire(signature, &bytes, &from_wire);
    return 0;
}
