"""Compiles a program without running it: check_syntax.py FOLDER FILE

Prints "file NAME" for FILE and for each module of the student's that it
imports, at any depth. At the first syntax error, prints that as gcc would, and
exits 1.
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


def imported_modules(tree: ast.AST) -> Iterator[tuple[int, str]]:
    """Each comes with the number of dots before it."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        # An indented relative import may be a try that is meant to fail.
        elif isinstance(node, ast.ImportFrom) and not (node.level and node.col_offset):
            prefix = f"{node.module}." if node.module else ""
            yield from ((node.level, prefix + item.name) for item in node.names)


def files_in(folder: str, home: str, module: str) -> list[str]:
    """The module's file, and those of the packages on the way to it."""
    names = []
    for part in module.split("."):
        home = os.path.join(home, part)
        names += [home + ".py", home + "/__init__.py"]
    return [name for name in names if os.path.isfile(os.path.join(folder, name))]


def files_of(module: str, folder: str, root: str) -> list[str]:
    """Looks where an import does, and then where launch.py does."""
    home, top = os.path.dirname(root), module.partition(".")[0]
    found = files_in(folder, home, module)
    if found or top in sys.modules or importlib.util.find_spec(top):
        return found
    with open(os.path.join(sys.path[0], "modules"), "rb") as file:
        lines = file.read().decode(errors="replace").split("\n")
    listed = dict(line.split(" ", 1) for line in lines if line)
    if top in listed:
        return [listed[top]]
    while home and not found:
        home = os.path.dirname(home)
        found = files_in(folder, home, module)
    return found


def main() -> None:
    folder, root = sys.argv[1:]
    warnings.simplefilter("ignore")
    names = [root]
    for name in names:
        print("file", name)
        for dots, module in imported_modules(parse(folder, name)):
            if dots:
                home = "/".join(name.split("/")[:-dots])
                found = files_in(folder, home, "__init__") + files_in(folder, home, module)
            else:
                found = files_of(module, folder, root)
            names += [file for file in dict.fromkeys(found) if file not in names]


main()
