"""Compiles a program without running it: check_syntax.py FOLDER FILE

Prints "file NAME" for FILE and for each module beside it that it imports, at
any depth. At the first syntax error, prints that as gcc would, and exits 1.
"""

import ast
import importlib.util
import os
import sys
import warnings
from typing import Iterator


def parse(folder: str, name: str) -> ast.AST:
    with open(os.path.join(folder, name), "rb") as file:
        raw = file.read()
    try:
        text: "str | bytes" = raw.decode()
    except UnicodeDecodeError:
        text = raw
    try:
        # Some errors, such as a stray return, show only in a full compile.
        compile(text, name, "exec")
        return ast.parse(text, name)
    except SyntaxError as error:
        place = f"{name}:{error.lineno or 1}:{max(error.offset or 1, 1)}"
        print(f"{place}: error: {type(error).__name__}: {error.msg}")
        print("   ", (error.text or "").strip()[:200])
    except (ValueError, RecursionError, MemoryError) as error:
        print(f"{name}: error: {type(error).__name__}: {error}")
    sys.exit(1)


def imported_modules(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{item.name}" for item in node.names)


def files_of(module: str, folder: str, root: str) -> list[str]:
    """Looks where an import does, and last in the list, as launch.py does."""
    stem = os.path.join(os.path.dirname(root), *module.split("."))
    beside = [
        name
        for name in (stem + ".py", stem + "/__init__.py")
        if os.path.isfile(os.path.join(folder, name))
    ]
    with open(os.path.join(sys.path[0], "modules"), "rb") as file:
        lines = file.read().decode(errors="replace").split("\n")
    listed = dict(line.split(" ", 1) for line in lines if line)
    if beside or module not in listed or importlib.util.find_spec(module):
        return beside
    return [listed[module]]


def main() -> None:
    folder, root = sys.argv[1:]
    warnings.simplefilter("ignore")
    names = [root]
    for name in names:
        print("file", name)
        for module in imported_modules(parse(folder, name)):
            for found in files_of(module, folder, root):
                if found not in names:
                    names.append(found)


main()
