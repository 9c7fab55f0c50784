// Run by Node in the runtime's folder. It swaps the modules that the checker imports for their
// bytecode, which only Pyodide's own Python can make, so that no browser has to compile them.

import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { loadPyodide } = await import(pathToFileURL("pyodide.mjs"));
const python = await loadPyodide();
const read = (name) => new Uint8Array(readFileSync(name));
python.unpackArchive(read("packages.zip"), "zip");

python.runPython("import lessonlib.checking.web, lessonlib.course, numpy.random");
try {
  python.runPython(`
from lessonlib.course.current import tutor
[exercise.answer for exercise in tutor.exercises.values()]
`);
} catch (error) {
  console.error(error.message.match(/^\w*Error: .*/gm).at(-1));
  process.exit(3);
}

const compileArchive = python.runPython(`
import sys

# A course's own modules are read as files, and have no spec.
imported = {getattr(module.__spec__, "origin", None) for module in sys.modules.values()}

import marshal
from importlib.util import MAGIC_NUMBER
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

def compile_archive(content, root):
    result = BytesIO()
    with ZipFile(BytesIO(content.to_bytes())) as old, ZipFile(result, "w") as new:
        for name in old.namelist():
            path, data = f"{root}/{name}", old.read(name)
            if name.endswith(".py") and path in imported:
                code = compile(data, path, "exec")
                name, data = f"{name}c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
            new.writestr(ZipInfo(name), data, ZIP_DEFLATED)
    return result.getvalue()

compile_archive
`);

const library = python.runPython("next(path for path in sys.path if path.endswith('.zip'))");
const roots = { "python_stdlib.zip": library, "packages.zip": python.FS.cwd() };
for (const [name, root] of Object.entries(roots)) {
  writeFileSync(name, compileArchive(read(name), root).toJs());
}
