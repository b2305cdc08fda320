"""HTML built as a tree, so that users' text stays text."""

from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

Child = Element | str | None


def tag(name: str, /, *children: Child, **attributes: object) -> Element:
    """In an attribute's name, `_` stands for `-`, and is dropped at the end: `text_anchor`, `class_`."""
    element = Element(name, {key.rstrip("_").replace("_", "-"): str(value) for key, value in attributes.items()})
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + (child or "")
        else:
            element.text = (element.text or "") + (child or "")
    return element


def page_html(title: str, package: str, *content: Element) -> str:
    """A file that loads nothing, in the style of page.css and of the package's report.css."""
    sheets = (files(__package__) / "page.css", files(package) / "report.css")
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", *(sheet.read_text(encoding="utf-8") for sheet in sheets)),
    )
    root = tag("html", head, tag("body", tag("main", *content)), lang="en")
    return "<!doctype html>\n" + tostring(root, encoding="unicode", method="html")
