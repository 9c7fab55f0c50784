"""Lesson 14's form, under plain `jupyter lab`."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.support import lab

expect.set_options(timeout=60_000)


def run_and_upload(page, link, file):
    lab.open_notebook(page, link, "form.ipynb")
    lab.run_all(page)
    form = page.locator(".jp-OutputArea").first
    with page.expect_file_chooser() as chooser:
        form.get_by_role("button", name="or upload").click()
    chooser.value.set_files(file)
    return form


def test_a_question_about_an_upload_is_answered_with_a_button(page, tmp_path):
    (tmp_path / "rents.csv").write_text("area;rent\n40;1,250\n55;1,900\n70;2,300\n")
    lab.write_notebook(tmp_path / "form.ipynb", "import lessonlib as ll\nll.picker()")
    with lab.running(tmp_path, *lab.PLAIN_JUPYTERLAB) as link:
        form = run_and_upload(page, link, tmp_path / "rents.csv")
        form.get_by_role("button", name="decimal='.'").click()
        expect(form.get_by_role("cell", name="2300")).to_be_visible()
        expect(form).not_to_contain_text("A question")


def test_a_large_upload_is_analysed_and_the_notebook_reopens_cleanly(page, tmp_path):
    x = np.random.default_rng(0).normal(size=(2, 300_000))
    table = pd.DataFrame({"$ in, <b>$</b> out": x[0], "coût": 3 + 2 * x[0] + x[1]})
    table.to_csv(tmp_path / "big.csv", sep=";", decimal=",", index=False)
    assert (tmp_path / "big.csv").stat().st_size > 10 * 2**20  # Tornado's usual limit
    cells = "import lessonlib as ll\nll.picker()", "ll.explore.outlier()"
    lab.write_notebook(tmp_path / "form.ipynb", *cells)

    with lab.running(tmp_path, *lab.PLAIN_JUPYTERLAB) as link:
        form = run_and_upload(page, link, tmp_path / "big.csv")
        expect(form).to_contain_text("There are 300,000 rows")
        form.get_by_role("button", name=table.columns[0]).click()
        expect(form).to_contain_text("All 300,000 rows were used")
        field = form.get_by_label(table.columns[0], exact=True)
        field.fill("100")
        field.press("Enter")
        expect(form).to_contain_text("Extrapolation")
        expect(form).to_contain_text(
            f"expect coût of {np.polyval(np.polyfit(*table.to_numpy().T, 1), 100):.1f}"
        )
        expect(form.locator("mjx-container, b")).to_have_count(0)

        lab.save(page)
        lab.choose(page, "Kernel", "Shut Down Kernel")
        lab.open_notebook(page, link, "form.ipynb")
        expect(page.get_by_text("This is a still")).to_have_count(2)
        expect(page.get_by_text("model not found")).to_have_count(0)
