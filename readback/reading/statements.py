"""A cell as top-level statements, each with the names that it binds and uses."""

import ast
import dis
import re
import threading
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import CodeType

MAX_CELL = 100_000
_FILE = "<learner's cell>"
_PARSING = threading.Lock()
warnings.filterwarnings("ignore", module=_FILE)


@dataclass(frozen=True, eq=False)
class Statement:
    """`code` is the whole cell as plain Python, and `index` is this statement's place in it.

    `changes` are the names whose objects it alters. For a definition, `effects` are the names that
    calling it would alter or rebind.
    """

    code: str
    index: int
    node: ast.stmt
    binds: frozenset[str]
    uses: frozenset[str]
    changes: frozenset[str]
    effects: frozenset[str]

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)

    @property
    def reaches_everything(self) -> bool:
        """A star import or a `__future__` import, which any later statement may lean on."""
        node = self.node
        return isinstance(node, ast.ImportFrom) and (
            node.module == "__future__" or node.names[0].name == "*"
        )

    @cached_property
    def mentioned_at_once(self) -> frozenset[str]:
        """The names in the statement or, if it is a definition, in its decorators."""
        parts = getattr(self.node, "decorator_list", [self.node])
        return frozenset(n.id for part in parts for n in ast.walk(part) if isinstance(n, ast.Name))

    @cached_property
    def first_line(self) -> str:
        return self.code.split("\n")[self.node.lineno - 1].strip()[:80]


@dataclass(frozen=True)
class ParsedCell:
    """A cell's statements, or the syntax error that stops all of them, as it would in a kernel."""

    statements: tuple[Statement, ...] = ()
    error: str = ""


def parse(source: str) -> ast.Module:
    """Before Python 3.11.5, two threads that parse at once can get a SystemError."""
    with _PARSING:
        return ast.parse(source, _FILE)


@lru_cache(maxsize=512)
def parse_cell(source: str) -> ParsedCell:
    if len(source) > MAX_CELL:
        return ParsedCell(error=f"The cell is over the limit of {MAX_CELL:,} characters.")
    try:
        try:
            code, tree = source, parse(source)
        except SyntaxError:
            code = _without_magics(source)
            tree = parse(code)
        return ParsedCell(tuple(_statement(code, at, node) for at, node in enumerate(tree.body)))
    except SyntaxError as error:
        lines = source.split("\n")
        number = min(error.lineno or 1, len(lines))
        where = f"at line {number}: {lines[number - 1].strip()[:200]}"
        return ParsedCell(error=f"{type(error).__name__}: {error.msg}\n{where}")
    except (ValueError, RecursionError, MemoryError, RuntimeError) as error:
        return ParsedCell(error=f"Python cannot read this cell ({type(error).__name__}).")


def _without_magics(source: str) -> str:
    """The cell as IPython would run it. Its magics become calls, which do nothing when graded."""
    from IPython.core.inputtransformer2 import TransformerManager

    source = re.sub(r"\A(\s*)%%(time|capture|prun)\b.*", r"\1", source)
    source = re.sub(r"(?m)^([ \t]*(?:[\w, ]+=[ \t]*)?)%time[ \t]+(?=\S)", r"\1", source)
    blank_lines = source[: len(source) - len(source.lstrip())].count("\n")
    return "\n" * blank_lines + str(TransformerManager().transform_cell(source))


def _statement(code: str, index: int, node: ast.stmt) -> Statement:
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    top = compile(ast.Module([node], []), _FILE, "exec", flags, dont_inherit=True)
    binds, uses, effects = set(), set(), set()
    for block in _blocks(top):
        for step in dis.get_instructions(block):
            if step.opname in ("LOAD_NAME", "LOAD_GLOBAL", "LOAD_FROM_DICT_OR_GLOBALS"):
                uses.add(step.argval)
            elif block is top and step.opname in ("STORE_NAME", "STORE_GLOBAL"):
                binds.add(step.argval)
            elif step.opname == "STORE_GLOBAL":
                effects.add(step.argval)
    for inner in ast.walk(node):
        if isinstance(inner, ast.FunctionDef):
            effects |= {name for line in inner.body for name in _changed(line)} & uses
    return Statement(code, index, node, *map(frozenset, (binds, uses, _changed(node), effects)))


def _blocks(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _blocks(constant)


def _changed(node: ast.AST) -> Iterator[str]:
    """Names whose objects are altered: `x[k] = v`, `x.y = v`, `x.add(v)`, `setattr(x, …)`."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda):
        return
    target: ast.AST | None = None
    if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        target = node
    elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
        if isinstance(call.func, ast.Attribute):
            target = call.func
        elif getattr(call.func, "id", "") == "setattr" and call.args:
            target = call.args[0]
    while isinstance(target, ast.Attribute | ast.Subscript):
        target = target.value
    if isinstance(target, ast.Name):
        yield target.id
    for child in ast.iter_child_nodes(node):
        yield from _changed(child)
