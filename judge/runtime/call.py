"""Calls a student's Python function or class, as driver.c does for C.

wire.h describes the bytes. A type is its name in problem.json. The judge
appends the problem's CALL to this text, and launch.py imports the whole.
"""

from __future__ import annotations

import os
import struct
import sys

# Importing typing would cost every run several milliseconds.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, Iterator

    # A function's name, the types of its parameters, and that of its result.
    Function = tuple[str, list[str], str]

ANSWERS = 3
ANSWER_MARK = 0x9E52455753E14A55
VALUE, COMPLAINT = 0, 1
MAX_COUNT = 16_000_000
LEFT, RIGHT = 1, 2
HEADER = struct.Struct("<QII")
NUMBERS = {"bool": "?", "int": "i", "long": "q", "double": "d"}


class Complaint(Exception):
    """The result is no value of its type."""


class ListNode:
    def __init__(self, val: int = 0, next: Any = None) -> None:
        self.val = val
        self.next = next


class TreeNode:
    def __init__(
        self, val: int = 0, left: Any = None, right: Any = None
    ) -> None:
        self.val = val
        self.left = left
        self.right = right


class Reader:
    def __init__(self, data: bytes, space: dict[str, Any]) -> None:
        self.data = data
        self.offset = 0
        self.space = space

    def unpack(self, layout: str) -> tuple[Any, ...]:
        values = struct.unpack_from("<" + layout, self.data, self.offset)
        self.offset += struct.calcsize("<" + layout)
        return values

    def count(self) -> int:
        return int(self.unpack("i")[0])

    def text(self, length: int) -> str:
        return str(self.unpack(f"{length}s")[0], "latin-1")

    def node(self, kind: str, value: int, *links: str) -> Any:
        """Makes it of the student's own class, if there is one."""
        node = self.space[kind](value)
        for link in links:
            setattr(node, link, None)
        return node

    def linked_list(self) -> Any:
        count, ring = self.count(), 0
        if count < 0:
            ring, count = -count, self.count()
        head = last = None
        for place, value in enumerate(reversed(self.unpack(f"{count}i")), 1):
            node = self.node("ListNode", value)
            node.next, head = head, node
            if last is None:
                last = node
            if place == ring:
                last.next = node
        return head

    def tree(self) -> Any:
        top = TreeNode()
        waiting = [(top, "left")]
        for index in range(self.count()):
            value, children = self.unpack("iB")
            node = self.node("TreeNode", value, "left", "right")
            setattr(*waiting[index], node)
            if children & LEFT:
                waiting.append((node, "left"))
            if children & RIGHT:
                waiting.append((node, "right"))
        return top.left

    def take(self, kind: str) -> Any:
        if kind in NUMBERS:
            return self.unpack(NUMBERS[kind])[0]
        if kind in ("char", "string"):
            return self.text(1 if kind == "char" else self.count())
        if kind == "ListNode":
            return self.linked_list()
        if kind == "TreeNode":
            return self.tree()
        item, count = kind[:-2], self.count()
        if item in NUMBERS:
            return list(self.unpack(f"{count}{NUMBERS[item]}"))
        if item == "char":
            return list(self.text(count))
        return [self.take(item) for _ in range(count)]


def mismatch(value: Any, kind: str) -> Complaint:
    shown = f"a value of type {type(value).__name__}"
    if value is None or type(value) is float:
        shown = str(value)
    return Complaint(f"the answer has {shown} in place of type {kind}")


def number_bytes(value: Any, kind: str) -> bytes:
    if kind == "bool" and not isinstance(value, str):
        return bytes([bool(value)])
    if kind != "double" and isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, (int, float) if kind == "double" else int):
        raise mismatch(value, kind)
    try:
        return struct.pack("<" + NUMBERS[kind], value)
    except (struct.error, OverflowError):
        raise Complaint(f"a number in the answer is too large for type {kind}")


def text_bytes(value: Any, kind: str) -> bytes:
    if not isinstance(value, str):
        raise mismatch(value, kind)
    text = value.encode(errors="replace")
    if kind == "string":
        return struct.pack("<i", len(text)) + text
    if len(text) != 1:
        raise Complaint(f"a char in the answer has the length {len(text)}")
    return text


def member(node: Any, name: str, kind: str) -> Any:
    if not hasattr(node, name):
        raise mismatch(node, kind)
    return getattr(node, name)


def list_values(node: Any) -> Iterator[Any]:
    seen = set()
    while node is not None:
        if id(node) in seen:
            raise Complaint(
                "the list in the answer has a cycle: "
                "following next never reaches None"
            )
        seen.add(id(node))
        yield member(node, "val", "ListNode")
        node = member(node, "next", "ListNode")


