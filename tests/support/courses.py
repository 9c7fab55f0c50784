"""The sample course, and changes to it."""

from lessonlib.authoring.new import write_sample

SETTINGS, EXERCISES, NOTEBOOK = "lessonlib.toml", "braking_exercises.py", "20_braking.ipynb"


def sample(folder):
    write_sample(folder)
    return folder


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")
