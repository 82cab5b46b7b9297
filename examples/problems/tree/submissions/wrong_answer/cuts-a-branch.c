// mistake: replaced a whole branch
// hint: The new leaf goes below the nodes that are there. Do you stop going down too soon?
#include <stdlib.h>

struct TreeNode *plantKey(struct TreeNode *root, int key) {
    if (!root) {
        root = calloc(1, sizeof *root);
        root->val = key;
    } else if (key < root->val) {
        root->left = plantKey(NULL, key);
    } else if (key > root->val) {
        root->right = plantKey(root->right, key);
    }
    return root;
}
