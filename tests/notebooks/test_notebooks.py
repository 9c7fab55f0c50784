"""The committed lessons as a reader finds them. nbval, separately, checks their outputs."""

import re
from itertools import pairwise

import nbformat
import pytest

import lessonlib as ll
from lessonlib.authoring.prose import DOLLAR, unsupported_figures
from lessonlib.course import our_course
from lessonlib.jupyter.rerun import METADATA

LESSONS = {path.name: nbformat.read(path, as_version=4) for path in our_course().notebooks}


@pytest.fixture(params=LESSONS)
def lesson(request):
    return LESSONS[request.param]


def cells(lesson, kind):
    return [cell for cell in lesson.cells if cell.cell_type == kind]


def outputs(lesson):
    return [output for cell in cells(lesson, "code") for output in cell.outputs]


def prose(lesson):
    return "\n\n".join(cell.source for cell in cells(lesson, "markdown"))


def test_every_figure_in_the_prose_agrees_with_an_output(lesson):
    assert unsupported_figures(lesson) == []


def test_it_was_run_from_top_to_bottom_and_cleaned(lesson):
    nbformat.validate(lesson)
    counts = [cell.execution_count for cell in cells(lesson, "code")]
    assert counts == list(range(1, len(counts) + 1))  # nbval passes over a cell with no count
    assert lesson.metadata == METADATA


def test_no_cell_escapes_nbval(lesson):
    assert (
        "nbval" not in " ".join(f"{cell.source} {cell.metadata}" for cell in lesson.cells).lower()
    )
    assert not any(cell.metadata.get("tags") for cell in lesson.cells)


def test_it_reads_well_with_no_kernel(lesson):
    for output in outputs(lesson):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        assert set(output.get("data", {})) <= {"text/plain", "text/html", "image/png"}
        assert not re.match(r"<|Text\(|np\.", output.get("data", {}).get("text/plain", ""))


def test_every_picture_has_alt_text(lesson):
    pages = [output.get("data", {}) for output in outputs(lesson)]
    assert all("<img" in page["text/html"] for page in pages if "image/png" in page)
    pictures = re.findall(r"<img .{999}", " ".join(page.get("text/html", "") for page in pages))
    assert pictures or "Review" in lesson.cells[0].source
    for picture in pictures:
        assert re.match(r'<img alt="(?!Plot of)[^"]{30,}"', picture)


def test_it_opens_with_its_aims_and_closes_with_takeaways(lesson):
    assert re.search(r"\*\*In \d+ minutes\*\* you will", lesson.cells[0].source)
    assert lesson.cells[-1].source.startswith("## Takeaways")


def test_money_is_not_mistaken_for_maths(lesson):
    text = re.sub(r"\$\$.*?\$\$|`.*?`", "", prose(lesson).replace(DOLLAR, ""), flags=re.DOTALL)
    assert [line for line in text.splitlines() if line.count("$") % 2 or "\\$" in line] == []


def test_links_lead_somewhere(lesson):
    assert set(re.findall(r"\]\(([^)#]+)", prose(lesson))) <= set(LESSONS)


def test_each_lesson_links_to_the_next():
    for name, following in pairwise(LESSONS):
        assert LESSONS[name].cells[-1].source.endswith(f"({following})")


def test_the_course_map_has_every_lesson_and_its_time():
    first, *others = LESSONS
    for name in others:
        time = re.search(r"\d+ minutes", LESSONS[name].cells[0].source)[0]
        assert re.search(rf"\({name}\) \|.*\| {time} \|", prose(LESSONS[first]))


def test_every_explorer_is_in_a_lesson_between_a_question_and_its_answer():
    used = set()
    for lesson in list(LESSONS.values())[1:]:
        for before, cell, after in zip(*(lesson.cells[k:] for k in range(3)), strict=False):
            if cell.cell_type == "code" and (
                found := re.search(r"ll\.explore\.(\w+)", cell.source)
            ):
                used.add(found[1])
                assert before.cell_type == after.cell_type == "markdown", found[1]
                assert re.search(
                    r"[Dd]rag|[Pp]ress|[Mm]ove|[Rr]aise|widen|[Pp]lay|Decide", before.source
                )
                assert not re.match(r">|#(?!### Reveal)", after.source), found[1]
    assert used == set(ll.explore.__all__)
