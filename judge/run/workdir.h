// A fresh working folder for one run: filled before it, and read back after it. What the program
// left there is a stranger's work, so no link in it is ever followed.
#pragma once

#include "base/blob.h"
#include "base/scratch.h"
#include "sandbox/sandbox.h"

struct workdir {
    struct scratch *folder; // its path is the job's `folder`
    char *path;             // that path, or one that leads to `adopted`; NULL if there is neither
    int adopted;            // in place of `folder`, a descriptor of the folder that a tree has left
    int files;              // how much was put there, folders included
    int64_t bytes;
};
#define AUTO_WORKDIR AUTO(workdir_remove)

// Makes a folder with copies of the files. Their names are relative, and may lead through folders.
// A name that ends in a slash is that of an empty folder.
bool workdir_make(const struct named_blob files[], size_t count, struct workdir *workdir,
                  struct error *error);
// Takes the descriptor of a tree's folder, which can then be read like any other.
void workdir_adopt(struct workdir *workdir, int folder);
// The limits, with room added for what was put there, so that they bound what the program adds.
struct limits workdir_limits(const struct workdir *workdir, struct limits limits);
// Opens a plain file for reading, once the program has ended. `file` is -1 if there is none of
// that name. False if the host failed.
bool workdir_open(const struct workdir *workdir, const char *name, int *file, struct error *error);
void workdir_remove(struct workdir *workdir);

// The part of the disk that one run may fill. A program is told of a full disk and the judge is
// not, so a failure counts only if the disk had this room. {0} is none.
struct room {
    int64_t bytes, files;
    bool was_short; // the disk had less when the run began
};
#define AUTO_ROOM AUTO(room_release)

// On a small disk, this waits until the other runs have released theirs. A thread may hold only
// one.
struct room room_reserve(const struct named_blob given[], size_t count, int64_t added_bytes,
                         int added_files);
void room_release(struct room *room);
// Removes the folder, and fails if the disk lacked the room before the run, or lacks it now.
bool room_confirm(const struct room *room, struct workdir *workdir, struct error *error);
