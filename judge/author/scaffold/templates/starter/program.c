{{#uses_bool}}
#include <stdbool.h>
{{/uses_bool}}
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

{{#uses_string}}
void readLine(char** line) {
    int length = 0, c;
    *line = malloc(1);
    while ((c = getchar()) != '\n' && c != EOF) {
        if ((length & (length + 1)) == 0)
            *line = realloc(*line, 2 * length + 2);
        (*line)[length++] = (char)c;
    }
    (*line)[length] = '\0';
}

{{/uses_string}}
{{#uses_list}}
struct ListNode {
    int val;
    struct ListNode* next;
};

void readList(struct ListNode** link) {
    int count;
    scanf("%d", &count);
    getchar(); // the end of the line
    for (*link = NULL; count > 0; count--, link = &(*link)->next) {
        *link = calloc(1, sizeof **link);
        scanf("%d", &(*link)->val);
    }
    getchar(); // the end of the line
}

void printList(const struct ListNode* head) {
    const struct ListNode* node;
    int count = 0;
    for (node = head; node; node = node->next)
        count++;
    printf("%d\n", count);
    for (node = head; node; node = node->next)
        printf("%d ", node->val);
    printf("\n");
}

{{/uses_list}}
{{#uses_cycle}}
// Links the last node back to the one at index pos, unless that is -1.
void readCycle(struct ListNode* head) {
    struct ListNode* last = head;
    int pos;
    scanf("%d", &pos);
    getchar(); // the end of the line
    if (pos < 0)
        return;
    while (last->next)
        last = last->next;
    while (pos-- > 0)
        head = head->next;
    last->next = head;
}

{{/uses_cycle}}
{{#uses_tree}}
struct TreeNode {
    int val;
    struct TreeNode* left;
    struct TreeNode* right;
};

// A tree is written level by level, with null for a missing child.
void readTree(struct TreeNode** root) {
    struct TreeNode*** links;
    int count, waiting = 1, i;
    char word[16];
    scanf("%d", &count);
    getchar(); // the end of the line
    links = malloc((2 * count + 1) * sizeof *links);
    links[0] = root;
    *root = NULL;
    for (i = 0; i < count; i++) {
        scanf("%15s", word);
        if (strcmp(word, "null") != 0) {
            struct TreeNode* node = *links[i] = calloc(1, sizeof *node);
            node->val = atoi(word);
            links[waiting++] = &node->left;
            links[waiting++] = &node->right;
        }
    }
    getchar(); // the end of the line
    free(links);
}

int countNodes(const struct TreeNode* root) {
    return root ? 1 + countNodes(root->left) + countNodes(root->right) : 0;
}

void printTree(const struct TreeNode* root) {
    const struct TreeNode** queue = malloc((2 * countNodes(root) + 1) * sizeof *queue);
    int count = 1, i;
    queue[0] = root;
    for (i = 0; i < count; i++)
        if (queue[i]) {
            queue[count++] = queue[i]->left;
            queue[count++] = queue[i]->right;
        }
    while (count > 0 && !queue[count - 1])
        count--;
    printf("%d\n", count);
    for (i = 0; i < count; i++)
        if (queue[i])
            printf("%d ", queue[i]->val);
        else
            printf("null ");
    printf("\n");
    free(queue);
}

{{/uses_tree}}
int main(void) {
{{#class}}
    int {{&calls}};
    char {{&method}}[80];
{{/class}}
{{&body}}
{{#class}}
    scanf("%d", &{{&calls}});
    while ({{&calls}}-- > 0) {
        scanf("%79s", {{&method}});
        getchar(); // the end of the line
{{#methods}}
        if (strcmp({{&method}}, "{{&name}}") == 0) {
{{&body}}
        }
{{/methods}}
    }
{{/class}}
    return 0;
}
