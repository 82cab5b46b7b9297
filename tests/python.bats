#!/usr/bin/env bats
# Python 3 as a program, on a problem that names it.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p double/tests
    echo 21 >double/tests/1.in
    echo 42 >double/tests/1.out
    echo '{"title": "Double", "tests": "tests", "languages": ["c", "python"]}' >double/problem.json
}

# judged LINE...: judges a program of these lines.
judged() {
    printf '%s\n' "$@" >answer.py
    judge_to_file double answer.py --no-explain
}

@test "a program runs with the standard library, and the usual ways to end and read" {
    judged 'import bisect, decimal, hashlib, random, re, sys' 'if __name__ == "__main__":' \
        '    print(decimal.Decimal(open(0).read()) * 2)' '    exit()' 'print("not reached")'
    holds '.verdict == "AC" and .language == "Python"'
    judged 'print(43)'
    holds '.verdict == "WA"'
}

@test "a problem that does not name Python refuses it" {
    echo 'print(42)' >answer.py
    cp -r double/tests tests
    judge_to_file tests answer.py
    holds '.verdict == "CE" and (.message | contains("takes only C and C++"))'
}

@test "a syntax error is a compile error, with its line" {
    judged 'n = int(input())' 'print n * 2'
    holds '.verdict == "CE" and (.message | startswith("answer.py:2:") and contains("SyntaxError"))'
    judged 'return 42'
    holds '.verdict == "CE"'
}

@test "a traceback names the student's line, and nothing of the judge" {
    judged 'def half(n):' '    return [n][1]' 'half(1)'
    holds '.verdict == "RTE" and (.debug_output | contains("File \"answer.py\", line 2")
        and contains("IndexError") and (contains("launch") | not))'
}

@test "MemoryError is MLE, with the student's line" {
    echo 'cells = [0] * 2**61' >answer.py
    judge_to_file double answer.py
    holds '.explanation.fault.line == 1'
    holds '.verdict == "MLE" and (.debug_output | contains("File \"answer.py\", line 1")
        and (contains("launch") | not))'
}

# bats test_tags=plain
@test "endless recursion is a RecursionError, and costs little more than the way down" {
    judged 'def down(n): return down(n + 1) if n < 499000 else 0' 'down(0)'
    local down_ms
    down_ms=$(jq .time_ms report.json)
    printf '%s\n' 'def down(n): return down(n + 1)' 'down(0)' >answer.py
    judge_to_file double answer.py --no-explain --time-limit 10000
    holds ".time_ms < 8 * $down_ms"' and (.debug_output | contains("RecursionError"))'
}

@test "a recursion that outlasts the time limit is RTE if it is endless, and TLE if it is not" {
    # It goes one call deeper each millisecond, on any host.
    local paced=('import sys, time' 'sys.setrecursionlimit(500)' 'def down(n, end):'
        '    while time.process_time() < n / 1000: pass' '    return n == end or down(n + 1, end)')
    printf '%s\n' "${paced[@]}" 'down(0, -1)' >answer.py
    judge_to_file double answer.py --time-limit 200
    holds '.verdict == "RTE" and .explanation.fault.kind == "RecursionError" and .explanation.fault.line > 0'
    # It reaches the bottom just after the time limit, and so ends by itself.
    judge_to_file double answer.py --no-explain --time-limit 450
    holds '.verdict == "RTE"'
    printf '%s\n' "${paced[@]}" 'down(0, 400)' 'print(42)' >answer.py
    judge_to_file double answer.py --no-explain --time-limit 200
    holds '.verdict == "TLE"'
    printf '%s\n' 'import sys' 'print("\nRecursionError: x", file=sys.stderr)' 'while True: pass' >answer.py
    judge_to_file double answer.py --no-explain --time-limit 100
    holds '.verdict == "TLE"'
    printf '%s\n' 'int main(void) { fputs("\nRecursionError: x\n", stderr); for (volatile int i;;) i = 1; }' >loop.c
    judge_to_file double loop.c --no-explain --time-limit 100
    holds '.verdict == "TLE"'
}

