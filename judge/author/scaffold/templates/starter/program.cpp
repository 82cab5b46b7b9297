#include <iostream>
#include <string>
#include <vector>
using namespace std;

{{#uses_list}}
struct ListNode {
    int val;
    ListNode* next;
    ListNode(int x = 0, ListNode* rest = nullptr) : val(x), next(rest) {}
};

void readList(ListNode*& head) {
    int count;
    cin >> count;
    cin.ignore(); // the end of the line
    head = nullptr;
    for (ListNode** link = &head; count > 0; count--, link = &(*link)->next) {
        *link = new ListNode;
        cin >> (*link)->val;
    }
    cin.ignore(); // the end of the line
}

void printList(const ListNode* head) {
    vector<int> values;
    for (; head; head = head->next)
        values.push_back(head->val);
    cout << values.size() << '\n';
    for (int value : values)
        cout << value << ' ';
    cout << '\n';
}

{{/uses_list}}
{{#uses_cycle}}
// Links the last node back to the one at index pos, unless that is -1.
void readCycle(ListNode* head) {
    int pos;
    cin >> pos;
    cin.ignore(); // the end of the line
    vector<ListNode*> nodes;
    for (; head; head = head->next)
        nodes.push_back(head);
    if (pos >= 0)
        nodes.back()->next = nodes[pos];
}

{{/uses_cycle}}
{{#uses_tree}}
struct TreeNode {
    int val;
    TreeNode *left, *right;
    TreeNode(int x = 0, TreeNode* l = nullptr, TreeNode* r = nullptr) : val(x), left(l), right(r) {}
};

// A tree is written level by level, with null for a missing child.
void readTree(TreeNode*& root) {
    int count;
    cin >> count;
    cin.ignore(); // the end of the line
    root = nullptr;
    vector<TreeNode**> links = {&root};
    for (int i = 0; i < count; i++) {
        string word;
        cin >> word;
        if (word != "null") {
            TreeNode* node = *links[i] = new TreeNode(stoi(word));
            links.push_back(&node->left);
            links.push_back(&node->right);
        }
    }
    cin.ignore(); // the end of the line
}

void printTree(const TreeNode* root) {
    vector<const TreeNode*> queue = {root};
    for (size_t i = 0; i < queue.size(); i++)
        if (const TreeNode* node = queue[i]) {
            queue.push_back(node->left);
            queue.push_back(node->right);
        }
    while (!queue.empty() && !queue.back())
        queue.pop_back();
    cout << queue.size() << '\n';
    for (const TreeNode* node : queue)
        cout << (node ? to_string(node->val) : "null") << ' ';
    cout << '\n';
}

{{/uses_tree}}
int main() {
{{#uses_double}}
    cout.precision(17);
{{/uses_double}}
{{&body}}
{{#class}}
    int {{&calls}};
    cin >> {{&calls}};
    while ({{&calls}}-- > 0) {
        string {{&method}};
        cin >> {{&method}};
        cin.ignore(); // the end of the line
{{#methods}}
        if ({{&method}} == "{{&name}}") {
{{&body}}
        }
{{/methods}}
    }
{{/class}}
}
