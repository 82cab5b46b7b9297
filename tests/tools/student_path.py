"""Walks a student's path through `judge serve` in Chromium, for tests/serve-pages.bats.

Usage: student_path.py LINK OTHER-STUDENTS-LINK, in the folder that holds the served lab.json.
"""
import json
import os
import shutil
import sys
import time
import urllib.request
import zipfile
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

LINK, OTHER_LINK = sys.argv[1:]
EDITOR = "document.querySelector('.CodeMirror').CodeMirror"
MARKUP = "<img src=x onerror=alert(1)>"
RIGHT = """#include <stdio.h>
int main(void) { int n; scanf("%d", &n); printf("%d\\n", 2 * n); }
"""
BROKEN = "int main(void) {\n    return undeclared;\n}\n"


def start_browser():
    options = webdriver.ChromeOptions()
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 "window-size=1280,900", f"user-data-dir={Path('profile').resolve()}"):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def find(selector):
    return browser.find_element("css selector", selector)


def count(selector):
    return len(browser.find_elements("css selector", selector))


def until(condition):
    WebDriverWait(browser, 90, 0.05, [StaleElementReferenceException]).until(lambda _: condition())


def sees(selector, text):
    until(lambda: text in find(selector).text)


def press(*keys):
    browser.switch_to.active_element.send_keys(*keys)


def code():
    return browser.execute_script(f"return {EDITOR}.getValue()")


def write(text):
    browser.execute_script(f"{EDITOR}.setValue(arguments[0])", text)


def choose(choice):
    until(lambda: count("dialog[open]"))
    find(f"dialog button[value='{choice}']").click()


def block(*patterns):
    browser.execute_cdp_cmd("Network.enable", {})
    browser.execute_cdp_cmd("Network.setBlockedURLs", {"urls": patterns})


def hand_in(verdict):
    before = count("#history li")
    find("#hand-in").click()
    sees("#receipt", "This is the one that counts")
    sees("#history li", verdict)
    until(lambda: find("#result").text)
    assert count("#history li") == before + 1
    assert count("#history .counts") == count("#history .counts:first-child") == 1


def is_refused(text):
    sees("#refusal", text)
    assert not find("#receipt").is_displayed() and not find("#progress").is_displayed()


def files(folder, texts):
    Path(folder).mkdir()
    for name, text in texts.items():
        Path(folder, name).write_text(text)
    return str(Path(folder).resolve())


def home_leads_to_the_problem():
    browser.get(LINK)
    assert MARKUP in find(".eyebrow").get_attribute("textContent")
    sees(".due", "(Kolkata, UTC+05:30)")
    sees("#score", "0/50")
    find(".problems a").click()
    sees(".statement", "twice as large")
    sees(".statement", "42")


def the_keyboard_is_enough_and_a_reload_loses_nothing():
    write("")
    browser.execute_script(f"{EDITOR}.focus()")
    press("int", Keys.TAB, "typed;", Keys.ESCAPE)
    assert browser.switch_to.active_element == find("#try-samples")
    browser.refresh()
    assert code() == "int typed;"
    browser.get(f"{OTHER_LINK}/problems/twice")
    assert "typed" not in code()
    browser.get(f"{LINK}/problems/twice")
    for language, is_there in ("python", False), ("c", True):
        find(f"#language [value={language}]").click()
        assert ("typed" in code()) == is_there


def a_makefile_gets_tabs():
    find("#new-file").click()
    until(lambda: count("dialog[open]"))
    find("#answer").send_keys("Makefile")
    choose("OK")
    sees("#tabs [aria-current=true]", "Makefile")
    browser.execute_script(f"{EDITOR}.focus()")
    press("a:", Keys.ENTER, Keys.TAB, "one", Keys.ENTER, "two")
    assert code() == "a:\n\tone\n\ttwo", repr(code())
    find("#remove-file").click()
    choose("Remove")
    until(lambda: "Makefile" not in find("#tabs").text)


def a_try_marks_the_line_and_is_no_hand_in():
    write(BROKEN)
    find("#try-samples").send_keys(Keys.ENTER)
    sees("#result", "It was not handed in")
    sees("#editor .remark", "undeclared")
    assert browser.execute_script(f"return {EDITOR}.lineInfo(1).bgClass") == "faulty"
    write(RIGHT)
    find("#show-input").click()
    find("#input").clear()
    find("#input").send_keys("4321")
    find("#try-input").click()
    sees("#result", "8642")
    assert not count("#history li") and not find("#receipt").is_displayed()


def a_lost_connection_is_no_receipt():
    block("*/api/*")
    find("#hand-in").click()
    is_refused("the connection was lost")


def a_reload_goes_on_waiting():
    block("*/api/submissions/*")
    find("#hand-in").click()
    sees("#receipt", "Handed in")
    browser.refresh()
    sees("#progress", "keeps asking")
    block()
    sees("#result", "Accepted")
    sees("#tries", "19 of 20")


