// Walks back from the last cell, always to the cheaper neighbour, and left on a tie.
// mistake: chose each step greedily
// hint: You seem to step to the cheaper neighbour each time. A cheap step can lead
// hint: into dear cells. What would you need to know about a neighbour to choose safely?
int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int i = gridSize - 1, j = gridColSize[0] - 1, sum = grid[i][j];
    while (i > 0 || j > 0) {
        if (j == 0 || (i > 0 && grid[i - 1][j] < grid[i][j - 1]))
            i--;
        else
            j--;
        sum += grid[i][j];
    }
    return sum;
}
