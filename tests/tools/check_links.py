"""Prints each link in the Markdown files given whose file or heading does not exist."""

import re
import sys
from pathlib import Path


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors(page: Path) -> list[str]:
    """The headings, spelt as GitHub spells them in a link."""
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.M)
    return [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def resolves(page: Path, link: str) -> bool:
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


broken = [
    f"{page}: {link}"
    for page in map(Path, sys.argv[1:])
    for link in re.findall(r"\]\(([^)\s]+)\)", prose(page))
    if "://" not in link and not resolves(page, link)
]
sys.exit("\n".join(broken) or 0)
