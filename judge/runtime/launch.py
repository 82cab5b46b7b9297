"""Runs a student's Python program: launch.py FOLDER FILE [ARGUMENT]...

In function form, the judge puts call.py beside this file, as __judge_call.py.
"""

import os
import site
import sys

RECURSION_LIMIT = 500_000
SHOWN_FRAMES = 20
CALL = "__judge_call"


def run_threads_in_line() -> None:
    """A thread started only for its large stack may as well be a call."""
    import threading

    setattr(threading, "stack_size", lambda size=0: 0)
    setattr(threading.Thread, "start", lambda self: self.run())
    setattr(threading.Thread, "join", lambda self, timeout=None: None)


def print_traceback(error: BaseException, folder: str) -> None:
    """Prints the usual traceback, without this file or the folder's name."""
    # A student's module may have the name of one that traceback imports.
    sys.path[:] = [path for path in sys.path if not path.startswith(folder)]
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__file__", "")).startswith(folder):
            del sys.modules[name]
    import traceback

    frames = error.__traceback__
    while frames and not frames.tb_frame.f_code.co_filename.startswith(folder):
        frames = frames.tb_next
    lines = traceback.format_exception(
        type(error), error, frames, limit=-SHOWN_FRAMES
    )
    if not frames:
        lines.insert(0, "Traceback (most recent call last):\n")
    text = "".join(lines).replace(folder + "/", "")
    os.write(2, text.encode(errors="replace"))


def main() -> None:
    folder, name, *arguments = sys.argv[1:]
    path = os.path.join(folder, name)
    with open(path, "rb") as file:
        raw = file.read()
    if b"stack_size" in raw:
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
    sys.path[0] = os.path.dirname(path)
    sys.setrecursionlimit(RECURSION_LIMIT)
    site.setquit()
    try:
        run(compile(text, path, "exec"), vars(program))
    except MemoryError:
        # The sandbox knows a program that ran out of memory by a refused
        # request, and Python may have given up without making one.
        bytearray(1 << 60)
    except Exception as error:
        print_traceback(error, folder)
        sys.exit(1)


main()
