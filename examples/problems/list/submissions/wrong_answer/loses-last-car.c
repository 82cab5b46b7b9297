// mistake: lost the last node
// hint: Your loop ends one node early. Which node should be the first of the result?
struct ListNode *turnAround(struct ListNode *head) {
    struct ListNode *turned = NULL;
    while (head && head->next) {
        struct ListNode *rest = head->next;
        head->next = turned;
        turned = head;
        head = rest;
    }
    return turned;
}
