// No program can make a link or a pipe in its folder, so these are planted from outside.
#include "run/workdir.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "check.h"

static bool finds(const struct workdir *workdir, const char *name) {
    struct error error;
    AUTO_CLOSE int file = -1;
    return workdir_open(workdir, name, &file, &error) && file >= 0;
}

static bool no_link_is_followed(struct random *random) {
    (void)random;
    struct error error;
    const struct named_blob secret = {.name = "inner/secret", .bytes = blob_of_bytes("42", 2)};
    AUTO_WORKDIR struct workdir outside = {0};
    AUTO_WORKDIR struct workdir workdir = {0};
    REQUIRE(workdir_make(&secret, 1, &outside, &error));
    REQUIRE(workdir_make(NULL, 0, &workdir, &error));
    AUTO_FREE char *target = path_join(outside.folder->path, secret.name);
    REQUIRE(chdir(workdir.folder->path) == 0);
    REQUIRE(symlink(target, "file") == 0);
    REQUIRE(symlink(outside.folder->path, "folder") == 0);
    REQUIRE(mkfifo("pipe", 0600) == 0);
    REQUIRE(access("file", R_OK) == 0 && access("folder/inner/secret", R_OK) == 0);
    REQUIRE(chdir("/") == 0);

    REQUIRE(!finds(&workdir, "file"));
    REQUIRE(!finds(&workdir, "folder/inner/secret"));
    REQUIRE(!finds(&workdir, "pipe"));
    workdir_remove(&workdir);
    REQUIRE(finds(&outside, secret.name));
    return true;
}

static bool no_name_leads_out(struct random *random) {
    (void)random;
    struct error error;
    AUTO_WORKDIR struct workdir workdir = {0};
    REQUIRE(!workdir_make(&(struct named_blob){.name = "a/../b"}, 1, &workdir, &error));
    REQUIRE(error.kind == ERROR_INPUT);
    return true;
}

int main(void) {
    const struct property properties[] = {
        {"a link in a working folder is followed neither to read nor to remove",
         no_link_is_followed, 1},
        {"a file's name cannot climb out of a working folder", no_name_leads_out, 1},
    };
    return check_all(properties, COUNT(properties));
}
