"""Time the lessons' cells, and a slider in the browser. Part of `make bench`."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from nbclient import NotebookClient
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from scripts.bench.install import FIRST_RELEASE
from scripts.browser.jupyterlab import jupyterlab, press_to_paint_ms, run_all, slider_outputs
from scripts.notebooks.files import ROOT, lessons, read, write

# The same picture as lesson 03's slider. Only the tree is refitted; the curves are ready.
USUAL_SLIDER = """\
from ipywidgets import SelectionSlider, interact

@interact(depth=SelectionSlider(options=DEPTHS, value=1))
def refit_and_redraw(depth):
    tree = make_tree(max_depth=depth).fit(X_train, y_train)
    show("", frames.depth_frame(aucs, logit_auc, tree, X_train, depth))"""


def seconds_taken(cell: NotebookNode) -> float:
    stamps = cell.metadata["execution"]
    start, end = (datetime.fromisoformat(stamps[f"iopub.status.{s}"]) for s in ("busy", "idle"))
    return (end - start).total_seconds()


def cell_times(path: Path) -> list[float]:
    notebook = NotebookClient(read(path), kernel_name="python3").execute(cwd=path.parent)
    return [seconds_taken(cell) for cell in notebook.cells if cell.cell_type == "code"]


def first_release(folder: Path) -> None:
    """Unpack its lessons, with its own `helpers` beside them so that they import that one."""
    subprocess.run(
        ["git", "archive", "-o", folder / "old.zip", FIRST_RELEASE], cwd=ROOT, check=True
    )
    shutil.unpack_archive(folder / "old.zip", folder)
    shutil.move(folder / "data", folder / "helpers")
    shutil.move(folder / "helpers", folder / "notebooks")


@contextmanager
def ipywidgets() -> Iterator[None]:
    """Installed only meanwhile: with it, lessons saved by the first release hide their picture."""
    pip, was_there = [sys.executable, "-m", "pip", "--quiet"], find_spec("ipywidgets")
    subprocess.run([*pip, "install", "ipywidgets"], check=True)
    try:
        yield
    finally:
        if not was_there:
            packages = ["ipywidgets", "jupyterlab_widgets", "widgetsnbextension"]
            subprocess.run([*pip, "uninstall", "--yes", *packages], check=True)


@ipywidgets()  # the first release needs it
def cells() -> None:
    totals = {"first release": 0.0, "now": 0.0}
    with TemporaryDirectory() as folder:
        first_release(Path(folder))
        for path in lessons():
            times, before = cell_times(path), ""
            if (old := Path(folder, "notebooks", path.name)).exists():
                totals["first release"] += (seconds := sum(cell_times(old)))
                totals["now"] += sum(times)
                before = f", first release {seconds:5.1f} s"
            print(f"{path.stem:28} {sum(times):5.1f} s, slowest cell {max(times):4.1f} s{before}")
    then, now = totals.values()
    print(f"lessons 00 to 10: first release {then:.0f} s, now {now:.0f} s, {then / now:.1f}x")


@ipywidgets()
def slider() -> None:
    with TemporaryDirectory() as folder, jupyterlab(Path(folder), widgets=True) as lab:
        for path in lessons():
            notebook = read(path)
            places = [k for k, cell in enumerate(notebook.cells) if "slider(" in cell.source]
            if not places:
                continue
            del notebook.cells[places[0] + 1 :]
            if path.stem.startswith("03"):
                notebook.cells.append(new_code_cell(USUAL_SLIDER))
            write(notebook, Path(folder, path.name))
            with lab.notebook(path.name) as page:
                run_all(page)
                outputs = slider_outputs(page).all()
                moves = ["ArrowLeft", "ArrowRight"] * 3
                if outputs[0].get_by_role("slider").first.input_value() == "0":
                    moves.reverse()
                times = [[press_to_paint_ms(out, key) for out in outputs] for key in moves * 3]
            for name, each in zip(["ours", "interact"], zip(*times, strict=True), strict=False):
                first, usual, slowest = each[0], median(each), max(each)
                summary = f"first {first:4.0f} ms, median {usual:4.0f}, slowest {slowest:4.0f}"
                print(f"slider in {path.stem:26} {name:8} {summary}", flush=True)
