{{#uses_list}}
// The judge defines: struct ListNode { int val; struct ListNode* next; };
{{/uses_list}}
{{#uses_tree}}
// The judge defines: struct TreeNode { int val; struct TreeNode* left; struct TreeNode* right; };
{{/uses_tree}}
{{#class}}
typedef struct {
    int unused; // Your data goes here.
} {{&class}};

{{&constructor}} {
    {{&class}}* obj = malloc(sizeof({{&class}}));
    // Your code goes here.
    return obj;
}

{{/class}}
{{#functions}}
{{&declaration}} {
{{#task}}
    // {{&task}}
{{/task}}
    // Your code goes here.
{{#result_size}}
    *{{&result_size}} = 0;
{{/result_size}}
{{#zero}}
    return {{&zero}};
{{/zero}}
}
{{#is_method}}

{{/is_method}}
{{/functions}}
{{#class}}
void {{&destructor}}({{&class}}* obj) {
    free(obj);
}
{{/class}}
