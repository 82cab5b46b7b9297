// The bytes between the judge and the driver, in the host's byte order.
//
// Standard input holds any number of inputs: a wire_input, then for each parameter a wire_value
// and its items, row by row. Descriptor 3 gets one wire_answer for each.
#pragma once

#include <stdint.h>

#define WIRE_ANSWERS 3
#define WIRE_MAX_VALUES 8
#define WIRE_ANSWER_MARK UINT64_C(0x9E52455753E14A55)
// How a sanitizer build exits once it has reported a fault.
#define WIRE_SANITIZER_STATUS 86

struct wire_input {
    int64_t value_count;
    int64_t varied_constant; // for a known-wrong solution's `vary:` constant
};

struct wire_value {
    int32_t rank, item_size, rows, cols;
};

struct wire_answer {
    uint64_t mark;
    int64_t answer;
};
