"""What an explorer's full-screen view must do, in a notebook and in the book."""

from playwright.sync_api import expect


def assert_fills_the_screen(explorer):
    page, view = explorer.page, explorer.locator(".lessonlib-view")
    page.set_viewport_size({"width": 1920, "height": 1080})
    sentence, usual = explorer.get_by_role("status"), view.bounding_box()
    explorer.get_by_role("button", name="Full screen").press("Enter")
    is_large = "el => parseFloat(getComputedStyle(el).fontSize) > 24"
    page.wait_for_function(is_large, arg=sentence.element_handle())
    expect(view).to_be_in_viewport(ratio=0.99)
    before = sentence.text_content()
    explorer.get_by_role("slider").first.press("End")
    expect(sentence).not_to_have_text(before)
    explorer.get_by_role("button", name="Exit full screen").click()
    expect(sentence).to_have_css("font-size", "14px")
    assert view.bounding_box()["width"] == usual["width"]
