from playwright.sync_api import expect

import lessonlib as ll
from tests.support import courses, hub, lab


def test_two_learners_have_working_sliders_and_their_own_progress_in_the_report(page, tmp_path):
    expect.set_options(timeout=60_000)
    with hub.running_hub(tmp_path) as address:
        pages = {user: hub.log_in(page.context.browser, address, user) for user in hub.USERS}
        answers = ["451", "84.23 + 18.34 * 2000"]
        for (user, page), answer, done in zip(pages.items(), answers, [1, 0], strict=True):
            assert page.url.startswith(f"{address}user/{user}/lab")
            editor = lab.scroll_to(page, ".cm-content:has-text('ll.check')")
            editor.click()
            page.keyboard.press("Control+a")
            page.keyboard.insert_text(f"ll.check('first-price', {answer})")
            lab.run_all(page)
            explorer = next(lab.explorers(page))
            explorer.get_by_role("slider", name="α").press("End")
            explorer.get_by_role("button", name="standardised").click()
            expect(explorer.get_by_role("status")).to_contain_text("Diverging: α = 1.17")
            progress = lab.scroll_to(page, ".jp-OutputArea-output:has-text('00 · Start here')")
            expect(progress).to_contain_text(f"{done} of 1")
            lab.save(page)
            folder = tmp_path / user / "regression-lessons"
            assert "widget-view" not in (folder / "00_start_here.ipynb").read_text("utf-8")
            assert len(list((folder / ".lessonlib-progress").iterdir())) == 1

        report = ll.class_report(tmp_path)  # while their servers run
        assert report.learners[["learner", "solved", "stuck_on", "problems"]].values.tolist() == [
            ["first", 1, "", ""],
            ["second", 0, "first-price", ""],
        ]
        assert report.mistakes.values.tolist() == [["first-price", "square-feet", 1]]


def test_a_course_of_ones_own_is_handed_out_checked_and_reported_on(page, tmp_path):
    course, homes = courses.sample(tmp_path / "my course"), tmp_path / "homes"
    homes.mkdir()
    with hub.running_hub(homes, course) as address:
        page = hub.log_in(page.context.browser, address, "first")
        (moved := homes / "first/regression-lessons/moved").mkdir()
        lab.write_notebook(
            moved / "a.ipynb", "import lessonlib as l\nl.check('braking-at-80', 0.96)"
        )
        lab.open_notebook(page, f"{address}user/first/lab?", "moved/a.ipynb")
        lab.run_all(page)
        expect(page.get_by_text("You doubled the speed")).to_be_visible(timeout=60_000)
    mistakes = ll.class_report(homes, course=course).mistakes
    assert mistakes.values.tolist() == [["braking-at-80", "doubled", 1]]
