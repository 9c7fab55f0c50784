"""Lesson 14's form, under plain `jupyter lab`."""

from contextlib import chdir

import nbformat
import numpy as np
import pandas as pd
from playwright.sync_api import expect

import lessonlib as ll
from tests.support import lab
from tests.support.analyses import curved

expect.set_options(timeout=60_000)


def run_and_upload(page, link, file):
    lab.open_notebook(page, link, "form.ipynb")
    lab.run_all(page)
    form = page.locator(".jp-OutputArea").first
    with page.expect_file_chooser() as chooser:
        form.get_by_role("button", name="or upload").click()
    chooser.value.set_files(file)
    return form


def test_an_upload_is_mended_saved_and_brought_back_by_its_code(page, tmp_path):
    folder, file = tmp_path / "lessons", tmp_path / "rents.csv"
    folder.mkdir()
    table = curved().assign(y=lambda t: (100 * t.y).round().map("{:,.0f}".format))
    table[["y", "x"]].assign(x=(100 * table.x).astype(int)).to_csv(file, sep=";", index=False)
    cell = 'import lessonlib as ll\nll.picker(ll.data.penguin_survey(), "sex", "body mass (g)")'
    lab.write_notebook(folder / "form.ipynb", cell)
    with lab.running(folder, *lab.PLAIN_JUPYTERLAB) as link:
        form = run_and_upload(page, link, file)
        form.get_by_role("button", name="decimal='.'").click()
        expect(form).to_contain_text("File: rents.csv")
        form.get_by_label("target").select_option("y")
        form.get_by_role("button", name="x", exact=True).click()
        form.get_by_role("button", name="Add the square of x").click()
        expect(form).to_contain_text("The model is now y ~ x + I(x**2)")

        with (folder / "rents.csv").open("a") as kept:
            kept.write("2,100;500\n")
        form.get_by_label("file", exact=True).press("Enter")
        form.get_by_role("button", name="decimal='.'").click()
        form.get_by_role("button", name="Add the square of x").click()
        expect(form).to_contain_text("All 201 rows were used")
        expect(form.locator("pre")).to_contain_text("revise")
        code = form.locator("pre").inner_text()
        lab.save(page)

    (output,) = nbformat.read(folder / "form.ipynb", 4).cells[0].outputs
    assert "sex" not in output.data["text/plain"]
    assert "File: rents.csv" in output.data["text/html"]
    with chdir(folder):
        exec(code, names := {"ll": ll})
    assert repr(names["my_analysis"]) == output.data["text/plain"]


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
