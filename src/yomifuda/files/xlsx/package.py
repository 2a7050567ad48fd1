"""Open a workbook's zip archive and find its parts."""

import posixpath
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError

from yomifuda.core.errors import InputError, YomifudaError
from yomifuda.files.xlsx.limits import MAX_PIECE_BYTES, MAX_UNPACKED_BYTES

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
# zipfile raises RuntimeError for a password or an unknown compression method.
_DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, ValueError, RuntimeError, ElementTree.ParseError)


class Sheet(NamedTuple):
    name: str
    part: str
    visible: bool


class Link(NamedTuple):
    kind: str
    part: str


@contextmanager
def open_package(path: Path) -> Iterator[ZipFile]:
    """Damage met inside the block becomes an InputError too."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    with file:
        if file.read(4) == _OLE_SIGNATURE:
            raise InputError(
                f"{path} has a password or is in the old .xls format; save it as .xlsx with no password"
            )
        try:
            with ZipFile(file) as package:
                if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED_BYTES:
                    raise InputError(
                        f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20:,} MiB; "
                        "save the sheet as CSV"
                    )
                yield package
        except YomifudaError:
            raise
        except (*_DAMAGE, CalamineError) as error:
            raise InputError(f"{path} is damaged or is not an .xlsx workbook") from error


def read_part(package: ZipFile, part: str) -> bytes:
    with package.open(part) as stream:
        content = stream.read(MAX_PIECE_BYTES + 1)
    if len(content) > MAX_PIECE_BYTES:
        raise InputError(f"{package.filename}: {part} is over the limit of {MAX_PIECE_BYTES >> 20} MiB")
    return content


def links_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", name + ".rels")


def links_of(package: ZipFile, part: str) -> dict[str, Link]:
    """The parts that this one refers to, by id."""
    # Part names ignore case, and some programs write backslashes.
    stored = {name.lower().replace("\\", "/"): name for name in package.namelist()}
    listing = stored.get(links_part(part.lower().replace("\\", "/")))
    if listing is None:
        return {}
    folder = posixpath.dirname(part.replace("\\", "/"))
    links = {}
    for link in ElementTree.fromstring(read_part(package, listing)):
        target = posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/").lower()
        if name := stored.get(target) or stored.get(unquote(target)):
            links[link.attrib["Id"]] = Link(link.attrib["Type"].rpartition("/")[2], name)
    return links


def linked_parts(package: ZipFile, part: str, kind: str) -> list[str]:
    return [link.part for link in links_of(package, part).values() if link.kind == kind]


def workbook_part(package: ZipFile) -> str:
    return linked_parts(package, "", "officeDocument")[0]


def worksheets(package: ZipFile) -> list[Sheet]:
    """In the order of their tabs, without the sheets that are only a chart."""
    workbook = workbook_part(package)
    links = links_of(package, workbook)
    sheets = []
    for tab in ElementTree.fromstring(read_part(package, workbook)).iterfind("{*}sheets/{*}sheet"):
        link_id = next((value for key, value in tab.items() if key.endswith("}id")), "")
        # Excel lists an old macro module as a sheet with no id.
        if link_id and links[link_id].kind == "worksheet":
            visible = tab.get("state", "visible") == "visible"
            sheets.append(Sheet(tab.attrib["name"], links[link_id].part, visible))
    return sheets
