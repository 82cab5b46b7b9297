// The judge defines struct TreeNode, with `val`, `left` and `right`.
#include <stdlib.h>

struct TreeNode *plantKey(struct TreeNode *root, int key) {
    if (!root) {
        root = calloc(1, sizeof *root);
        root->val = key;
    } else if (key < root->val) {
        root->left = plantKey(root->left, key);
    } else if (key > root->val) {
        root->right = plantKey(root->right, key);
    }
    return root;
}
