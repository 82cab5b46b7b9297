// Always steps to the better neighbour, and right on a tie.
// mistake: chose each step greedily
// hint: You seem to step to the better neighbour each time. A good room can lead into
// hint: deadly ones. What would you need to know about a neighbour to choose safely?
int calculateMinimumHP(int **dungeon, int dungeonSize, int *dungeonColSize) {
    int m = dungeonSize, n = dungeonColSize[0];
    int i = 0, j = 0, total = dungeon[0][0], lowest = total;
    while (i < m - 1 || j < n - 1) {
        if (j == n - 1 || (i < m - 1 && dungeon[i + 1][j] > dungeon[i][j + 1]))
            i++;
        else
            j++;
        total += dungeon[i][j];
        lowest = total < lowest ? total : lowest;
    }
    return lowest < 0 ? 1 - lowest : 1;
}
