// Folders of files under $XDG_CACHE_HOME/judge, named by a key of all that went into them.
// An entry appears whole, by rename, and is checked against its checksum whenever it is opened.
// So a cache that is shared, corrupt or unwritable costs time and never changes a result.
// Entries that were not used for 30 days are removed, unless the cache holds a file named "keep".
#pragma once

#include "base/digest.h"
#include "base/scratch.h"

struct cache_entry {
    char *path;
    struct scratch *stand_in; // holds the files when the cache cannot
};
#define AUTO_CACHE_ENTRY AUTO(cache_close)

struct cache_recipe {
    const char *kind;
    struct hash key;
    // Writes the entry's files into an empty folder.
    bool (*fill)(const char *folder, void *context, struct error *error);
    // Optional: false if a stored entry is out of date in a way that the key cannot tell.
    bool (*is_current)(const char *folder);
    void *context;
};

// Finds or makes the cache's folder. It must be one that only this user can write, since entries
// hold code that gets run. The error says why there is none.
bool cache_locate(char **root, struct error *error);
bool cache_open(const struct cache_recipe *recipe, struct cache_entry *entry, struct error *error);
void cache_close(struct cache_entry *entry);
