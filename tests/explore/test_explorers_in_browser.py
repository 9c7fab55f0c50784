"""Every explorer, driven in JupyterLab, and each kind of control in detail."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import lessonlib as ll
from tests.support import lab
from tests.support.fullscreen import assert_fills_the_screen

expect.set_options(timeout=30_000)


def picture(explorer):
    return explorer.locator(".lessonlib-overlay").inner_html()


def assert_changes_the_picture(explorer, control, key):
    before = picture(explorer)
    control.press(key)
    expect(explorer.locator(".lessonlib-overlay")).not_to_have_js_property("innerHTML", before)
    expect(explorer.locator(".lessonlib-behind, .lessonlib-error:visible")).to_have_count(0)


def drive_by_keyboard(explorer):
    for handle in explorer.get_by_role("slider").all():
        expect(handle).to_have_accessible_name(re.compile(".+"))
        key = "Home" if int(handle.input_value()) > 0 else "End"
        assert_changes_the_picture(explorer, handle, key)
    for button in explorer.get_by_role("button", name=re.compile("^(New|Next) ")).all():
        assert_changes_the_picture(explorer, button, "Enter")
    for button in explorer.locator("[aria-pressed]").all()[-1:]:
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
    explorer.get_by_role("textbox").first.click()  # to type a number, which pauses it
    expect(explorer.get_by_role("button", name="Play")).to_be_visible()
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
    expect(game.get_by_role("status")).to_contain_text("Case 2 of 10. Which")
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


def test_typing_full_screen_and_a_restart(page, show):
    explorer = show("ll.explore.new_samples()")
    sentence, readout = explorer.get_by_role("status"), explorer.get_by_role("textbox").last
    for typed in ["47.8", "nonsense", "1,5", ""]:
        readout.fill(typed)
        readout.press("Enter")
        expect(sentence).to_contain_text("of 48 houses")
        expect(readout).to_have_value("48")
    for key in "ddb":  # JupyterLab's keys for deleting and adding a cell
        explorer.get_by_role("slider").last.press(key)
    expect(page.locator(f"{lab.NOTEBOOK} .jp-Cell")).to_have_count(1)
    assert Axe().run(page, ".lessonlib-explorer").response["violations"] == []
    assert_fills_the_screen(explorer)

    lab.choose(page, "Kernel", "Restart Kernel…")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(explorer).to_contain_text("restarted. To use the controls again, choose Run ▸ Restart")
    expect(explorer.get_by_role("slider").first).to_be_disabled()
    lab.wait_until_idle(page)  # Jupyter can hang if it is stopped during a restart


# anywidget gives a script two seconds to load, from just before it makes an address for it.
STALL = """
const createObjectURL = URL.createObjectURL;
URL.createObjectURL = (blob) => {
    const end = performance.now() + (blob.type === "text/javascript" ? 2100 : 0);
    while (performance.now() < end);
    return createObjectURL(blob);
};"""


def test_explorers_and_cards_outlive_a_stall_and_a_second_tab(page, link, tmp_path):
    cells = "import lessonlib as ll\nll.check('ads-cause', ...)", "ll.explore.outlier()"
    lab.write_notebook(tmp_path / "lessons/tabs.ipynb", *cells)
    lab.open_notebook(page, link, "tabs.ipynb")
    page.evaluate(f"() => {{{STALL}}}")
    lab.run_all(page)
    explorer = next(lab.explorers(page))

    second = page.context.browser.new_page()
    lab.open_notebook(second, link.replace("/lab", "/lab/workspaces/second"), "tabs.ipynb")
    lab.choose(second, "Run", "Run All Cells")
    expect(second.locator(".jp-InputArea-prompt").nth(1)).to_have_text("[4]:")
    second.close()

    page.get_by_label("Exercise ads-cause").get_by_role("button", name="b", exact=True).click()
    drive_by_keyboard(explorer)  # to a corner, whose frame is not made ahead
    page.wait_for_timeout(2500)  # as long as either waits before it complains
    expect(page.get_by_label("Exercise ads-cause").get_by_role("status")).to_contain_text("Correct")
    assert page.locator(".lessonlib-notice, .lessonlib-kernel-notice").all_inner_texts() == ["", ""]


BUSY = """
import pathlib, time, matplotlib
sizes = set()
print("started", flush=True)
while not pathlib.Path("enough").exists():
    sizes.add(matplotlib.rcParams["font.size"])
    time.sleep(0.001)
print("font sizes:", sizes)"""


def test_it_waits_for_a_busy_kernel_and_says_so(page, link, server, tmp_path):
    """With the setting that gives widgets a thread of their own, beside the running cell."""
    settings = server[0] / ".jupyter/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    threaded = '{"commsOverSubshells": "perCommTarget"}'
    (settings / "kernels-settings.jupyterlab-settings").write_text(threaded)
    cells = "import lessonlib as ll\nll.explore.learning_rate()", BUSY
    lab.write_notebook(tmp_path / "lessons/busy.ipynb", *cells)
    lab.open_notebook(page, link, "busy.ipynb")
    explorer, prompts = page.locator(".lessonlib-explorer"), page.locator(".jp-InputArea-prompt")
    prompts.first.click()
    page.keyboard.press("Shift+Enter")
    explorer.locator(".lessonlib-picture img").wait_for()
    assert_changes_the_picture(explorer, explorer.get_by_role("slider").first, "End")
    prompts.nth(1).click()
    page.keyboard.press("Control+Enter")
    expect(page.locator(".jp-OutputArea").nth(1)).to_contain_text("started")
    explorer.get_by_role("slider").first.press("Home")
    notice = explorer.locator(".lessonlib-kernel-notice")
    expect(notice).to_contain_text("Kernel ▸ Interrupt Kernel")

    (tmp_path / "lessons/enough").touch()
    expect(notice).to_be_empty()
    expect(page.locator(".jp-OutputArea").nth(1)).to_contain_text("font sizes: {10.0}")