@test "the usual preparations work, and Python's own probes hold no failure" {
    local prepare=('import asyncio, ctypes, hashlib, locale, os, random, resource, subprocess'
        'resource.setrlimit(resource.RLIMIT_STACK, (-1, -1))' 'os.chdir(os.path.dirname(__file__))'
        'locale.setlocale(locale.LC_ALL, "en_US.UTF-8")' 'os.cpu_count()')
    judged "${prepare[@]}" 'print(43)'
    holds '.verdict == "WA" and .held == null'
    judged 'import os' 'os.nice(1)'
    holds '.verdict == "RTE" and .held and (.review[0] | contains("priority"))'
}

@test "a failure after a denied read is held, and no standard module causes one" {
    echo 42 >data.txt
    judged "print(open('$PWD/data.txt').read())"
    holds '.verdict == "RTE" and .held and (.review[0] | contains("openat on /"))'
    judged 'import os' "print(42 * os.path.exists('$PWD/data.txt'))"
    holds '.verdict == "WA" and .held'
    judged "open('$PWD/absent.txt')"
    holds '.verdict == "RTE" and .held == null'
    printf '%s\n' 'import sys, warnings' 'warnings.simplefilter("ignore")' \
        'for name in sorted(sys.stdlib_module_names - {"antigravity"}):' \
        '    try: __import__(name)' '    except ImportError: pass' \
        'import hashlib, time, uuid' 'hashlib.sha256(); time.ctime(); uuid.uuid4()' '[][0]' >answer.py
    judge_to_file double answer.py --no-explain --time-limit 20000
    holds '.verdict == "RTE" and (.debug_output | contains("IndexError")) and .held == null'
}

@test "deep recursion works, in a thread that is started for its stack too" {
    local depth=('def depth(n):' '    return depth(n - 1) + 1 if n else 0')
    judged "${depth[@]}" 'print(depth(100042) - 100000)'
    holds '.verdict == "AC"'
    judged 'import functools' '@functools.cache' "${depth[@]}" 'print(depth(20042) - 20000)'
    holds '.verdict == "AC"'
    judged 'import threading' "${depth[@]}" 'threading.stack_size(1 << 27)' \
        'threading.Thread(target=lambda: print(depth(100042) - 100000)).start()'
    holds '.verdict == "AC"'
}

@test "the order of a set is the same in every run" {
    judged 'import sys' 'print(list({str(n) for n in range(50)}), file=sys.stderr)'
    jq -e .debug_output report.json >first
    judge_to_file double answer.py --no-explain
    jq .debug_output report.json | cmp - first
}

@test "it reads no file but its own and the standard library's" {
    judged "print(open('$PWD/double/tests/1.out').read())"
    holds '.verdict == "RTE" and (.debug_output | contains("PermissionError"))'
    [ "$(/usr/bin/python3 answer.py)" = 42 ]
    # The suite needs this package, so it is installed under /usr.
    local installed
    installed=$(/usr/bin/python3 -c 'import jsonschema; print(jsonschema.__file__)')
    judged "open('$installed')" 'print(42)'
    holds '.verdict == "RTE" and (.debug_output | contains("PermissionError"))'
}

@test "several files: the one that nothing imports is run, and only what it imports is checked" {
    mkdir -p work/tools
    printf 'from tools import maths\nprint(maths.twice(int(input())))\n' >work/solve.py
    printf 'def twice(n):\n    return 2 * n\n' >work/tools/maths.py
    echo 'not python at all' >work/solve_old.py
    judge_to_file double work --no-explain
    holds '.verdict == "AC"'
    printf 'def twice(n)\n' >work/tools/maths.py
    judge_to_file double work --no-explain
    holds '.verdict == "CE" and (.message | startswith("tools/maths.py:1:"))'
}

