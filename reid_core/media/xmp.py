"""The keywords in an XMP packet, as Lightroom, digiKam and their kin write them."""

from xml.etree.ElementTree import ParseError

from defusedxml import ElementTree

from reid_core.errors import BadFile

Keyword = tuple[str, ...]  # its levels, from the top

_ITEM = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}li"
_SEPARATORS = {
    "{http://ns.adobe.com/lightroom/1.0/}hierarchicalSubject": "|",
    "{http://www.digikam.org/ns/1.0/}TagsList": "/",
    "{http://purl.org/dc/elements/1.1/}subject": "|",
}


def keywords_in(packet: bytes, file: str) -> list[Keyword]:
    """From the first kind of list that has levels, as the others repeat it. Entities are refused."""
    try:
        root = ElementTree.fromstring(packet.rstrip(b"\0") if packet.startswith(b"<?") else packet)
    except (ParseError, ValueError, LookupError) as error:
        raise BadFile(file, "its XMP keywords cannot be read; write them again from your photo manager") from error
    for tag, separator in _SEPARATORS.items():
        texts = [item.text or "" for element in root.iter(tag) for item in element.iter(_ITEM)]
        keywords = [tuple(filter(None, map(str.strip, text.split(separator)))) for text in texts]
        if any(len(keyword) > 1 for keyword in keywords):
            return keywords
    return []
