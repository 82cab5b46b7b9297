{{#uses_list}}
// The judge defines: struct ListNode { int val; ListNode* next; ListNode(int val = 0, ...); };
{{/uses_list}}
{{#uses_tree}}
// The judge defines: struct TreeNode { int val; TreeNode *left, *right; TreeNode(int val = 0, ...); };
{{/uses_tree}}
class {{#class}}{{&class}}{{/class}}{{^class}}Solution{{/class}} {
public:
{{#class}}
    {{&constructor}} {
        // Your code goes here.
    }
{{/class}}
{{#functions}}
{{#is_method}}

{{/is_method}}
    {{&declaration}} {
{{#task}}
        // {{&task}}
{{/task}}
        // Your code goes here.
{{#zero}}
        return {{&zero}};
{{/zero}}
    }
{{/functions}}
};
