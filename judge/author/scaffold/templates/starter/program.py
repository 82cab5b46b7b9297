{{#uses_list}}
class ListNode:
    def __init__(self, val=0, next=None):
        self.val, self.next = val, next


def readList():
    input()  # the count
    head = None
    for word in reversed(input().split()):
        head = ListNode(int(word), head)
    return head


def printList(head):
    values = []
    while head:
        values.append(head.val)
        head = head.next
    print(len(values))
    print(*values)


{{/uses_list}}
{{#uses_cycle}}
# Links the last node back to the one at index pos, unless that is -1.
def readCycle(head):
    pos = int(input())
    nodes = []
    while head:
        nodes.append(head)
        head = head.next
    if pos >= 0:
        nodes[-1].next = nodes[pos]


{{/uses_cycle}}
{{#uses_tree}}
class TreeNode:
    def __init__(self, val=0, left=None, right=None):
        self.val, self.left, self.right = val, left, right


# A tree is written level by level, with null for a missing child.
def readTree():
    input()  # the count
    nodes = [None if word == "null" else TreeNode(int(word)) for word in input().split()]
    children = iter(nodes[1:])
    for node in filter(None, nodes):
        node.left, node.right = next(children, None), next(children, None)
    return nodes[0] if nodes else None


def printTree(root):
    queue = [root]
    for node in queue:
        if node:
            queue += [node.left, node.right]
    while queue and not queue[-1]:
        queue.pop()
    print(len(queue))
    print(*(node.val if node else "null" for node in queue))


{{/uses_tree}}
def main():
{{&body}}
{{#is_empty}}
    pass
{{/is_empty}}
{{#class}}
    for _ in range(int(input())):
        {{&method}} = input()
{{#methods}}
        if {{&method}} == "{{&name}}":
{{&body}}
{{#is_empty}}
            pass
{{/is_empty}}
{{/methods}}
{{/class}}


main()
