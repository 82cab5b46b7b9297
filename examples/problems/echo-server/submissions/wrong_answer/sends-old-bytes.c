// It sends each line as a string, and so with what a longer line left after them.
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static void serve(int client) {
    char line[4096] = {0};
    size_t length = 0;
    while (length < sizeof line - 1 && read(client, &line[length], 1) > 0) {
        if (line[length++] != '\n')
            continue;
        send(client, line, strlen(line), MSG_NOSIGNAL);
        length = 0;
    }
    close(client);
}

int main(int argc, char *argv[]) {
    if (argc != 2)
        return 2;
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(atoi(argv[1])),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) != 0 || listen(listener, 8) != 0) {
        perror("server");
        return 1;
    }
    puts("ready");
    fflush(stdout);
    for (;;)
        serve(accept(listener, NULL, NULL));
}
