"""The short view that a notebook shows of one of our objects."""

import html
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROWS = 12
_MOST_CHARACTERS = 200


def view(sentences: Iterable[str], table: "pd.DataFrame | None" = None) -> str:
    """HTML in which a user's names stay text."""
    text = "".join(f"<p>{html.escape(sentence)}</p>" for sentence in sentences)
    if table is not None and len(table):
        text += table.head(_MOST_ROWS).to_html(float_format="{:.4g}".format, na_rep="–", border=0)
        text += f"<p>The first {_MOST_ROWS} of {len(table):,} rows.</p>" * (len(table) > _MOST_ROWS)
    return f'<div class="tex2jax_ignore mathjax_ignore">{text}</div>'


def outcome(fun: float, evaluations: int, x: object) -> list[str]:
    """The sentences on a search's result."""
    shown = " ".join(str(x).split())
    shown = shown if len(shown) <= _MOST_CHARACTERS else shown[:_MOST_CHARACTERS] + "…"
    return [f"The best value is {fun:.10g}, after {evaluations:,} evaluations.", f"x = {shown}"]


def most_used_first(operators: "pd.DataFrame") -> "pd.DataFrame":
    return operators.sort_values("calls", ascending=False, kind="stable")
