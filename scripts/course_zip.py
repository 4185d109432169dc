"""Pack the course as a zip that students can unpack, and that pip can install on Colab."""

import argparse
import os
import re
from collections import Counter
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from scripts.colab import TABLE_ROW
from scripts.notebooks.exercises import STAMP, digest
from scripts.notebooks.files import ROOT, NothingWritten, is_exercise, read
from scripts.site.links import CODE_OR_LINK, as_link, links_in

NAME = "decision-trees-course"
# Students also get the notebooks that the README lists, and the tables that the data notes list.
FOR_STUDENTS = """
    README.md LICENSE Makefile course.py pyproject.toml requirements.txt environment.yml
    scripts/__init__.py scripts/launcher/*.py data/__init__.py data/README.md data/NOTICES.txt
    docs/helpers.md docs/from-r.md docs/your-own-table.md docs/reading-a-file.md
    docs/glossary.md docs/trees-in-words.md
    helpers/**/*.py helpers/**/*.html helpers/**/*.js helpers/*.mplstyle
"""
# Named kinds of file, so that a private table left beside a notebook is not handed out.
FOR_INSTRUCTORS = """
    CHANGELOG.md conftest.py requirements-dev.txt colab-*.txt notebooks/**/*.ipynb
    data/*.* docs/**/*.* scripts/**/*.* teaching/**/*.* tests/**/*.*
"""
GENERATED = re.compile(r"\..*|__pycache__|build|dist|.*\.egg-info")
STUDENTS_README = Path(__file__).with_name("students_readme.md")


def project_files(root: Path) -> set[Path]:
    found: set[Path] = set()
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not GENERATED.fullmatch(name)]
        found |= {Path(folder, name) for name in names if not GENERATED.fullmatch(name)}
    return found


def matching(patterns: str, root: Path) -> set[Path]:
    return {path for pattern in patterns.split() for path in root.glob(pattern)}


def listed_files(root: Path) -> set[Path]:
    """A name can look like a lesson's and hold an exam's key, so only the lists are trusted."""
    linked = {link.target for link in links_in(root / "README.md")}
    notebooks = linked & matching("notebooks/*.ipynb notebooks/exercises/*.ipynb", root)
    notes = (root / "data/README.md").read_text(encoding="utf-8")
    tables = re.findall(r"^\| *`([^`/]+)`", notes, re.MULTILINE)
    return notebooks | {root / "data" / name for name in tables}


def course_files(with_solutions: bool = True, root: Path = ROOT) -> list[Path]:
    wanted = matching(FOR_STUDENTS + FOR_INSTRUCTORS * with_solutions, root) | listed_files(root)
    return sorted(wanted & project_files(root))


def refuse_answers(paths: list[Path]) -> None:
    exercises = {path.name: read(path) for path in paths if is_exercise(path)}
    edited = [
        name for name, n in exercises.items() if n.metadata.get(STAMP) not in (None, digest(n))
    ]
    if edited:
        raise NothingWritten(
            f"notebooks/exercises/ holds edits, which may be answers: {', '.join(edited)}.\n"
            "Move those files elsewhere, run `python course.py exercises`, and pack again."
        )


def page_for_students(page: Path, packed: list[Path], root: Path) -> str:
    """The README becomes a short one for students. A link to what is left out becomes text."""
    text = page.read_text(encoding="utf-8")
    if page == root / "README.md":
        tables = [part for part in text.split("\n\n") if TABLE_ROW.match(part) and ".ipynb" in part]
        text = STUDENTS_README.read_text(encoding="utf-8").format(tables="\n\n".join(tables))

    def unlink(match: re.Match) -> str:
        link = as_link(match, page)
        return link.text if link and link.target not in packed else match[0]

    return CODE_OR_LINK.sub(unlink, text)


def write_zip(folder: Path, with_solutions: bool = True, root: Path = ROOT) -> Path:
    packed = course_files(with_solutions, root)
    if not with_solutions:
        refuse_answers(packed)
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / ".draft.zip"
    with ZipFile(draft, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in packed:
            name = f"{NAME}/{path.relative_to(root).as_posix()}"
            if path.suffix == ".md" and not with_solutions:
                archive.writestr(name, page_for_students(path, packed, root))
            else:
                archive.write(path, name)
    return draft.replace(folder / (f"{NAME}.zip" if with_solutions else f"{NAME}-students.zip"))


def summary(paths: set[Path], others: set[Path], root: Path) -> list[str]:
    """A line for each file, or for a whole folder if it holds none of the others."""
    mixed = {folder for path in others for folder in path.parents} | {root, *root.parents}
    tops = Counter(
        next(part for part in [*reversed(path.parents), path] if part not in mixed)
        for path in sorted(paths)
    )
    return [
        f"  {top.relative_to(root).as_posix()}" + (f"/ ({count})" if top.is_dir() else "")
        for top, count in tops.items()
    ]


def report(with_solutions: bool, root: Path = ROOT) -> str:
    packed = set(course_files(with_solutions, root))
    left_out = project_files(root) - packed
    lines = ["Packed:", *summary(packed, left_out, root)]
    if left_out:
        lines += ["Left out:", *summary(left_out, packed, root)]
    if not with_solutions:
        lines += ["To hand out a notebook or a table, list it in README.md or data/README.md."]
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--without-solutions", action="store_true")
    with_solutions = not parser.parse_args().without_solutions
    written = write_zip(ROOT / "dist", with_solutions)
    print(report(with_solutions), f"Wrote {written.relative_to(ROOT)}", sep="\n")


if __name__ == "__main__":
    main()
