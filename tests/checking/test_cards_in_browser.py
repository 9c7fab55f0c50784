"""Exercises as a learner meets them in JupyterLab: cards, reveals, saving and coming back."""

import json

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import lessonlib as ll
from lessonlib.jupyter import reveals
from lessonlib.kernel import browser_code
from tests.support import lab

expect.set_options(timeout=30_000)


@pytest.fixture
def record(tmp_path):
    def read():
        files = (tmp_path / "lessons/.lessonlib-progress").glob("*.jsonl")
        events = [json.loads(line) for file in files for line in file.read_text().splitlines()]
        return [(e["name"], e["status"]) for e in sorted(events, key=lambda e: e["time"])]

    return read


def button(card, name):
    return card.get_by_role("button", name=name, exact=True)


def test_a_card_is_answered_saved_and_taken_up_again(page, link, tmp_path, record):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    cells = "import lessonlib as ll", "ll.check('ads-cause', ...)", "ll.check('first-price', 5)"
    lab.write_notebook(tmp_path / "lessons/cards.ipynb", *cells)
    lab.open_notebook(page, link, "cards.ipynb")
    lab.run_all(page)
    choice, number = (page.get_by_label(f"Exercise {n}") for n in ("ads-cause", "first-price"))
    expect(choice).to_contain_text("Click your answer")
    button(choice, "a").click()
    expect(choice.get_by_role("status")).to_contain_text("Not yet")

    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(choice.get_by_role("status")).to_contain_text("Correct")
    expect(button(choice, "b")).to_be_focused()
    for key in "ddb":  # JupyterLab's keys for deleting and adding a cell
        page.keyboard.press(key)
    expect(page.locator(f"{lab.NOTEBOOK} .jp-Cell")).to_have_count(3)

    button(number, "Hint").press("Enter")
    expect(number).to_contain_text("Hint 1 of 2")
    expect(number).not_to_contain_text("Hint 2")
    for key in ("Space", "Tab", "Space"):
        page.keyboard.press(key)
    expect(number).to_contain_text("Hint 2 of 2")
    expect(number).to_contain_text("That gives 451.03")
    page.wait_for_timeout(1000)
    clicks = [("ads-cause", status) for status in ("wrong", "correct", "wrong", "correct")]
    done = [("first-price", "wrong"), *clicks, ("first-price", "hint"), ("first-price", "solution")]
    assert record() == done

    lab.save(page)
    saved = nbformat.read(tmp_path / "lessons/cards.ipynb", 4)
    assert [len(cell.outputs) for cell in saved.cells] == [0, 1, 1]
    assert "451" not in json.dumps(saved.cells[2].outputs)
    lab.choose(page, "Kernel", "Shut Down Kernel")
    button(choice, "a").click()
    expect(choice).to_contain_text("not in your progress yet")
    lab.open_notebook(page, link, "cards.ipynb")
    expect(page.locator(".jp-OutputArea-output").first).to_contain_text("Correct. You chose b.")
    expect(page.get_by_text("model not found")).to_have_count(0)

    lab.run_all(page)
    expect(button(choice, "b")).to_have_attribute("aria-pressed", "true")
    expect(choice.get_by_role("status")).to_contain_text("Correct")
    assert (record(), errors) == (done, [])


def test_a_lesson_arrives_unrun_and_its_reveals_stay_closed(page, link, tmp_path, record):
    name = "09_ads_worked_example.ipynb"
    cells = nbformat.read(tmp_path / "lessons" / name, 4).cells
    hidden = [i for reveal in reveals.find(cells) for i in reveal.hidden]
    lab.open_notebook(page, link, name)
    expect(page.locator(".jp-OutputArea-output")).to_have_count(0)
    for step in (lambda page: None, lab.run_all):
        step(page)
        lab.scroll_to(page, "h2:has-text('Takeaways')")
        shown = page.locator(f"{lab.NOTEBOOK} .jp-Cell:not(.lm-mod-hidden)").evaluate_all(
            "cells => cells.map((cell) => Number(cell.dataset.windowedListIndex))"
        )
        assert sorted([*shown, *hidden]) == list(range(len(cells)))
    lab.scroll_to(page, "button:has-text('cells hidden')").click()
    expect(page.locator(".jp-OutputArea-output", has_text="13.6061").first).to_be_visible()
    assert record() == []


def test_the_card_needs_no_kernel_and_is_accessible(page):
    page.set_content("<main></main>")
    page.add_style_tag(content=browser_code("lessonlib.checking", "card.css"))
    page.add_script_tag(content=browser_code("lessonlib.checking", "card.js"))
    page.evaluate(
        """(content) => {
            window.actions = [];
            const record = async (action) => void actions.push(action);
            showCard(document.querySelector("main"), content, { record });
        }""",
        ll.check("ads-margin", "z").card.content(),
    )
    for name in ("c", "Hint", "Solution"):
        button(page, name).click()
    expect(page.get_by_role("status")).to_contain_text("Correct")
    assert page.evaluate("actions") == [{"chose": "c"}, {"hints": 1}, {"solution": True}]
    assert Axe().run(page, "main").response["violations"] == []
