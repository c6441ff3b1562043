"""The package's shape: imports run one way, and a class's name has one meaning."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import sisheng

PACKAGE = Path(sisheng.__file__).parent
# Each part may import only from those on earlier lines.
LAYERS = [
    "addresses arrays edits errors events paths processes storage units",
    "archives compiling runtime",
    "recordings sheets",
    "audio downloading mandarin praat",
    "pitch qta protocol",
    "intonation",
    "feedback",
    "pipeline",
    "engine",
    "transcript",
    "classroom",
    "server client",
    "cli",
    "__main__",
]
HEIGHT = {part: n for n, line in enumerate(LAYERS) for part in line.split()}
TREES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text(encoding="utf-8")
    )
    for path in PACKAGE.rglob("*.py")
    if path != PACKAGE / "__init__.py"
}


def imports(module):
    """The modules of ours that one imports, late imports and those for types included."""
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "sisheng":
            for alias in (alias for alias in node.names if alias.name != "__version__"):
                name = f"{node.module}.{alias.name}".removeprefix("sisheng.")
                yield name if name in TREES else name.rpartition(".")[0]


def test_nothing_imports_upwards():
    pairs = {(m.partition(".")[0], used.partition(".")[0]) for m in TREES for used in imports(m)}
    assert len(pairs) > 40
    assert [(a, b) for a, b in pairs if a != b and HEIGHT[b] >= HEIGHT[a]] == []


def test_no_imports_form_a_cycle():
    order = TopologicalSorter({module: set(imports(module)) for module in TREES}).static_order()
    assert set(order) == set(TREES)


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name for tree in TREES.values() for node in tree.body if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []
