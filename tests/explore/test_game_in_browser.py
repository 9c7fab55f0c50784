"""The score of the residual game, which the page keeps. The book's page needs no kernel."""

from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

import lessonlib as ll
from lessonlib.book.frames import publish
from lessonlib.kernel import browser_code
from lessonlib.widgets.film import Film
from lessonlib.widgets.view import SHARED_SCRIPTS

NAMES = ["linearity", "independence", "equal variance", "normality", "nothing"]


def test_only_first_answers_score_and_a_round_ends(page, tmp_path):
    game = ll.explore.residual_game()
    html = publish(game, tmp_path, Path("frames"), 30)
    (tmp_path / "game.html").write_text(f'<meta charset="utf-8">{html}', "utf-8")
    page.goto((tmp_path / "game.html").as_uri())
    page.add_script_tag(content=browser_code("lessonlib.widgets", *SHARED_SCRIPTS, "page.js"))
    score = page.locator(".lessonlib-score")

    def press(*names):
        for name in names:
            page.get_by_role("button", name=name, exact=True).dispatch_event("click")

    def right_then_wrong(case):
        return sorted(NAMES, key=lambda n: "Right" not in repr(game.set(case=case, answer=n)))[:2]

    expect(score).to_have_text("Score: 0 of 0 right at the first try")
    press(*right_then_wrong(0), "Next case", *reversed(right_then_wrong(1)))
    expect(score).to_have_text("Score: 1 of 2 right at the first try")
    press("Next case")  # this one is skipped
    for case in range(3, 10):
        press("Next case", right_then_wrong(case)[0])
    expect(score).to_have_text("Round over. Final score: 8 of 10 right at the first try")
    expect(page.get_by_role("status")).to_contain_text("That was the last case.")

    press("New round")
    expect(page.get_by_role("status")).to_contain_text("Case 1 of 10.")
    for case in range(10, 19):
        press(right_then_wrong(case)[0], "Next case")
    expect(score).to_have_text("Score: 9 of 9 right at the first try")


@pytest.mark.parametrize(
    "fault", [{"resets": None}, {"count": 30}, {"round_length": 7}, {"answers": ["typo"] * 40}]
)
def test_a_quiz_that_cannot_be_marked_is_refused(fault):
    film = ll.explore.residual_game().film
    controls = film.controls | {"case": replace(film.controls["case"], **fault)}
    with pytest.raises(ValueError, match="A quiz needs"):
        Film(controls, film.stage).describe_controls()
