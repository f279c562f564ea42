"""Tables for LaTeX that fit a page of the class `article`, and need no package but booktabs."""

import math
import textwrap
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

_GREEK = {
    letter: rf"$\{unicodedata.name(letter).split()[-1].lower().replace('lamda', 'lambda')}$"
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "*": "{*}", "−": "$-$", "–": "--"}
    | {"∞": r"$\infty$", "²": "$^2$", "…": r"\dots{}", "±": r"$\pm$", "Δ": r"$\Delta$", "\xa0": "~"}
    | _GREEK
)
_WIDTH, _HEIGHT = 343, 500
"""Points of an article's 345 by 550, which leaves room for a caption."""
_EMS = {".,:;!'il[]": 0.28, " \xa0-fjI": 0.34, "()rst_": 0.4, "bdhknpquvxy": 0.56, "w=+−±<>": 0.78}
_EM_OF = {character: em for characters, em in _EMS.items() for character in characters}
_EM_OF |= dict.fromkeys("m%#", 0.84) | dict.fromkeys("0123456789acegoz/?–", 0.5) | dict.fromkeys("MW∞…", 1.1)
_OTHER_EM, _BOLD = 0.8, 1.16


class _Size(NamedTuple):
    """A size of type. In points: its em, which is wide in small type, its line, and a column's margin."""

    command: str
    em: float
    line: float
    margin: int


_SIZES = (_Size("normalsize", 10, 12, 6), _Size("footnotesize", 8.5, 9.5, 4), _Size("scriptsize", 8, 8, 3))
_WRAPS = (60, 40, 28, 18)
"""The most characters in a line of a cell."""


class _Layout(NamedTuple):
    """`lines` has each cell's lines. `panels` are lists of columns, to be set under each other."""

    size: _Size
    lines: list[list[list[str]]]
    panels: list[list[int]]
    heights: list[float]

    @property
    def pages(self) -> int:
        return math.ceil(len(self.panels) * (sum(self.heights) + 2 * self.size.line) / _HEIGHT)


def latex_table(
    rows: Sequence[Sequence[str]],
    numeric: Sequence[bool],
    bold: Collection[tuple[int, int]] = (),
    footers: int = 0,
    note: str = "",
) -> str:
    """The first row is the head, and `bold` has the (row, column) of cells below it.

    A wide table gets smaller type and wrapped text, and is then cut into panels that repeat the first column.
    A long one is cut into pieces, between which a page can end.
    """
    layouts = (_layout(rows, numeric, bold, size, wrap) for size, wrap in product(_SIZES, _WRAPS))
    layout = min(layouts, key=lambda layout: (min(layout.pages, 2), len(layout.panels)))
    tabulars = [
        _tabular(layout, panel, piece, numeric, bold, len(rows) - footers)
        for piece in _pieces(layout.heights)
        for panel in layout.panels
    ]
    return "\n".join(
        [
            *(f"% {line}" for line in textwrap.wrap(note.translate(_ESCAPES), 100)),
            rf"\begingroup\{layout.size.command}\setlength{{\tabcolsep}}{{{layout.size.margin}pt}}%",
            "\\par\\medskip\n".join(tabulars) + "\\par\\endgroup\n",
        ]
    )


def _layout(
    rows: Sequence[Sequence[str]],
    numeric: Sequence[bool],
    bold: Collection[tuple[int, int]],
    size: _Size,
    wrap: int,
) -> _Layout:
    head, *body = rows
    lines = [[[cell] if numeric[k] else _wrapped(cell, wrap) for k, cell in enumerate(row)] for row in body]
    longest = [max((len(line) for row in lines for line in row[k]), default=0) for k in range(len(head))]
    lines.insert(0, [_wrapped(name, max(longest[k], wrap // 2)) for k, name in enumerate(head)])
    panels: list[list[int]] = [[0]]
    widths = [
        2 * size.margin
        + size.em * max(_ems(row[k]) * (_BOLD if (r - 1, k) in bold else 1) for r, row in enumerate(lines))
        for k in range(len(head))
    ]
    for column in range(1, len(head)):
        if sum(widths[k] for k in panels[-1]) + widths[column] > _WIDTH + 2 * size.margin:
            panels.append([0])
        panels[-1].append(column)
    return _Layout(
        size, lines, _evened(panels, widths, size), [size.line * max(map(len, row)) for row in lines]
    )


def _evened(panels: list[list[int]], widths: list[float], size: _Size) -> list[list[int]]:
    """As many columns in each panel, if that fits too."""
    each = max(1, math.ceil((len(widths) - 1) / len(panels)))
    even = [[0, *range(first, min(first + each, len(widths)))] for first in range(1, len(widths), each)]
    fits = all(sum(widths[k] for k in panel) <= _WIDTH + 2 * size.margin for panel in even)
    return even if even and fits else panels


@lru_cache(maxsize=2**14)
def _wrapped(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, break_on_hyphens=False) or [""]


def _ems(lines: list[str]) -> float:
    return max(map(_line_ems, lines))


@lru_cache(maxsize=2**14)
def _line_ems(line: str) -> float:
    return sum(_EM_OF.get(character, _OTHER_EM) for character in line)


def _pieces(heights: list[float]) -> Iterator[list[int]]:
    """The rows of each page, which starts with the head."""
    piece, height = [0], heights[0]
    for row in range(1, len(heights)):
        if height + heights[row] > _HEIGHT:
            yield piece
            piece, height = [0], heights[0]
        piece.append(row)
        height += heights[row]
    yield piece


def _tabular(
    layout: _Layout,
    columns: list[int],
    rows: list[int],
    numeric: Sequence[bool],
    bold: Collection[tuple[int, int]],
    first_footer: int,
) -> str:
    sides = ["r" if is_number else "l" for is_number in numeric]

    def cell(row: int, column: int) -> str:
        lines = [line.translate(_ESCAPES) for line in layout.lines[row][column]]
        text = r"\\".join(lines)
        if len(lines) > 1:
            text = (
                rf"\begin{{tabular}}[{'t' if row else 'b'}]{{@{{}}{sides[column]}@{{}}}}{text}\end{{tabular}}"
            )
        return rf"\textbf{{{text}}}" if (row - 1, column) in bold else text

    lines = [rf"\noindent\begin{{tabular}}{{@{{}}{''.join(sides[k] for k in columns)}@{{}}}}", r"\toprule"]
    for row in rows:
        lines.append(" & ".join(cell(row, column) for column in columns) + r" \\")
        lines += [r"\midrule"] * (row == 0 or row + 1 == first_footer <= rows[-1])
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])
