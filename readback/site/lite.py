"""JupyterLite's own build."""

import json
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from readback.site.fetching import run_module

KERNEL_PLUGIN = "@jupyterlite/pyodide-kernel-extension:kernel"


def build_lite(
    folder: Path, extensions: Iterable[Path], kernel: dict[str, Any], page: dict[str, Any]
) -> None:
    """`extensions` are wheels or folders. None is taken from the environment unasked."""
    build = {
        "output_dir": str(folder),
        "apps": ["lab"],
        "federated_extensions": [str(each) for each in extensions],
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
    }
    page = {**page, "litePluginSettings": {KERNEL_PLUGIN: kernel}}
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": build}))
        Path(scratch, "jupyter-lite.json").write_text(json.dumps({"jupyter-config-data": page}))
        run_module(["jupyterlite_core", "build"], "JupyterLite could not build the site", scratch)
