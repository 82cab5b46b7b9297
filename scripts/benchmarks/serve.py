"""The students of `scripts/bench serve`. Each time goes to NAME.times, in microseconds.

Usage: serve.py JUDGE PROBLEM CLASS ROUNDS, in a folder that has roster.csv
"""
import csv
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, Optional
from urllib.parse import urlsplit

HAND_INS_A_SECOND = 30
BOUNDARY = "judge-bench-boundary"


class Student:
    def __init__(self, link: str, code: str) -> None:
        self.address = urlsplit(link).netloc
        self.token = link.rsplit("/", 1)[1]
        self.code = code
        self.receipt = ""

    def ask(self, path: str, form: Optional[str] = None) -> Any:
        headers = {"Authorization": f"Bearer {self.token}"}
        if form:
            headers["Content-Type"] = f"multipart/form-data; boundary={BOUNDARY}"
        connection = HTTPConnection(self.address, timeout=60)
        connection.request("POST" if form else "GET", path, form, headers)
        response = connection.getresponse()
        if response.status != (202 if form else 200):
            sys.exit(f"bench: {path}: {response.status} {response.read()!r}")
        answer = json.load(response)
        connection.close()
        return answer

    def hand_in(self, problem: str, code: str) -> None:
        part = f"--{BOUNDARY}\r\nContent-Disposition: form-data; name="
        form = (f'{part}"problem"\r\n\r\n{problem}\r\n'
                f'{part}"file"; filename="solution.c"\r\n\r\n{code}\r\n--{BOUNDARY}--\r\n')
        self.receipt = self.ask("/api/submissions", form)["id"]

    def await_acceptance(self, pause: float) -> None:
        while (answer := self.ask(f"/api/submissions/{self.receipt}"))["status"] != "done":
            time.sleep(pause)
        if answer["report"]["verdict"] != "AC":
            sys.exit(f"bench: a right file got {answer['report']['verdict']}")


def record(name: str, seconds: float) -> None:
    with open(f"{name}.times", "a") as times:
        print(round(seconds * 1e6), file=times)


def take_turns(judge: str, problem: str, students: list[Student], rounds: int) -> None:
    """Round 0 is not timed, since it makes the cases of the server's seed."""
    for number in range(rounds + 1):
        student = students[number % len(students)]
        code = f"{student.code}int round_{number};\n"
        Path("solution.c").write_text(code)
        start = time.monotonic()
        subprocess.run([judge, "run", problem, "solution.c"], stdout=subprocess.DEVNULL, check=True)
        middle = time.monotonic()
        student.hand_in(Path(problem).name, code)
        student.await_acceptance(0.005)
        if number:
            record("by_server", time.monotonic() - middle)
            record("by_command", middle - start)


def rush(problem: str, students: list[Student]) -> None:
    start = time.monotonic()

    def hand_in(number: int) -> float:
        """The wait counts from when it was due, so a stalled server cannot thin out the rush."""
        due = start + number / HAND_INS_A_SECOND
        time.sleep(max(0, due - time.monotonic()))
        students[number].hand_in(Path(problem).name, students[number].code)
        return time.monotonic() - due

    with ThreadPoolExecutor(len(students)) as pool:
        record("slowest_receipt", max(pool.map(hand_in, range(len(students)))))
    for student in students:
        student.await_acceptance(0.05)
    record("drain", time.monotonic() - start)


def main(judge: str, problem: str, files: str, rounds: str) -> None:
    command = [judge, "serve", problem, "--roster", "roster.csv", "--data", "data",
               "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            if not server.stdout or not server.stdout.readline():
                sys.exit("bench: the server did not start")
            with open("data/links.csv", encoding="utf-8-sig", newline="") as links:
                students = [Student(row["link"], Path(files, row["id"] + ".c").read_text())
                            for row in csv.DictReader(links)]
            take_turns(judge, problem, students, int(rounds))
            rush(problem, students)
            status = Path(f"/proc/{server.pid}/status").read_text()
            Path("server-peak").write_text(status.split("VmHWM:")[1].split()[0] + "\n")
        finally:
            server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
