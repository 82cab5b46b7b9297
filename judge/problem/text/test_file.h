// A test file as a program should see it, however it was saved.
#pragma once

#include "base/blob_store.h"

// -1 unless it is a plain file that can be read.
int test_file_open(const char *path, struct error *error);
// Stores the bytes as UTF-8 in which every line ends in "\n". With `keeps_bytes` only --encoding
// changes it, as that changes the strings in the sources too. A binary file is never changed.
bool test_bytes_store(struct blob bytes, bool keeps_bytes, struct blob_store *store,
                      struct blob *stored, struct error *error);
bool test_file_store(const char *path, bool keeps_bytes, struct blob_store *store,
                     struct blob *stored, struct error *error);
