"""The course as a learner meets it: `lessonlib start`, JupyterLab and Chromium."""

import re
from base64 import b64decode

import nbformat
import pytest
from playwright.sync_api import expect

import lessonlib as ll
from lessonlib.authoring.prose import DOLLAR, formulas
from lessonlib.course import our_course
from lessonlib.jupyter.rerun import METADATA
from tests.support import lab
from tests.support.oracles import plain_descent

area, price = ll.data.houses()
expect.set_options(timeout=30_000)


def assert_shows_the_maths(explorer, x, steps):
    """The sentence and the drawn path must be those of the α beside the slider."""
    alpha = explorer.get_by_role("textbox").first.input_value()
    sentence = explorer.locator(".lessonlib-sentence")
    expect(sentence).to_contain_text(
        re.compile(rf"α = {re.escape(alpha)}[ ,].*After {steps} steps")
    )
    text = sentence.text_content().replace("−", "-")
    shown = re.search(r"θ = \((\S+), (\S+)\) and J = ([\d,]*\d[\d.e+]*\d)", text).groups()
    expected = plain_descent(x, price, float(alpha), steps)
    assert [float(figure.replace(",", "")) for figure in shown] == pytest.approx(expected, rel=3e-3)

    # The first dots of the path are the first steps, stretched along each axis.
    dots = explorer.locator(".lessonlib-overlay > svg > g").nth(1).locator("path").last
    drawn = [float(y) for y in re.findall(r" (\S+?)h0", dots.get_attribute("d"))]
    first, second = (plain_descent(x, price, float(alpha), k)[1] for k in (1, 2))
    assert (drawn[2] - drawn[0]) / (drawn[1] - drawn[0]) == pytest.approx(second / first, abs=0.01)


def test_dragging_alpha_in_lesson_04(page, link, tmp_path):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(link)
    lab.wait_until_idle(page)
    expect(page.get_by_role("heading", name="00 · Start here")).to_be_visible()
    expect(page.locator(".jp-Dialog, .Toastify__toast")).to_have_count(0)

    lab.open_notebook(page, link, "04_gradient_descent.ipynb")
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    lab.run_all(page)
    reveal = lab.scroll_to(page, ".jp-MarkdownCell:has(h4:has-text('learning-rate slider'))")
    reveal.get_by_role("button", name="cells hidden").click()
    explorer = lab.scroll_to(page, ".lessonlib-explorer")
    alpha, steps = explorer.get_by_role("slider").all()
    assert_shows_the_maths(explorer, area, 200)

    track = lab.grab(page, alpha)
    for share in (0.99, 0.2, 0.7):  # still held, so the picture must follow before any release
        page.mouse.move(track["x"] + share * track["width"], track["y"], steps=15)
    expect(explorer).to_contain_text("Zigzag")
    page.mouse.up()
    assert_shows_the_maths(explorer, area, 200)

    steps.press("ArrowLeft")
    alpha.press("ArrowRight")
    assert_shows_the_maths(explorer, area, 100)

    explorer.get_by_role("button", name="standardised").click()
    expect(explorer.get_by_role("textbox").first).to_have_value(re.compile(r"0\.9\d"))
    assert_shows_the_maths(explorer, ll.maths.standardise(area), 100)
    assert errors == []

    on_screen = explorer.get_by_role("status").text_content()
    page.wait_for_timeout(1000)
    lab.save(page)
    saved = (tmp_path / "lessons/04_gradient_descent.ipynb").read_text("utf-8")
    assert not re.search("widget-view|latest_still", saved)
    twin = ll.explore.learning_rate().set(standardised=True, steps=100)
    twin.set(alpha=float(explorer.get_by_role("textbox").first.input_value()))

    lab.choose(page, "Kernel", "Shut Down Kernel")
    expect(explorer).to_contain_text("stopped or restarted. To use the controls again, choose Run")
    lab.open_notebook(page, link, "04_gradient_descent.ipynb")
    still = lab.scroll_to(page, "img[alt^='Gradient descent at one learning rate']")
    assert b64decode(still.get_attribute("src").split(",")[1]) == twin.frame().scene.still()
    expect(still.locator("+ p")).to_contain_text(on_screen)
    expect(page.get_by_text("model not found")).to_have_count(0)