def count_tree(node: Any, counts: dict[int, int]) -> int:
    """Subtrees may be shared. A node counts 0 while the walk is below it."""
    if node is None:
        return 0
    if id(node) not in counts:
        counts[id(node)] = 0
        left = count_tree(member(node, "left", "TreeNode"), counts)
        right = count_tree(member(node, "right", "TreeNode"), counts)
        counts[id(node)] = 1 + left + right
    if counts[id(node)] == 0:
        raise Complaint(
            "the tree in the answer has a cycle: a node is its own descendant"
        )
    return counts[id(node)]


def tree_bytes(root: Any) -> bytes:
    count = count_tree(root, {})
    if count > MAX_COUNT:
        raise Complaint(
            f"the tree in the answer has more than {MAX_COUNT} nodes; "
            "do some share a child?"
        )
    out = bytearray(struct.pack("<i", count))
    queue = [root] if count else []
    for node in queue:
        out += number_bytes(member(node, "val", "TreeNode"), "int")
        children = 0
        for child, bit in (node.left, LEFT), (node.right, RIGHT):
            if child is not None:
                children |= bit
                queue.append(child)
        out.append(children)
    return bytes(out)


def array_bytes(value: Any, kind: str) -> bytes:
    is_text = isinstance(value, str) and kind != "char[]"
    if is_text or not hasattr(value, "__iter__"):
        raise mismatch(value, kind)
    items, item = list(value), kind[:-2]
    if item in ("int", "long", "double"):
        try:
            layout = f"<i{len(items)}{NUMBERS[item]}"
            return struct.pack(layout, len(items), *items)
        except (struct.error, OverflowError):
            pass  # The slower way finds the item at fault.
    parts = [to_bytes(each, item) for each in items]
    return struct.pack("<i", len(items)) + b"".join(parts)


def to_bytes(value: Any, kind: str) -> bytes:
    if kind == "void":
        return b""
    if kind in NUMBERS:
        return number_bytes(value, kind)
    if kind in ("char", "string"):
        return text_bytes(value, kind)
    if kind == "ListNode":
        return array_bytes(list_values(value), "int[]")
    if kind == "TreeNode":
        return tree_bytes(value)
    return array_bytes(value, kind)


class Call:
    def __init__(self, functions: list[Function]) -> None:
        self.function, *self.methods = functions
        # The parameter that is judged in place of the result.
        self.answer_param: int | None = None
        self.varied_constant = ""
        self.imports = ""

    def call_function(self, reader: Reader) -> bytes:
        name, params, result = self.function
        arguments = [reader.take(kind) for kind in params]
        owner = reader.space.get("Solution")
        if owner and hasattr(owner, name):
            returned = getattr(owner(), name)(*arguments)
        else:
            returned = reader.space[name](*arguments)
        if self.answer_param is None:
            return to_bytes(returned, result)
        answer = arguments[self.answer_param]
        if result != "void":
            (kept,) = struct.unpack("<i", number_bytes(returned, "int"))
            if not 0 <= kept <= len(answer):
                raise Complaint(
                    f"it returned {kept} as the number of items to keep, "
                    f"but the array has {len(answer)}"
                )
            answer = answer[:kept]
        return to_bytes(answer, params[self.answer_param])

    def call_class(self, reader: Reader) -> bytes:
        name, params, _ = self.function
        instance = reader.space[name](*map(reader.take, params))
        count = reader.count()
        out = bytearray(struct.pack("<i", count))
        for number in range(1, count + 1):
            index = reader.count()
            name, params, result = self.methods[index]
            returned = getattr(instance, name)(*map(reader.take, params))
            try:
                out += struct.pack("<i", index) + to_bytes(returned, result)
            except Complaint as complaint:
                raise Complaint(f"in call {number}, {complaint}")
        return bytes(out)

    def run(self, code: CodeType, space: dict[str, Any]) -> None:
        reader = Reader(sys.stdin.buffer.read(), space)
        space.update(ListNode=ListNode, TreeNode=TreeNode)
        exec(self.imports, space)
        exec(code, space)
        answer = self.call_class if self.methods else self.call_function
        offset = 0
        while reader.offset < len(reader.data):
            (varied_value,) = reader.unpack("q")
            if self.varied_constant:
                space[self.varied_constant] = varied_value
            try:
                offset = write_record(VALUE, answer(reader), offset)
            except Complaint as complaint:
                clause = str(complaint).encode("ascii", "replace")
                write_record(COMPLAINT, clause[:299], offset)
                return


def write_record(kind: int, content: bytes, offset: int) -> int:
    """Returns where the next record starts."""
    if os.pwrite(ANSWERS, content, offset + HEADER.size) < len(content):
        raise Complaint("the answer is larger than the output limit")
    os.pwrite(ANSWERS, HEADER.pack(ANSWER_MARK, kind, len(content)), offset)
    return offset + HEADER.size + len(content)
