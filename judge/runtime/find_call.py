"""Finds the form of a Python solution: find_call.py FOLDER FILE NAME

The first line printed is "function" if FILE defines the function or class
NAME, "program" if it reads or prints when it is run, both if it does both, and
"neither" otherwise. The rest are the imports that a function may leave out.
"""

import ast
import builtins
import os
import symtable
import sys
import warnings
from typing import Iterator

# The first module that has a name supplies it.
MODULES = (
    "collections math itertools bisect heapq functools operator copy string "
    "typing random re datetime io statistics sys json"
).split()
INPUT_NAMES = {"input", "stdin", "open"}


def defines(body: list[ast.stmt], name: str) -> bool:
    for node in body:
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            if node.name == name:
                return True
        if isinstance(node, ast.ClassDef) and node.name == "Solution":
            if defines(node.body, name):
                return True
    return False


def words(tree: ast.AST) -> set[str]:
    return {
        node.id if isinstance(node, ast.Name) else node.attr
        for node in ast.walk(tree)
        if isinstance(node, (ast.Name, ast.Attribute))
    }


def acts_when_imported(tree: ast.Module) -> bool:
    """Whether it calls anything outside its definitions and its main guard."""
    return any(
        isinstance(node, ast.Call)
        for statement in tree.body
        if not isinstance(statement, (ast.FunctionDef, ast.ClassDef))
        and "__name__" not in words(statement)
        for node in ast.walk(statement)
    )


def find_forms(tree: ast.Module, name: str) -> str:
    if not defines(tree.body, name):
        is_program = acts_when_imported(tree) or "__name__" in words(tree)
        return "program" if is_program else "neither"
    if acts_when_imported(tree) and words(tree) & INPUT_NAMES:
        return "both"
    return "function"


def global_names(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_global() and symbol.is_referenced():
            yield symbol.get_name()
    for child in table.get_children():
        yield from global_names(child)


def import_of(name: str) -> str:
    if name in MODULES:
        return f"import {name}\n"
    for module in map(__import__, [] if name in vars(builtins) else MODULES):
        if name in getattr(module, "__all__", vars(module)):
            return f"from {module.__name__} import {name}\n"
    return ""


def main() -> None:
    folder, root, name = sys.argv[1:]
    warnings.simplefilter("ignore")
    with open(os.path.join(folder, root), "rb") as file:
        raw = file.read()
    try:
        tree = ast.parse(raw.decode())
    except UnicodeDecodeError:
        tree = ast.parse(raw)
    print(find_forms(tree, name))
    table = symtable.symtable(ast.unparse(tree), root, "exec")
    print("".join(map(import_of, sorted(set(global_names(table))))), end="")


main()
