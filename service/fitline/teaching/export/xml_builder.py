"""Builds and serializes the XML of an export."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring


def add_element(parent: Element, path: str, text: str | None = None, /, **attributes: str) -> Element:
    """Add a nested element for each tag in `path`. Return the last, which gets `text` and `attributes`."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text
    parent.attrib.update(attributes)
    return parent


def serialize_xml(root: Element) -> bytes:
    indent(root)
    return bytes(tostring(root, "UTF-8", xml_declaration=True))
