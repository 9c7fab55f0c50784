"""Put Python, numpy, the checker and an editor into the book, as plain files."""

import posixpath
import re
import subprocess
import tarfile
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from shutil import which
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from lessonlib.book import downloads
from lessonlib.course import FILE_NAME, Course, our_course
from lessonlib.kernel import browser_code

FOLDER = "_static/checker"
_PACKAGE = Path(__file__).resolve().parents[1]
# The parts of lessonlib that need only numpy. They must run on the Python of the pinned Pyodide.
_CHECKER = [
    "formatting.py",
    "kernel.py",
    "maths/*",
    "checking/*",
    "exercises/*",
    "course/*",
]
_COURSE_FAILED = 3  # from precompile.mjs
_NOT_RUN = re.compile(r"/(tests|f2py|include|_examples)/|\.(pyi|pxd|a)$|/$")
_EDITOR_IMPORT = re.compile(r'^import (?:.* from )?"(\.[^"]+)"', re.MULTILINE)


def write_runtime(course: Course, site: Path) -> dict[str, Any]:
    """Returns what a page needs to load it. Raises `UnavailableError` before writing anything."""
    pyodide, editor, numpy = map(
        downloads.fetch, [downloads.PYODIDE, downloads.EDITOR, downloads.NUMPY]
    )
    folder = site / FOLDER
    folder.mkdir(parents=True)
    _write_zip(folder / "packages.zip", dict([*_numpy_files(numpy), *_checker_files(course)]))
    files = dict([*_pyodide_files(pyodide), *_editor_files(editor)])
    files["worker.js"] = browser_code("lessonlib.book", "worker.js").encode()
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    _precompile(folder)
    for module in folder.glob("*.mjs"):  # many servers give these a type that browsers will not run
        module.rename(module.with_suffix(".js"))

    large = [folder / name for name in ("pyodide.asm.wasm", "python_stdlib.zip", "packages.zip")]
    digest = sha256(b"".join([*files.values(), (folder / "packages.zip").read_bytes()]))
    return {
        "folder": FOLDER,
        "version": digest.hexdigest()[
            :12
        ],  # so that no browser pairs new pages with an old checker
        "bytes": sum(path.stat().st_size for path in large),
    }


def _precompile(folder: Path) -> None:
    """This halves the wait for a first verdict. The checker works without it."""
    command = ["node", str(Path(__file__).with_name("precompile.mjs"))]
    result = which("node") and subprocess.run(command, cwd=folder, capture_output=True)
    if result and result.returncode == _COURSE_FAILED:
        raise ValueError(
            "The exercises do not work in a browser, where they have only Python's own modules, "
            "numpy, lessonlib.maths, lessonlib.checking and the course's .py files.\n"
            + result.stderr.decode(errors="replace").strip()
        )
    if not result or result.returncode:
        print("Node.js is missing or too old to precompile the checker, so it will start slowly.")


def _read(archive: tarfile.TarFile, name: str) -> bytes:
    file = archive.extractfile(f"package/{name}")
    assert file is not None
    return file.read()


def _pyodide_files(path: Path) -> Iterator[tuple[str, bytes]]:
    names = "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm python_stdlib.zip pyodide-lock.json"
    with tarfile.open(path) as archive:
        for name in [*names.split(), "package.json"]:  # which names its licence and its source
            yield name, _read(archive, name)


def _editor_files(path: Path) -> Iterator[tuple[str, bytes]]:
    """Our module, and the few of the library's hundreds that it imports, directly or not."""
    with tarfile.open(path) as archive:
        files = {"editor.js": browser_code("lessonlib.book", "editor.js").encode()}
        unread = [*files]
        for name in unread:
            for target in _EDITOR_IMPORT.findall(files[name].decode()):
                target = posixpath.normpath(posixpath.join(posixpath.dirname(name), target))
                if target not in files:
                    files[target] = _read(archive, target.replace("editor/", "dist/", 1))
                    unread.append(target)
        yield from files.items()
        yield "editor/layout.css", _read(archive, "dist/layout.css")
        yield "editor/LICENSE", _read(archive, "LICENSE")


def _numpy_files(path: Path) -> Iterator[tuple[str, bytes]]:
    with ZipFile(path) as wheel:
        yield from ((n, wheel.read(n)) for n in wheel.namelist() if not _NOT_RUN.search(n))


def _checker_files(course: Course) -> Iterator[tuple[str, bytes]]:
    yield "lessonlib/__init__.py", b"from lessonlib import maths"  # ours needs `lazy` imports
    for path in sorted(path for pattern in _CHECKER for path in _PACKAGE.glob(pattern)):
        if path.suffix == ".py":
            yield path.relative_to(_PACKAGE.parent).as_posix(), path.read_bytes()
    yield f"lessonlib/notebooks/{FILE_NAME}", (our_course().folder / FILE_NAME).read_bytes()
    for name in course.files():  # the worker starts beside these, as a learner's kernel does
        if name.suffix in {".py", ".toml"}:
            yield name.as_posix(), (course.folder / name).read_bytes()


def _write_zip(path: Path, files: dict[str, bytes]) -> None:
    with ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)  # undated, so builds are alike