def hostile_text_stays_text():
    name = f"{MARKUP}.c"
    text = f'// </code>{MARKUP}\n#include <stdio.h>\nint main(void) {{ puts("</pre>{MARKUP}"); }}\n'
    find("#files").send_keys(files("hostile", {name: text}) + "/" + name)
    choose("Remove them")
    sees("#tabs", name)
    hand_in("Wrong answer")
    sees("#result", f"</pre>{MARKUP}")
    assert not count("img")
    browser.get(browser.execute_script("return document.querySelector('#history a').href"))
    sees(".listing", f"</code>{MARKUP}")
    assert not count("img")
    find("nav a").click()
    sees("#tabs", name)


def a_dropped_folder_and_a_zip_are_handed_in():
    texts = {"main.c": '#include "twice.h"\n' + RIGHT.replace("2 *", "TWO *"),
             "twice.h": "#define TWO 2\n", ".DS_Store": "x", ".gitkeep": ""}
    data = {"items": [], "files": [files("project", texts)], "dragOperationsMask": 1}
    for kind in "dragEnter", "dragOver", "drop":
        browser.execute_cdp_cmd("Input.dispatchDragEvent",
                                {"type": kind, "x": 200, "y": 200, "data": data})
    choose("Remove them")
    until(lambda: find("#tabs").text.split() == ["main.c", "twice.h"])
    hand_in("Accepted")
    with zipfile.ZipFile("work.zip", "w") as archive:
        archive.writestr("work/main.c", RIGHT)
    find("#files").send_keys(str(Path("work.zip").resolve()))
    choose("Remove them")
    sees("#opaque", "cannot be edited")
    browser.refresh()
    hand_in("Accepted")
    find("#start-again").click()
    sees("#tabs", "solution.c")
    find("#history button").click()
    sees("#tabs", "work.zip")
    hand_in("Accepted")


def reopening_asks_before_it_destroys():
    find("#history li:last-child button").click()
    until(lambda: code() == RIGHT)
    write("// precious")
    find("#history li:last-child button").click()
    choose("")
    assert code() == "// precious"
    find("#history li:last-child button").click()
    choose("Replace")
    until(lambda: code() == RIGHT)


def a_refusal_is_no_receipt():
    find("#files").send_keys(files("large", {"main.c": "\0" * (6 << 20)}) + "/main.c")
    choose("Remove them")
    sees("#opaque", "cannot be edited")
    find("#hand-in").click()
    is_refused("Not handed in")
    sees("#unsaved", "cannot keep your draft")
    find("#history li:last-child button").click()
    until(lambda: code() == RIGHT)


def a_page_from_before_the_deadline_tells_the_cost():
    lab = json.loads(Path("lab.json").read_text())
    lab["due"] = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    Path("lab.json").write_text(json.dumps(lab))
    until(lambda: b" ago<" in urllib.request.urlopen(LINK).read())
    before = count("#history li")
    find("#hand-in").click()
    sees("dialog", "10% of its points, so it can earn at most 45 of 50")
    sees("dialog", "on time and earns 50")
    press(Keys.ENTER)
    is_refused("nothing has changed")
    browser.refresh()
    assert count("#history li") == before
    find("#hand-in").click()
    choose("Hand in late")
    sees("#receipt", "1 day late")
    sees("#history li", "Accepted")


def an_open_explanation_follows_a_changed_test():
    sees("#result", "Accepted")
    Path("twice/tests/big.out").write_text("1\n")
    until(lambda: browser.execute_script("refresh()") or "judged again" in find("#result").text)
    sees("#result", "Wrong answer")
    Path("twice/tests/big.out").write_text("1000\n")
    until(lambda: browser.execute_script("refresh()") or "Accepted" in find("#result").text)


def it_fits_a_phone_and_keeps_to_its_policy():
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                            {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": False})
    for page in f"{LINK}/problems/twice", LINK:
        browser.get(page)
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 390
    sees("#score", "45/50")
    # A request to another host would break the policy too, and be logged.
    complaints = [entry for entry in browser.get_log("browser") if entry["source"] != "network"]
    assert not complaints, complaints


with start_browser() as browser:
    for step in (home_leads_to_the_problem, the_keyboard_is_enough_and_a_reload_loses_nothing,
                 a_makefile_gets_tabs,
                 a_try_marks_the_line_and_is_no_hand_in, a_lost_connection_is_no_receipt,
                 a_reload_goes_on_waiting, hostile_text_stays_text,
                 a_dropped_folder_and_a_zip_are_handed_in, reopening_asks_before_it_destroys,
                 a_refusal_is_no_receipt, a_page_from_before_the_deadline_tells_the_cost,
                 an_open_explanation_follows_a_changed_test,
                 it_fits_a_phone_and_keeps_to_its_policy):
        print(step.__name__, flush=True)
        try:
            step()
        except Exception:
            print(find("body").text, browser.get_log("browser"))
            raise
