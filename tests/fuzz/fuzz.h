// libFuzzer's entry point; scripts/fuzz builds one program from each C file here.
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
