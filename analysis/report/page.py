"""A page of sections, written as one HTML file that opens offline, with its figures and tables beside it."""

import io
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
import matplotlib
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from analysis.plots.style import styled
from analysis.report.table import Table

MOST_ROWS = 60
UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
SETTING = re.compile(r"((?:[a-z_][\w.]*=\S+ )*[a-z_][\w.]*=\S*[^\s.,;:])")


@dataclass(frozen=True)
class Plot:
    """A figure. `name` is its file's, without a suffix."""

    name: str
    figure: Figure
    caption: str


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Plot | Table | str]


@dataclass(frozen=True)
class Page:
    """`verdict` leads the page, and its first sentence is the headline. `facts` say what was run."""

    title: str
    verdict: Sequence[str]
    sections: Sequence[Section]
    facts: Sequence[str] = field(default_factory=list)

    def write(self, path: Path | str) -> None:
        """Write the page alone."""
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(self.files()["report.html"])

    def files(
        self, figures: Sequence[str] = (), tables: bool = False, workers: Callable[..., Iterable[Any]] = map
    ) -> dict[str, bytes]:
        """report.html, figures/ in the formats given, and tables/ as CSV and LaTeX, by their paths.

        `workers` is a `map`, which may draw the figures in other processes.
        """
        blocks = [block for section in self.sections for block in section.blocks]
        plots, drawings = [block for block in blocks if isinstance(block, Plot)], {}
        files: dict[str, bytes] = {}
        rendered = workers(partial(_render, formats=figures), [plot.figure for plot in plots])
        for plot, drawn in zip(plots, rendered, strict=True):
            drawings[plot.name] = _inline(drawn["svg"].decode())
            files |= {f"figures/{plot.name}.{suffix}": drawn[suffix] for suffix in figures}
        for table in (block for block in blocks if tables and isinstance(block, Table)):
            files[f"tables/{table.name}.csv"] = table.csv().encode()
            files[f"tables/{table.name}.tex"] = table.latex().encode()
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader("analysis.report"),
            autoescape=True,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.filters["pieces"] = SETTING.split
        template = environment.get_template("page.html")
        page = template.render(
            page=self, drawings=drawings, most=MOST_ROWS, exported=tables, release=version("aoslab")
        )
        return files | {"report.html": page.encode()}


@styled
def _render(figure: Figure, formats: Sequence[str]) -> dict[str, bytes]:
    with warnings.catch_warnings():
        # The browser draws a page's text, and has the glyphs that matplotlib's font lacks.
        warnings.filterwarnings("ignore", "Glyph")
        _freeze_layout(figure)
        svg = _drawn(figure, "svg")
    return {"svg": svg} | {suffix: _drawn(figure, suffix) for suffix in formats if suffix != "svg"}


def _freeze_layout(figure: Figure) -> None:
    """Lay a figure out once. While it has a layout engine, each saving draws it twice."""
    ConstrainedLayoutEngine().execute(figure)
    with matplotlib.rc_context({"figure.constrained_layout.use": False, "figure.autolayout": False}):
        figure.set_layout_engine(None)


def _drawn(figure: Figure, suffix: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=suffix, dpi=130, metadata=UNDATED.get(suffix))
    return file.getvalue()


def _inline(svg: str) -> str:
    """The drawing alone, without the prolog and metadata of a file."""
    start, after = svg.index("<svg"), svg.index("</metadata>") + len("</metadata>")
    return svg[start : svg.index("<metadata>")] + svg[after:]
