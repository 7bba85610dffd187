"""Boxes of widgets, with words for a page that cannot draw them."""

import ipywidgets as widgets


class _InWords:
    def __repr__(self) -> str:
        """What a notebook shows for the widget while it is not trusted, or has no kernel at all."""
        return "▶ To bring this back in Jupyter, choose Run → Run All Cells."


class HorizontalBox(_InWords, widgets.HBox):  # type: ignore[misc]
    pass


class VerticalBox(_InWords, widgets.VBox):  # type: ignore[misc]
    pass
