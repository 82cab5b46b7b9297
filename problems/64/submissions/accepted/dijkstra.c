// Dijkstra's algorithm on a skew heap. A cell costs the same from either side, so the first sum
// that reaches it is final.
typedef struct Node {
    int sum, i, j;
    bool reached;
    struct Node *left, *right;
} Node;

static Node *meld(Node *a, Node *b) {
    if (!a || !b)
        return a ? a : b;
    if (b->sum < a->sum)
        return meld(b, a);
    Node *melded = meld(a->right, b);
    a->right = a->left;
    a->left = melded;
    return a;
}

static Node *reach(Node *heap, Node *node, int sum, int i, int j) {
    if (node->reached)
        return heap;
    *node = (Node){sum, i, j, true};
    return meld(heap, node);
}

int minPathSum(int **grid, int gridSize, int *gridColSize) {
    int m = gridSize, n = gridColSize[0];
    Node(*node)[n] = calloc(m, sizeof *node);
    for (Node *heap = reach(NULL, &node[0][0], grid[0][0], 0, 0); heap;) {
        int sum = heap->sum, i = heap->i, j = heap->j;
        heap = meld(heap->left, heap->right);
        if (i + 1 < m)
            heap = reach(heap, &node[i + 1][j], sum + grid[i + 1][j], i + 1, j);
        if (j + 1 < n)
            heap = reach(heap, &node[i][j + 1], sum + grid[i][j + 1], i, j + 1);
    }
    return node[m - 1][n - 1].sum;
}
