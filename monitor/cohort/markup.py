"""HTML built as a tree, so that users' text stays text."""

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


def as_html(root: Element) -> str:
    return "<!doctype html>\n" + tostring(root, encoding="unicode", method="html")