def test_the_slider_outlives_the_kernels_attention(page, link, tmp_path):
    """Frames are held in the browser, and the kernel still learns where the slider rests."""
    cells = (
        "import lessonlib as ll\nexplorer = ll.explore.learning_rate()\nexplorer",
        "print(explorer.values)\nexplorer.set(steps=5);",
    )
    lab.write_notebook(tmp_path / "lessons/alone.ipynb", *cells)
    connected, held = [True], []

    def relay(browser):
        server = browser.connect_to_server()
        browser.on_message(lambda m: server.send(m) if connected[0] else held.append((server, m)))

    page.route_web_socket(re.compile("/api/kernels/"), relay)
    lab.open_notebook(page, link, "alone.ipynb")
    page.locator(".jp-InputArea-prompt").first.click()
    page.keyboard.press("Control+Enter")
    explorer = page.locator(".lessonlib-explorer")
    explorer.wait_for()
    page.wait_for_timeout(3000)
    connected[0] = False
    for _ in range(10):
        explorer.get_by_role("slider").first.press("ArrowRight")
    assert_shows_the_maths(explorer, area, 200)

    explorer.get_by_role("button", name="standardised").click()  # a frame that is not held
    explorer.get_by_role("slider").first.press("ArrowRight")
    expect(explorer.locator(".lessonlib-behind")).to_have_count(1)
    connected[0] = True
    for server, message in held:
        server.send(message)
    expect(explorer.get_by_role("textbox").first).to_have_value("0.57")
    assert_shows_the_maths(explorer, ll.maths.standardise(area), 200)
    page.wait_for_timeout(1000)
    page.locator(".jp-InputArea-prompt").nth(1).click()
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("{'alpha': 0.57, 'standardised': True")).to_be_visible()
    expect(explorer.get_by_role("status")).to_contain_text("After 5 steps")


def test_checking_answers_and_interrupting_an_endless_one(page, link, tmp_path):
    endless = "def stuck(y, y_hat):\n    while True:\n        y = y + 0\n\n\nll.check('mse', stuck)"
    cells = "import lessonlib as ll", endless, "ll.check('first-price', 451)", "ll.progress()"
    (tmp_path / "lessons/inner").mkdir()
    lab.write_notebook(tmp_path / "lessons/inner/tries.ipynb", *cells)
    lab.open_notebook(page, link, "inner/tries.ipynb")
    lab.choose(page, "Run", "Run All Cells")
    expect(page.locator(".jp-InputArea-prompt").first).to_have_text("[1]:")
    page.wait_for_timeout(1000)
    lab.choose(page, "Kernel", "Interrupt Kernel")
    outputs = page.locator(".jp-OutputArea-output")
    expect(outputs.nth(0)).to_contain_text(
        re.compile(r"line \d: (while True|y = y).*Interrupted", re.S)
    )
    expect(outputs.nth(1)).to_contain_text("Correct")
    expect(outputs.nth(2)).to_contain_text("1 of 1")
    assert list((tmp_path / "lessons/.lessonlib-progress").iterdir())


def test_every_formula_is_typeset_and_every_dollar_is_not(page, link, tmp_path):
    lessons = [nbformat.read(path, as_version=4) for path in our_course().notebooks]
    cells = [cell for lesson in lessons for cell in lesson.cells if cell.cell_type == "markdown"]
    text = "\n\n".join(cell.source for cell in cells)  # one cell, so that all of it is rendered
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_markdown_cell(text)], metadata=METADATA
    )
    nbformat.write(notebook, tmp_path / "lessons/prose.ipynb")
    lab.open_notebook(page, link, "prose.ipynb")
    rendered = page.locator(f"{lab.NOTEBOOK} .jp-RenderedMarkdown")
    expect(rendered.locator("mjx-container")).to_have_count(len(formulas(text)), timeout=120_000)
    expect(rendered.locator("mjx-merror")).to_have_count(0)
    assert rendered.text_content().count("$") == text.count(DOLLAR)
    assert "\\" not in rendered.text_content()
