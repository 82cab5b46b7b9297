#!/usr/bin/env python3
"""An output validator that compares an output with the answer. Its flags:

lines, tokens, exact    the output is text, and this much white space counts
type=NAME depth=N       the output is a value of that type, within N arrays
any, any-nested         the lines or items may come in any order
case_sensitive
float_tolerance=E       absolute or relative
"""
import os
import re
import sys
from typing import Any, List

FLAGS = dict(flag.partition("=")[::2] for flag in sys.argv[4:])
TOLERANCE = float(FLAGS.get("float_tolerance", "-1"))
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\Z", re.ASCII)
INTEGER = re.compile(r"[-+]?\d+\Z", re.ASCII)
WORD = re.compile(r"\S+", re.ASCII)
PIECE = re.compile(r"\S+|\s+", re.ASCII)
NEXT_WORD = re.compile(r"\s*(\S+)([ \t\r]*\n)?", re.ASCII)
NEXT_LETTER = re.compile(r"\s*(\S)([ \t\r]*\n)?", re.ASCII)
NEXT_LINE = re.compile(r"(.*?)\r?(\n|\Z)")
SPACE = " \t\r\n\v\f"


class Scanner:
    """Reads a value: a sequence is its count, and then its items."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0

    def take(self, pattern: "re.Pattern[str]") -> str:
        match = pattern.match(self.text, self.at)
        if not match:
            raise ValueError("the output ends too soon")
        self.at = match.end()
        return match.group(1)

    def items(self, kind: str, depth: int) -> List[Any]:
        count = int(self.take(NEXT_WORD))
        if not 0 <= count <= len(self.text) - self.at + 1:
            raise ValueError("a count is wrong")
        return [self.value(kind, depth) for _ in range(count)]

    def value(self, kind: str, depth: int) -> Any:
        if depth:
            return self.items(kind, depth - 1)
        if kind == "ListNode":
            return self.items("int", 0)
        if kind == "TreeNode":
            return " ".join(self.items("int", 0))
        patterns = {"string": NEXT_LINE, "char": NEXT_LETTER}
        return self.take(patterns.get(kind, NEXT_WORD))


def split(text: str) -> Any:
    if "type" in FLAGS:
        scanner = Scanner(text)
        value = scanner.value(FLAGS["type"], int(FLAGS["depth"]))
        if text[scanner.at:].strip(SPACE):
            raise ValueError("there is more text after the answer")
        return value
    if "exact" not in FLAGS:
        text = text.rstrip(SPACE)
    lines = text.split("\n")
    if "tokens" in FLAGS:
        if "any" not in FLAGS and "any-nested" not in FLAGS:
            return WORD.findall(text)
        return [WORD.findall(line) for line in lines if line.strip(SPACE)]
    if "any-nested" in FLAGS:
        return [WORD.findall(line) for line in lines]
    if "lines" in FLAGS:
        lines = [line.rstrip(SPACE) for line in lines]
    return [PIECE.findall(line) for line in lines]


def sort_key(item: Any) -> Any:
    if isinstance(item, list):
        return [sort_key(inner) for inner in item]
    if TOLERANCE >= 0 and NUMBER.match(item):
        return ("", float(item))
    return (item, 0.0)


def read(data: bytes) -> Any:
    text = data.decode("utf-8", "surrogateescape")
    item = split(text if "case_sensitive" in FLAGS else text.lower())
    return order(item) if "any" in FLAGS or "any-nested" in FLAGS else item


def order(item: Any) -> Any:
    if not isinstance(item, list):
        return item
    if "any-nested" in FLAGS:
        item = [order(inner) for inner in item]
    return sorted(item, key=sort_key)


def same(wanted: Any, got: Any) -> bool:
    if wanted == got:
        return True
    if isinstance(wanted, list):
        return len(wanted) == len(got) and all(map(same, wanted, got))
    if TOLERANCE < 0 or not NUMBER.match(wanted) or not NUMBER.match(got):
        return False
    if INTEGER.match(wanted) and FLAGS.get("type") != "double":
        return False
    error = abs(float(got) - float(wanted))
    return error <= TOLERANCE * max(1.0, abs(float(wanted)))


def main() -> int:
    with open(sys.argv[2], "rb") as answer:
        saved = answer.read()
    got = sys.stdin.buffer.read()
    is_binary = b"\0" in saved and "type" not in FLAGS
    wanted = read(saved)
    try:
        if got == saved if is_binary else same(wanted, read(got)):
            return 42
        fault = "the output differs from the answer"
    except ValueError as error:
        fault = ascii(str(error))
    with open(os.path.join(sys.argv[3], "judgemessage.txt"), "w") as message:
        print(fault, file=message)
    return 43


if __name__ == "__main__":
    sys.exit(main())
