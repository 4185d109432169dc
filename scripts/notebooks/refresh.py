"""Re-run notebooks and store clean outputs: `make refresh`."""

import sys
from argparse import ArgumentParser
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from traitlets.config import Config

from scripts.notebooks.arithmetic import has_stored_arithmetic
from scripts.notebooks.files import NothingWritten, editing, is_exercise, stored_executed
from scripts.notebooks.outputs import WIDGET_VIEW

OTHER_ARITHMETIC = """\
this computer breaks ties between splits in another way, as Apple silicon does.
Its outputs would fail the check on GitHub. Commit and push your edit. Then, on GitHub, choose
Actions, "Refresh outputs", "Run workflow", and pull the commit that it makes."""
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def clean(notebook: NotebookNode) -> None:
    """Drop what differs between runs or needs a live kernel: widgets and spent progress bars."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata.update(nbformat.from_dict(METADATA))
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.metadata.pop("execution", None)
            for output in cell.outputs:
                output.get("data", {}).pop(WIDGET_VIEW, None)
            cell.outputs = [output for output in cell.outputs if output.get("data") != {}]


def execute(notebook: NotebookNode, folder: Path, kernel_name: str = "python3") -> None:
    client = NotebookClient(
        notebook,
        kernel_name=kernel_name,
        config=Config(KernelManager={"transport_encryption": "auto"}),  # or each kernel warns
        record_timing=False,
        coalesce_streams=True,
        iopub_timeout=120,  # the default is short, and drops late outputs on a busy machine
    )
    client.execute(cwd=folder)
    clean(notebook)


def refresh(path: Path) -> None:
    """A notebook that fails, or that someone saves meanwhile, is left as it is."""
    with editing() as files:
        notebook = files.read(path)
        execute(notebook, path.parent)
        files.write(notebook, path)


def refresh_all(paths: list[Path]) -> None:
    if not has_stored_arithmetic():
        raise NothingWritten(OTHER_ARITHMETIC)
    if missing := [str(path) for path in paths if not path.is_file()]:
        raise NothingWritten(f"there is no file {', '.join(missing)}.")
    if exercises := [path.name for path in paths if is_exercise(path.resolve())]:
        raise NothingWritten(f"exercises are stored without outputs: {', '.join(exercises)}.")
    left = []
    for path in paths:
        name = f"{path.resolve().parent.name}/{path.name}"
        print(f"Running {name}", flush=True)
        try:
            refresh(path)
        except (CellExecutionError, NothingWritten, ValueError) as problem:
            print(problem, file=sys.stderr)
            left.append(name)
    if left:
        raise SystemExit(f"Not refreshed, for the reasons above: {', '.join(left)}")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="every lesson and solution if none")
    refresh_all(parser.parse_args().notebooks or stored_executed())
