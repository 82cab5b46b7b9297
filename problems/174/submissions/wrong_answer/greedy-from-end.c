// Walks back from the last room, always to the better neighbour.
static int max(int a, int b) { return a > b ? a : b; }

int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int i = dungeonSize - 1, j = dungeonColSize[0] - 1, need = max(1, 1 - dungeon[i][j]);
    while (i > 0 || j > 0) {
        if (j == 0 || (i > 0 && dungeon[i - 1][j] > dungeon[i][j - 1]))
            i--;
        else
            j--;
        need = max(1, need - dungeon[i][j]);
    }
    return need;
}
