"""Plugs Readback into plain `nbgrader` and the formgrader, through their own settings."""

from contextlib import suppress
from pathlib import Path

from traitlets.config import Config


def configure(c: Config, root: Path) -> None:
    """Call this from nbgrader_config.py. Any setting after the call overrides it."""
    from readback.course import put_scripts_on_path
    from readback.gradebook.registering import STEPS

    put_scripts_on_path()
    root = root.resolve()
    c.CourseDirectory.root = str(root)
    c.Exchange.root = str(root / "exchange")
    with suppress(OSError):
        (root / "exchange").mkdir(exist_ok=True)
    c.GenerateAssignment.preprocessors = STEPS
    c.Autograde.exporter_class = "readback.plugins.exporters.Autograder"
    c.GenerateFeedback.exporter_class = "readback.plugins.exporters.Feedback"
    c.ExchangeFactory.collect = "readback.plugins.collect.Collect"
    c.ExchangeFactory.release_assignment = "readback.plugins.release.ReleaseAssignment"
    c.ExchangeFactory.release_feedback = "readback.plugins.feedback.ReleaseFeedback"
    c.AssignLatePenalties.plugin_class = "readback.gradebook.lateness.LatePolicy"
    c.ExportApp.plugin_class = "readback.plugins.export.Export"
    c.HTMLExporter.preprocessors = ["readback.plugins.names.EscapeNames"]