@test "a package works as under python -m, and its modules are checked" {
    mkdir -p work/app
    touch work/app/__init__.py
    echo 'def twice(n): return 2 * n' >work/app/util.py
    printf 'from app.util import twice\nprint(twice(int(input())))\n' >work/app/cli.py
    judge_to_file double work --no-explain
    holds '.verdict == "AC"'
    printf '%s\n' 'from . import util' 'import app.util' 'assert util is app.util' \
        'print(util.twice(int(input())))' >work/app/cli.py
    judge_to_file double work --no-explain
    holds '.verdict == "AC"'
    echo 'def twice(n): return n' >work/app/util.py
    judge_to_file double work --no-explain
    holds '.verdict == "WA"'
    echo 'def twice(n)' >work/app/util.py
    judge_to_file double work --no-explain
    holds '.verdict == "CE" and (.message | startswith("app/util.py:1:"))'
}

@test "a file that works as a script is not made part of a package" {
    mkdir -p work/app work/numpy
    echo 'These are my notes.' >work/app/__init__.py
    echo 'unused = 1' >work/numpy/notes.py
    echo 'def twice(n): return 2 * n' >work/app/util.py
    printf '%s\n' 'try:' '    from .util import twice' 'except ImportError:' \
        '    from util import twice' 'try:' '    import numpy' '    numpy.zeros(1)' \
        'except ImportError:' '    pass' 'print(twice(int(input())))' >work/app/main.py
    judge_to_file double work --no-explain
    holds '.verdict == "AC"'
}

@test "a function of the problem's name is called only if it fits, and a test print is no program" {
    mkdir total
    echo 'def total(nums): return sum(nums)' >total/reference.py
    echo '{"title": "Total", "function": "total", "returns": "int", "languages": ["python"],
           "params": [{"name": "nums", "type": "int[]", "length": [1, 9], "values": [0, 9]}],
           "reference": "reference.py", "samples": [{"input": {"nums": [1, 2]}, "output": 3}],
           "groups": [{"name": "one", "points": 100, "cases": [{"name": "a", "input": {"nums": [4]}}]}]}' >total/problem.json
    printf '%s\n' 'def total(n, a): return sum(a[:n])' 'if __name__ == "__main__":' \
        '    print(total(int(input()), list(map(int, input().split()))))' >helper.py
    judge_to_file total helper.py
    holds '.verdict == "AC" and .form == "program" and (.notes[0] | contains("do not fit"))'
    printf '%s\n' 'class Solution:' '    def total(self, nums, start=0):' \
        '        self.open = input = nums' '        return sum(input)' \
        'stdin = [1, 2]' 'print(Solution().total(stdin))' >tested.py
    judge_to_file total tested.py
    holds '.verdict == "AC" and .form == "function"'
    mkdir work
    printf 'from .tools import add\ndef total(nums): return add(nums)\n' >work/answer.py
    echo 'add = sum' >work/tools.py
    judge_to_file total work
    holds '.verdict == "AC" and .form == "function"'
}

@test "an import finds a file that an upload renamed, unless the standard library has the name" {
    mkdir work
    printf 'import queue, sol\nqueue.Queue\nprint(sol.twice(int(input())))\n' >work/solve-1.py
    echo 'def twice(n): return 2 * n' >work/Sol-1.py
    echo 'not python at all' >work/queue-1.py
    judge_to_file double work --no-explain
    holds '.verdict == "AC"'
    echo 'def twice(n)' >work/Sol-1.py
    judge_to_file double work --no-explain
    holds '.verdict == "CE" and (.message | startswith("Sol-1.py:1:"))'
}

@test "a hidden case reaches no student as the name of an exception, or as a line" {
    echo 987654 >double/tests/1.in
    echo '{"tests": "tests", "languages": ["python"], "show": "verdicts"}' >double/problem.json
    printf '%s\n' 'n = input()' 'code = compile("\n" * (int(n) - 1) + "raise E", __file__, "exec")' \
        'exec(code, {"E": type("E" + n, (Exception,), {})})' >answer.py
    judge_to_file double answer.py
    holds '.explanation.fault | .kind == "error" and (.detail | startswith("E987654")) and (has("line") | not)'
    judge_to_file double answer.py --format gradescope
    holds 'tostring | contains("withheld") and (contains("987654") | not)'
    echo '[][0]' >answer.py
    judge_to_file double answer.py --format gradescope
    holds 'tostring | contains("Line 1") and contains("IndexError")'
}
