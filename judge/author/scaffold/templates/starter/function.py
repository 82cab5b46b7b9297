{{#uses_list}}
# The judge defines ListNode(val=0, next=None).
{{/uses_list}}
{{#uses_tree}}
# The judge defines TreeNode(val=0, left=None, right=None).
{{/uses_tree}}
class {{#class}}{{&class}}{{/class}}{{^class}}Solution{{/class}}:
{{#class}}
    {{&constructor}}:
        # Your code goes here.
        pass
{{/class}}
{{#functions}}
{{#is_method}}

{{/is_method}}
    {{&declaration}}:
{{#task}}
        # {{&task}}
{{/task}}
        # Your code goes here.
        {{#zero}}return {{&zero}}{{/zero}}{{^zero}}pass{{/zero}}
{{/functions}}
