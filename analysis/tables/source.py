"""From a file or a pipe, packed or not, to a plain file of a size that can be diagnosed."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import numpy as np
from xopen import xopen

MOST_ROWS = 20_000_000
MOST_BYTES = 4_000_000_000
CHUNK_BYTES = 2**22
"""Text is read in pieces of this size, and no line may be longer."""
PARQUET = b"PAR1"
OTHER_FORMATS = {
    b"PK\x03\x04": "a ZIP archive, such as an Excel workbook or NumPy's .npz",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"\x93NUMPY": "NumPy's .npy",
    b"\x89HDF": "HDF5",
    b"MATLAB": "MATLAB's .mat",
    b"SQLite format": "an SQLite database, such as Optuna's storage",
    b"ARROW1": "Arrow's Feather",
    b"\x80\x04": "a pickle",
    b"\x80\x05": "a pickle",
    b'{"': "JSON",
    b'[{"': "JSON",
    b"[[": "JSON",
}


def check_size(rows: int, size: int) -> None:
    if rows > MOST_ROWS or size > MOST_BYTES:
        limit = f"{MOST_ROWS:,} rows" if rows > MOST_ROWS else f"{MOST_BYTES / 1e9:g} GB, unpacked"
        raise ValueError(f"it is too large: the limit is {limit}. Diagnose one run, or a part of it")


@contextmanager
def unpacked(path: Path) -> Iterator[tuple[Path, bool]]:
    """A plain file with the same content, and whether it is Parquet. The path `-` is the standard input."""
    is_piped = str(path) == "-"
    with nullcontext(sys.stdin.buffer) if is_piped else path.open("rb") as file:
        first_bytes = file.peek(8)[:8]  # type: ignore[union-attr]
        chunks = _chunks(file)
        first = next(chunks, b"")
        _check_format(first)
        is_parquet = first.startswith(PARQUET)
        is_plain = not is_piped and path.is_file() and first.startswith(first_bytes)
        with tempfile.TemporaryDirectory() as folder:
            with open(copy := Path(folder, "table"), "wb") as out:
                lines, size, chunk = -1, 0, first
                while chunk:
                    lines, size = lines + (0 if is_parquet else _line_ends(chunk)), size + len(chunk)
                    check_size(lines, path.stat().st_size if is_plain else size)
                    if not is_plain:
                        out.write(chunk)
                    chunk = next(chunks, b"")
            yield path if is_plain else copy, is_parquet


def _chunks(file: object) -> Iterator[bytes]:
    try:
        stream = xopen(file, "rb", threads=0)  # type: ignore[call-overload]
        while chunk := stream.read(CHUNK_BYTES):
            yield chunk
    except Exception as error:  # each decompressor has an error class of its own
        raise ValueError(f"it cannot be read ({error})") from error


def _check_format(first: bytes) -> None:
    without_spaces = b"".join(first[:64].split())
    for mark, name in OTHER_FORMATS.items():
        if first.startswith(mark) or without_spaces.startswith(mark):
            raise ValueError(f"it is {name}, which is not read: save it as CSV (UTF-8), or as Parquet")
    if b"\0" in first[:4096] and not first.startswith(PARQUET):
        raise ValueError("it is not UTF-8 text: save it as CSV (UTF-8), or as Parquet")


def _line_ends(chunk: bytes) -> int:
    codes = np.frombuffer(chunk, np.uint8)
    ends = np.count_nonzero(codes == ord("\n")) or np.count_nonzero(codes == ord("\r"))
    if not ends and len(chunk) == CHUNK_BYTES:
        raise ValueError(f"it is too large: the limit for one line is {CHUNK_BYTES // 2**20} MB")
    return int(ends)
