"""Fetch what the book runs in a browser, with the ordinary package clients, and cache it."""

import os
import subprocess
import sys
from dataclasses import dataclass
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from shutil import which
from tempfile import TemporaryDirectory

PATIENCE_SECONDS = 600
_NPM = "npm pack --ignore-scripts --loglevel=error --fetch-retry-maxtimeout=10000"
# The platform and the version of Python are those of the pinned Pyodide.
_PIP = (
    "pip download --quiet --no-deps --only-binary=:all: --retries=2 "
    "--platform=pyemscripten_2026_0_wasm32 --python-version=3.14"
)


@dataclass(frozen=True)
class Package:
    client: str
    requirement: str
    sha256: str


PYODIDE = Package(
    _NPM, "pyodide@314.0.8", "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
)
EDITOR = Package(
    _NPM,
    "prism-code-editor@5.4.0",
    "b735273a0e5aeed63492d0e2a18d75e7e72ccbb960e25b55d75fc4be3eddffa2",
)
NUMPY = Package(
    _PIP, "numpy==2.6.0", "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"
)


class UnavailableError(Exception):
    """A package is not in the cache, and could not be fetched."""


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "lessonlib").absolute()


def fetch(package: Package) -> Path:
    """The package's archive, verified. A damaged one in the cache is fetched again."""
    cached = cache_folder() / package.sha256
    if cached.exists() and _digest(cached) == package.sha256:
        return cached
    try:
        cached.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cached.parent) as folder:
            archive = _download(package, Path(folder))
            if (found := _digest(archive)) != package.sha256:
                raise ValueError(
                    f"The download of {package.requirement} is not the file that lessonlib was "
                    f"tested with: its SHA-256 is {found}. Check the registry that you use."
                )
            return archive.replace(cached)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UnavailableError(f"{package.requirement} could not be fetched: {error}") from error


def _download(package: Package, folder: Path) -> Path:
    client, *options = package.client.split()
    command = [*_command_for(client), *options, package.requirement]
    result = subprocess.run(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=PATIENCE_SECONDS,
    )
    if result.returncode:
        said = "\n".join(result.stderr.strip().splitlines()[:5])
        raise UnavailableError(f"{client} could not fetch {package.requirement}. It said:\n{said}")
    (archive,) = folder.iterdir()
    return archive


def _command_for(client: str) -> list[str]:
    """An environment that uv made has no pip of its own, and any other will do."""
    if client == "pip" and find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    if program := which(client) or which(f"{client}3"):
        return [program]
    raise UnavailableError(f"{client} is not installed, or is not on PATH.")


def _digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()
