"""Runs a student's Python program: launch.py FOLDER FILE [ARGUMENT]...

In function form, the judge puts call.py beside this file, as __judge_call.py.
"""

import gc
import os
import site
import sys

# Importing typing would cost every run several milliseconds.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RECURSION_LIMIT = 500_000
ANSWERS = 3
SHOWN_FRAMES = 20
CALL = "__judge_call"
PACKAGE = "__program__"


class ModuleFinder:
    """The last resort of an import: the list that the judge made of files, and
    then the folders above the program's, from which `python -m` may be run."""

    def __init__(self, folder: str, home: str) -> None:
        self.folder = folder
        self.package = home
        self.above: "list[str]" = []
        while len(home) > len(folder):
            home = os.path.dirname(home)
            self.above.append(home)
        with open(os.path.join(sys.path[0], "modules"), "rb") as file:
            lines = file.read().decode(errors="replace").split("\n")
        self.files = dict(line.split(" ", 1) for line in lines if line)

    def find_spec(self, name: str, *unused: object) -> "Any":
        if "." in name or not (self.above or name in self.files or name == PACKAGE):
            return None
        from importlib import machinery, util

        if name == PACKAGE and name not in self.files:
            spec = machinery.ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [self.package]
            return spec
        if name not in self.files:
            found = machinery.PathFinder.find_spec(name, self.above)
            # A plain folder that only shares a library's name is no package.
            is_own = name in self.package[len(self.folder):].split("/")
            return found if found and (found.has_location or is_own) else None
        path = os.path.join(self.folder, self.files[name])
        loader = machinery.SourceFileLoader(name, path)
        return util.spec_from_file_location(name, path, loader=loader)

    def adopt(self, program: "Any") -> None:
        """Makes the program's relative imports work, as under `python -m`."""
        from importlib import machinery, util

        names = [program.__name__]
        while self.package != self.folder:
            parent, name = os.path.split(self.package)
            if "." in name or not os.path.exists(os.path.join(parent, "__init__.py")):
                break
            names.insert(0, name)
            self.package = parent
        # Under its real name, a module that is imported both ways is loaded once.
        name = os.path.basename(self.package)
        spec = util.find_spec(name) if name.isidentifier() and name not in sys.modules else None
        if not spec or self.package not in (spec.submodule_search_locations or []):
            name = PACKAGE
            init = os.path.join(self.package, "__init__.py")
            if os.path.exists(init):
                self.files[PACKAGE] = init
        program.__spec__ = machinery.ModuleSpec(".".join([name, *names]), None)


def run_threads_in_line() -> None:
    """A thread started only for its large stack may as well be a call."""
    import threading

    setattr(threading, "stack_size", lambda size=0: 0)
    setattr(threading.Thread, "start", lambda self: self.run())
    setattr(threading.Thread, "join", lambda self, timeout=None: None)


