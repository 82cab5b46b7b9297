#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

static void serve(int client) {
    char bytes[4096];
    ssize_t count;
    while ((count = read(client, bytes, sizeof bytes)) > 0)
        send(client, bytes, count, MSG_NOSIGNAL);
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
