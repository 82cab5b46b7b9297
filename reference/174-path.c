// Path hook for Dungeon Game: prints a best path, each room labelled with the health that the
// knight has on leaving it when he starts with the answer.

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int value;
    int need; // the least health with which he can enter this room and get through
} Room;

static int read_int(void) {
    char token[16];
    if (scanf("%15s", token) != 1)
        exit(1);
    return (int)strtol(token, NULL, 10);
}

static int min(int a, int b) {
    return a < b ? a : b;
}
static int max(int a, int b) {
    return a > b ? a : b;
}

int main(void) {
    int m = read_int();
    int n = read_int();
    if (m < 1 || n < 1)
        return 1;
    Room(*room)[n + 1] = calloc(m + 1, sizeof *room);
    if (!room)
        return 1;

    for (int i = 0; i <= m; i++)
        for (int j = 0; j <= n; j++)
            room[i][j] = (Room){.value = i < m && j < n ? read_int() : 0, .need = INT_MAX};
    room[m][n - 1].need = 1;
    for (int i = m - 1; i >= 0; i--)
        for (int j = n - 1; j >= 0; j--) {
            int after = min(room[i + 1][j].need, room[i][j + 1].need);
            room[i][j].need = max(1, after - room[i][j].value);
        }

    puts("health after each room");
    int health = room[0][0].need;
    for (int i = 0, j = 0; i < m;) {
        health += room[i][j].value;
        printf("%d %d %d\n", i, j, health);
        if (room[i][j + 1].need <= room[i + 1][j].need)
            j++;
        else
            i++;
    }
    free(room);
    return 0;
}
