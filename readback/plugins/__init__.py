"""Plugs Readback into plain `nbgrader` and the formgrader, through their own settings."""

from contextlib import suppress
from pathlib import Path

from traitlets.config import Config

_EXCHANGE = {
    "collect": "readback.plugins.collect.Collect",
    "release_assignment": "readback.plugins.release.ReleaseAssignment",
    "release_feedback": "readback.plugins.feedback.ReleaseFeedback",
}


def configure(c: Config, root: Path) -> None:
    """Call this from nbgrader_config.py. Any setting after the call overrides it.

    An exchange that is set for the whole machine is used, unless the course's own holds work.
    """
    from readback.course.config import machine_config
    from readback.course.folder import put_scripts_on_path, sqlite_url
    from readback.gradebook.registering import STEPS

    put_scripts_on_path()
    root = root.resolve()
    c.CourseDirectory.root = str(root)
    if not sqlite_url(root / "gradebook.db").endswith(str(root / "gradebook.db")):
        c.CourseDirectory.db_url = sqlite_url(root / "gradebook.db")
    machine = Config() if any((root / "exchange").glob("*")) else machine_config()
    if "root" not in machine.Exchange:
        c.Exchange.root = str(root / "exchange")
        with suppress(OSError):
            (root / "exchange").mkdir(exist_ok=True)
    for name, plugin in _EXCHANGE.items():
        if name not in machine.ExchangeFactory:
            c.ExchangeFactory[name] = plugin
    c.GenerateAssignment.preprocessors = STEPS
    c.Autograde.exporter_class = "readback.plugins.exporters.Autograder"
    c.GenerateFeedback.exporter_class = "readback.plugins.exporters.Feedback"
    c.AssignLatePenalties.plugin_class = "readback.gradebook.lateness.LatePolicy"
    c.ExportApp.plugin_class = "readback.plugins.export.Export"
    c.HTMLExporter.preprocessors = ["readback.plugins.names.EscapeNames"]
