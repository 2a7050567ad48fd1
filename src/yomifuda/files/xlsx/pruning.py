"""Leave out the parts of a workbook that would stop its edited copy from opening as .xlsx."""

import posixpath
import re
from zipfile import ZipFile

from yomifuda.files.xlsx.package import linked_parts, links_of, workbook_part
from yomifuda.files.xlsx.sheet_xml import attribute

_ENTRY = re.compile(rb"<((?:[\w.-]+:)?(?:Override|Relationship))\s[^>]*?(?:/>|>\s*</\1>)")
_MACRO_OR_TEMPLATE = re.compile(
    rb"application/vnd\.[\w.-]+\.(?:macroEnabled|template)\.main\+xml",
)
_PLAIN = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"


def macro_parts(package: ZipFile) -> set[str]:
    projects = linked_parts(package, workbook_part(package), "vbaProject")
    return {*projects, *(link.part for part in projects for link in links_of(package, part).values())}


def signature_parts(package: ZipFile) -> set[str]:
    return {name for name in package.namelist() if name.startswith("_xmlsignatures/")}


def calculation_chain(package: ZipFile) -> set[str]:
    """A cache that Excel rebuilds, and calls damaged if it lists a cell that has no formula."""
    return set(linked_parts(package, workbook_part(package), "calcChain"))


def is_listing(part: str) -> bool:
    return part.endswith(".rels") or part == "[Content_Types].xml"


def pruned_listing(part: str, xml: bytes, dropped: set[str]) -> bytes:
    folder = posixpath.dirname(posixpath.dirname(part))

    def kept(entry: re.Match[bytes]) -> bytes:
        target = attribute(entry[0], b"PartName") or attribute(entry[0], b"Target")
        name = posixpath.normpath(posixpath.join(folder, target.decode())).lstrip("/")
        return b"" if name in dropped else entry[0]

    return _MACRO_OR_TEMPLATE.sub(_PLAIN, _ENTRY.sub(kept, xml))
