"""Put a page, its figures and its tables into a folder, and never over a file that aos did not write."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from aoslab.results.durable import write_whole
from aoslab.results.folder import PACKAGE_VERSION

PAGE = "report.html"
_RECORD = ".report.json"  # the SHA-256 of what aos has written here, by path
# Release 0.1.0 kept no record. Our pages have this in their style, and only its pages name no generator.
_STYLE, _GENERATOR = b".verdict p:first-child {", b'<meta name="generator"'
_OLDER_PAGE = "report-0.1.0"


def publish(folder: Path, files: dict[str, bytes]) -> None:
    """Write `files`, by their paths within `folder`. If any is refused, none is written."""
    if _holds_older_page(folder):
        _set_aside(folder, files)
    written = _record(folder)
    check_free(folder, files)
    folder.mkdir(parents=True, exist_ok=True)
    # Recorded first, beside what is there now, so that a kill in between leaves only files that are known.
    for name, content in files.items():
        written[name] = [_digest(content), *filter(None, [_digest_of(folder / name)])]
    write_whole(folder / _RECORD, json.dumps(written, indent=0))
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(folder / name, content, to_disk=False)


def check_free(folder: Path, names: Iterable[str] = (PAGE,)) -> None:
    """Refuse a folder in which one of these files is the user's own, or has been edited."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, and the report needs a folder")
    if _holds_older_page(folder):
        return
    written = _record(folder)
    for name in names:
        if (digest := _digest_of(folder / name)) and digest not in written.get(name, ()):
            cause = "has been edited since aos wrote it" if name in written else "was not written by aos"
            raise ValueError(f"{folder / name} {cause}: move it, or write the report to another folder")


def is_from_another_release(folder: Path) -> bool:
    page = (folder / PAGE).read_bytes() if (folder / PAGE).is_file() else b""
    return _STYLE in page and f'content="aoslab {PACKAGE_VERSION}"'.encode() not in page


def _record(folder: Path) -> dict[str, list[str]]:
    try:
        return json.loads((folder / _RECORD).read_bytes())
    except (OSError, ValueError):
        return {}


def _holds_older_page(folder: Path) -> bool:
    page = (folder / PAGE).read_bytes() if (folder / PAGE).is_file() else b""
    return _STYLE in page and _GENERATOR not in page and not (folder / _OLDER_PAGE / PAGE).exists()


def _set_aside(folder: Path, names: Iterable[str]) -> None:
    """Nothing says which files came with that page, so all that are in the way are kept, the page last."""
    for name in sorted(names, key=lambda name: name == PAGE):
        if (folder / name).exists():
            (folder / _OLDER_PAGE / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).rename(folder / _OLDER_PAGE / name)


def _digest_of(file: Path) -> str | None:
    """None where there is nothing to lose."""
    content = file.read_bytes() if file.is_file() else b""
    return _digest(content) if content else None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
