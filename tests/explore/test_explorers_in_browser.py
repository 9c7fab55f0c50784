"""Every explorer, driven in JupyterLab, and each kind of control in detail."""

import re

import pytest
from playwright.sync_api import expect

import lessonlib as ll
from tests.support import lab

expect.set_options(timeout=30_000)


def picture(explorer):
    return explorer.locator(".lessonlib-overlay").inner_html()


def assert_changes_the_picture(explorer, control, key):
    before = picture(explorer)
    control.press(key)
    overlay = explorer.locator(".lessonlib-overlay").element_handle()
    explorer.page.wait_for_function("([el, old]) => el.innerHTML !== old", arg=[overlay, before])
    expect(explorer.locator(".lessonlib-behind, .lessonlib-error:visible")).to_have_count(0)


def drive_by_keyboard(explorer):
    for handle in explorer.get_by_role("slider").all():
        expect(handle).to_have_accessible_name(re.compile(".+"))
        key = "Home" if float(handle.get_attribute("aria-valuenow")) > 0 else "End"
        assert_changes_the_picture(explorer, handle, key)
    for button in explorer.get_by_role("button", name=re.compile("^(New|Next) ")).all():
        assert_changes_the_picture(explorer, button, "Enter")
    for button in explorer.locator(".widget-toggle-button").all()[-1:]:
        sentence = explorer.get_by_role("status").text_content()
        if button.get_attribute("aria-pressed") == "false":
            button.press("Enter")
            expect(explorer.get_by_role("status")).not_to_have_text(sentence)
        expect(button).to_have_attribute("aria-pressed", "true")


def test_every_explorer_follows_the_keyboard(page, link, tmp_path):
    errors, cells = [], [f"ll.explore.{name}()" for name in ll.explore.__all__]
    lab.write_notebook(tmp_path / "lessons/all.ipynb", "import lessonlib as ll", *cells)
    lab.open_notebook(page, link, "all.ipynb")
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    lab.run_all(page)
    driven = 0
    for explorer in lab.explorers(page):
        box, notebook = explorer.bounding_box(), page.locator(lab.NOTEBOOK).bounding_box()
        assert box["x"] + box["width"] <= notebook["x"] + notebook["width"]
        drive_by_keyboard(explorer)
        driven += 1
    assert driven == len(cells)
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    assert errors == []


@pytest.fixture
def show(page, link, tmp_path):
    def show(code):
        lab.write_notebook(tmp_path / "lessons/one.ipynb", f"import lessonlib as ll\n{code}")
        lab.open_notebook(page, link, "one.ipynb")
        lab.run_all(page)
        return next(lab.explorers(page))

    return show


def test_clicking_chooses_the_start_and_descent_plays_pauses_and_steps(page, show):
    explorer = show("ll.explore.descent_steps()")
    sentence, pad = explorer.get_by_role("status"), explorer.locator(".lessonlib-pad")
    box = pad.bounding_box()
    pad.click(position={"x": box["width"] - 2, "y": 2})
    expect(sentence).to_contain_text("Step 0: θ = (335, 30)")
    expect(explorer.get_by_role("slider", name="start θ₀")).to_have_attribute(
        "aria-valuetext", "335"
    )

    for name, step in [("Step", 1), ("Step", 2), ("Back", 1), ("Rewind", 0)]:
        explorer.get_by_role("button", name=name).click()
        expect(sentence).to_contain_text(f"Step {step}:")
    explorer.get_by_role("button", name="Play").click()
    expect(sentence).to_contain_text(re.compile(r"Step \d\d"))
    explorer.get_by_role("button", name="Pause").click()
    paused = sentence.text_content()
    page.wait_for_timeout(600)
    expect(sentence).to_have_text(paused)
    explorer.get_by_role("button", name="Play").click()
    expect(sentence).to_contain_text("arrived")
    expect(explorer.get_by_role("button", name="Play")).to_be_visible()


def test_a_dragged_point_stays_under_the_pointer(page, show):
    explorer = show("ll.explore.influence()")
    box = explorer.locator(".lessonlib-pad").bounding_box()
    page.mouse.move(box["x"] + 100, box["y"] + 100)
    page.mouse.down()
    x, y = box["x"] + 0.9 * box["width"], box["y"] + 0.8 * box["height"]
    page.mouse.move(x, y, steps=20)  # and still held
    expect(explorer.locator(".lessonlib-behind")).to_have_count(0)
    expect(explorer.get_by_role("status")).to_contain_text(re.compile(r"leverage 0\.[56].*above"))
    point = explorer.locator(".lessonlib-overlay path[fill='#222222ff']").bounding_box()
    centre = point["x"] + point["width"] / 2, point["y"] + point["height"] / 2
    assert centre == pytest.approx((x, y), abs=3)


def test_the_next_case_of_the_game_starts_unanswered(show):
    game = show("ll.explore.residual_game()")
    game.get_by_role("button", name="nothing").click()
    expect(game.get_by_role("status")).to_contain_text(re.compile("Right|No"))
    game.get_by_role("button", name="Next case").click()
    expect(game.get_by_role("status")).to_contain_text("Case 2. Which")
    expect(game.get_by_role("button", name="?")).to_have_attribute("aria-pressed", "true")


def test_an_error_is_shown_and_a_second_run_closes_the_first(page, show):
    code = """
from lessonlib.widgets import Explorer, Scene, Slider, board

if "explorer" not in dir():
    explorer = Explorer(
        lambda: Scene(board("a")[0], lambda x: f"<i>{1 / x}</i>"), x=Slider("x", [0, 1], 1)
    )
print("displays before:", len(explorer.views))
explorer"""
    explorer = show(code)
    explorer.get_by_role("slider").press("Home")
    expect(explorer.locator(".lessonlib-error")).to_contain_text("ZeroDivisionError")
    explorer.get_by_role("slider").press("End")
    expect(explorer.get_by_role("status")).to_have_text("<i>1.0</i>")
    expect(explorer.locator(".lessonlib-error")).to_be_hidden()
    page.wait_for_timeout(500)
    for run in (2, 3):
        lab.choose(page, "Run", "Run All Cells")
        expect(page.locator(".jp-InputArea-prompt").first).to_have_text(f"[{run}]:")
    expect(page.locator(".jp-OutputArea")).to_contain_text(["displays before: 1"])


def test_a_typed_number_moves_its_slider_and_a_restart_is_noticed(page, show):
    explorer = show("ll.explore.new_samples()")
    sentence, readout = explorer.get_by_role("status"), explorer.locator(".widget-readout").last
    for typed in ["47.8", "nonsense"]:
        readout.fill(typed)
        readout.press("Enter")
        expect(sentence).to_contain_text("of 48 houses")
        expect(readout).to_have_text("48")
    lab.choose(page, "Kernel", "Restart Kernel…")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(sentence).to_contain_text("Run the notebook again")
    expect(explorer.locator("[inert] .noUi-handle")).to_have_count(2)
    lab.wait_until_idle(page)  # Jupyter can hang if it is stopped during a restart
