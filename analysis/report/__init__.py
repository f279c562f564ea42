"""HTML pages on one run, and on a comparison."""

from analysis.report.one_run import write_controller_page, write_improvement_page

__all__ = ["write_controller_page", "write_improvement_page"]