def spare_deep_stack(phase: str, info: "dict[str, int]") -> None:
    """Puts off full collections while the recursion looks endless.

    They would take most of the time that a RecursionError needs to get out,
    and so turn it into a time limit.
    """
    if phase != "start" or info["generation"] < 2:
        return
    try:
        sys._getframe(RECURSION_LIMIT // 2)
        gc.set_threshold(*gc.get_threshold()[:2], 200)
    except ValueError:
        gc.set_threshold(*gc.get_threshold()[:2], 10)


def recursion_depth() -> int:
    """Walking the frames would be slow, and only this error tells it."""
    try:
        sys.setrecursionlimit(1)
    except RecursionError as error:
        return int(str(error).partition("depth ")[2].partition(":")[0] or 0)
    return 0


def mark_too_deep() -> None:
    """Writes WIRE_TOO_DEEP of wire.h."""
    try:
        os.pwrite(ANSWERS, b"too deep", os.fstat(ANSWERS).st_size)
    except OSError:
        pass  # The program closed it.


def watch_recursion() -> None:
    """Marks a recursion that is heading for the limit when its time is up.

    The judge then gives it ten times as long, to see whether it gets there.
    """
    signal = __import__("_signal")  # signal itself is slow to import.
    depths: "list[int]" = []

    def sample(number: int, frame: "Any") -> None:
        depths.append(recursion_depth())
        if len(depths) < 2:
            return
        signal.setitimer(signal.ITIMER_PROF, 0)
        if depths[1] >= max(sys.getrecursionlimit() / 10, 1.25 * depths[0]):
            mark_too_deep()

    # A graded run is given half as much again as the limit, so the second
    # sample comes just after the limit.
    seconds = 0.34 * int(os.environ["JUDGE_CPU_MS"]) / 1000
    signal.signal(signal.SIGPROF, sample)
    signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
    # Python gives up its handlers as it ends, and the signal would kill it.
    __import__("atexit").register(signal.setitimer, signal.ITIMER_PROF, 0)


def keep_last_frames(error: BaseException, folder: str) -> None:
    """The traceback module would study every frame, even those not shown."""
    first = error.__traceback__
    while first and not first.tb_frame.f_code.co_filename.startswith(folder):
        first = first.tb_next
    ahead = first
    for _ in range(SHOWN_FRAMES):
        ahead = ahead and ahead.tb_next
    while first and ahead:
        first, ahead = first.tb_next, ahead.tb_next
    error.__traceback__ = first


def print_traceback(error: BaseException, folder: str) -> None:
    """Prints the usual traceback, without this file or the folder's name."""
    seen = set()
    link: "BaseException | None" = error
    while link is not None and id(link) not in seen:
        seen.add(id(link))
        keep_last_frames(link, folder)
        link = link.__cause__ or link.__context__
    # A student's module may have the name of one that traceback imports.
    sys.path[:] = [path for path in sys.path if not path.startswith(folder)]
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__file__", "")).startswith(folder):
            del sys.modules[name]
    import traceback

    lines = traceback.format_exception(type(error), error, error.__traceback__)
    if not error.__traceback__:
        lines.insert(0, "Traceback (most recent call last):\n")
    text = "".join(lines).replace(folder + "/", "")
    os.write(2, text.encode(errors="replace"))


def report_memory_error(error: MemoryError, folder: str) -> None:
    # The sandbox knows a program that ran out of memory by a refused request,
    # and Python may have given up without making one.
    try:
        bytearray(1 << 60)
    except MemoryError:
        pass
    try:
        print_traceback(error, folder)
    except MemoryError:
        pass  # There is no room left to say where.


def main() -> None:
    if sys.version_info >= (3, 12):
        # These limit calls that pass through C, as a memoised function's do,
        # to a few thousand. functools has the same wrapper in Python.
        delattr(__import__("_functools"), "_lru_cache_wrapper")
    folder, name, *arguments = sys.argv[1:]
    path = os.path.join(folder, name)
    with open(path, "rb") as file:
        raw = file.read()
    if b"stack_size" in raw and "JUDGE_THREADS" not in os.environ:
        run_threads_in_line()
    try:
        # The judge may have converted it, whatever its coding comment says.
        text: "str | bytes" = raw.decode()
    except UnicodeDecodeError:
        text = raw
    is_function = os.path.exists(os.path.join(sys.path[0], CALL + ".py"))
    run = __import__(CALL).CALL.run if is_function else exec
    program = type(sys)("__solution__" if is_function else "__main__")
    program.__file__ = path
    sys.modules[program.__name__] = program
    sys.argv = [name, *arguments]
    finder = ModuleFinder(folder, os.path.dirname(path))
    sys.meta_path.append(finder)
    sys.path[0] = os.path.dirname(path)
    # An indented relative import may be a try with a fallback for running as a script.
    if b"\nfrom." in b"\n" + raw.replace(b"from .", b"from.") or name.endswith("__main__.py"):
        finder.adopt(program)
    sys.setrecursionlimit(RECURSION_LIMIT)
    gc.callbacks.append(spare_deep_stack)
    watch_recursion()
    site.setquit()
    try:
        run(compile(text, path, "exec"), vars(program))
        return
    except MemoryError as error:
        # This makes room for the traceback.
        vars(program).clear()
        report_memory_error(error, folder)
    except Exception as error:
        if isinstance(error, RecursionError):
            mark_too_deep()
        print_traceback(error, folder)
    sys.exit(1)


main()
