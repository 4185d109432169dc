"""The relative links in the course's Markdown."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from scripts.notebooks.files import read

# Code is matched too, and first, so that a link shown as an example is left alone.
CODE_OR_LINK = re.compile(
    r"(?s:^ *```.*?^ *```)|`[^`\n]+`"
    r"|!?\[(?P<text>[^\[\]]*)\]\((?![a-z]+:)(?P<target>[^)#\s]*)(?:#(?P<anchor>[^)\s]*))?\)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Link:
    written: str
    text: str
    target: Path
    anchor: str


def as_link(match: re.Match, page: Path) -> Link | None:
    if match["text"] is None:
        return None
    target = (page.parent / unquote(match["target"])).resolve() if match["target"] else page
    return Link(match[0], match["text"], target, unquote(match["anchor"] or ""))


def markdown_of(page: Path) -> str:
    if page.suffix != ".ipynb":
        return page.read_text(encoding="utf-8")
    return "\n\n".join(cell.source for cell in read(page).cells if cell.cell_type == "markdown")


def links_in(page: Path) -> list[Link]:
    links = (as_link(match, page) for match in CODE_OR_LINK.finditer(markdown_of(page)))
    return [link for link in links if link]


def slug(heading: str) -> str:
    """A heading's anchor in a Markdown file on GitHub, and anywhere on the site."""
    return re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-"))
