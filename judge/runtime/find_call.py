"""Finds a Python solution's form: find_call.py FOLDER FILE NAME DECLARATION

NAME is the problem's function or class. The first line printed has each of
these words that applies to FILE. The rest are the imports that a function may
leave out.

defines  It defines NAME.
fits     That definition takes as many arguments as DECLARATION.
acts     It calls something as soon as it is imported.
guarded  It has code that runs only when it is the main program.
reads    It reads input somewhere.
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
INPUT_MEMBERS = (
    "sys.stdin fileinput.input builtins.input builtins.open io.open os.read"
).split()
# Any other decorator may change what a function takes.
PLAIN_DECORATORS = set(
    "staticmethod classmethod functools cache lru_cache".split()
)


def find_definition(body: list[ast.stmt], name: str) -> "ast.stmt | None":
    for node in reversed(body):
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            if node.name == name:
                return node
    return None


def takes(node: "ast.stmt | None", count: int, is_method: bool) -> bool:
    """Whether a call with that many arguments may work."""
    if isinstance(node, ast.ClassDef):
        return takes(find_definition(node.body, "__init__"), count, True)
    if not isinstance(node, ast.FunctionDef):
        return True
    decorators = {word for item in node.decorator_list for word in words(item)}
    if decorators - PLAIN_DECORATORS:
        return True
    if is_method and "staticmethod" not in decorators:
        count += 1
    params = node.args
    most = len(params.posonlyargs + params.args)
    if count < most - len(params.defaults) or None in params.kw_defaults:
        return False
    return count <= most or params.vararg is not None


def count_params(declaration: str) -> int:
    """A class's declaration starts with its constructor. Self is left out."""
    (function,) = ast.parse(declaration.split(";")[0] + ": pass").body
    assert isinstance(function, ast.FunctionDef)
    return len(function.args.args) - 1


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


def global_names(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_global() and symbol.is_referenced():
            yield symbol.get_name()
    for child in table.get_children():
        yield from global_names(child)


def reads_input(tree: ast.Module, table: symtable.SymbolTable) -> bool:
    """A variable, function or member of the student's own does not count."""
    names = INPUT_NAMES.intersection(global_names(table))
    names -= {name for name in names if find_definition(tree.body, name)}
    # Such a name still counts if it is called, as in `input = input()`.
    assigned = {s.get_name() for s in table.get_symbols() if s.is_assigned()}
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            assigned.discard(node.func.id)
        elif isinstance(node, ast.Attribute):
            owner = getattr(node.value, "id", "")
            if f"{owner}.{node.attr}" in INPUT_MEMBERS:
                return True
            if node.attr == "stdin" and owner != "self":
                return True
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                if f"{node.module}.{alias.name}" in INPUT_MEMBERS:
                    return True
    return bool(names - assigned)


def find_facts(
    tree: ast.Module, table: symtable.SymbolTable, name: str, count: int
) -> dict[str, bool]:
    # As in call.py, a method of Solution comes before a free function.
    owner = find_definition(tree.body, "Solution")
    members = owner.body if isinstance(owner, ast.ClassDef) else []
    method = find_definition(members, name)
    definition = method or find_definition(tree.body, name)
    return {
        "defines": definition is not None,
        "fits": takes(definition, count, method is not None),
        "acts": acts_when_imported(tree),
        "guarded": "__name__" in words(tree),
        "reads": reads_input(tree, table),
    }


def import_of(name: str) -> str:
    if name in MODULES:
        return f"import {name}\n"
    for module in map(__import__, [] if name in vars(builtins) else MODULES):
        if name in getattr(module, "__all__", vars(module)):
            return f"from {module.__name__} import {name}\n"
    return ""


def main() -> None:
    folder, root, name, declaration = sys.argv[1:]
    warnings.simplefilter("ignore")
    with open(os.path.join(folder, root), "rb") as file:
        raw = file.read()
    try:
        tree = ast.parse(raw.decode())
    except UnicodeDecodeError:
        tree = ast.parse(raw)
    table = symtable.symtable(ast.unparse(tree), root, "exec")
    facts = find_facts(tree, table, name, count_params(declaration))
    print(*(word for word, applies in facts.items() if applies))
    print("".join(map(import_of, sorted(set(global_names(table))))), end="")


main()
