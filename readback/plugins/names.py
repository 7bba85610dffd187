"""The formgrader's marking page writes a student's name into its HTML as it is."""

import html
from typing import Any

from nbconvert.preprocessors.base import Preprocessor
from nbformat import NotebookNode


class EscapeNames(Preprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        for key in ("first_name", "last_name", "student"):
            if resources.get(key):
                resources[key] = html.escape(resources[key])
        return nb, resources
