"""Begin a course from the sample."""

import re
from pathlib import Path
from shutil import copyfile

from lessonlib.course import FILE_NAME

SAMPLE = Path(__file__).with_name("sample")


def write_sample(folder: Path) -> None:
    """The course is named after its folder, which may hold other things."""
    files = [path for path in SAMPLE.iterdir() if path.is_file()]
    if taken := [folder / file.name for file in files if (folder / file.name).exists()]:
        raise ValueError(f"{taken[0]} exists already. Name another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        copyfile(file, folder / file.name)
    name = "-".join(re.findall(r"\w+", folder.resolve().name)) or "my-course"
    settings = (SAMPLE / FILE_NAME).read_text("utf-8").replace("my-course", name)
    (folder / FILE_NAME).write_text(settings, encoding="utf-8")
