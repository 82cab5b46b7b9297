// The judge defines struct ListNode, with `val` and `next`.
struct ListNode *turnAround(struct ListNode *head) {
    struct ListNode *turned = NULL;
    while (head) {
        struct ListNode *rest = head->next;
        head->next = turned;
        turned = head;
        head = rest;
    }
    return turned;
}
