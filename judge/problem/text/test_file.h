// A test file as a program should see it, however it was saved.
#pragma once

#include "base/blob_store.h"
#include "base/digest.h"

// -1 unless it is a plain file that can be read.
int test_file_open(const char *path, struct error *error);
// Stores the bytes as UTF-8 in which every line ends in "\n". With `keeps_bytes` only --encoding
// changes it, as that changes the strings in the sources too. A binary file is never changed:
// that is one which holds a NUL byte, and is not text in UTF-16 or UTF-32.
bool test_bytes_store(struct blob bytes, bool keeps_bytes, struct blob_store *store,
                      struct blob *stored, struct error *error);
// Stores a file in both those ways, and only once where they agree. `repaired` may be NULL.
bool test_file_store(const char *path, struct blob_store *store, struct blob *repaired,
                     struct blob *saved, struct error *error);
// Whether it starts with a byte order mark.
bool test_file_has_mark(struct blob bytes);
// False, with errno, if the bytes cannot be read.
bool test_bytes_digest(struct blob bytes, struct digest *digest);
