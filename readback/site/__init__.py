"""`readback site`: the browser edition, a static site made with JupyterLite and Pyodide.

`contents` and `editions` choose the notebooks, and replace passages that assume a terminal.
`fetching` and `python` list Pyodide's wheels in a lock file, so that all load as the kernel starts.
The kernel's installer is left out, as it is slow to import. `lite` and `build` run JupyterLite's
build, and `startup` runs in each kernel. `extension/src/site/` copies the notebooks into the
browser's storage. JupyterLite is given no files of its own, since a stored copy would hide their
updates.

What is stored:

- The manifest, `readback-site.json`, has `files`, with a hash of each as its edition, `program`, a
  hash that tells a page that it is out of date, and `for_class`. A manifest without that is a
  class's, unless self-study chapters are beside it.
- The browser's `.readback/ledger.json` has `files`, each with the `edition` that was copied in, its
  `look` at the time, and an edition that the learner `declined`. `copies` has the `look` and time
  of each file as it last went into saved work or came out of it. Without the ledger, every file
  counts as the learner's work.
- The browser's `.readback/learner.txt` has a random id, which seeds the shuffle of the options.
- Saved work has `readback: "work"`, when it was `saved`, and `files`, each with `path`, `format`
  (json, text or base64), `content`, when it was `modified` and, if it came from the site,
  `edition`. Untouched files are left out.
"""
