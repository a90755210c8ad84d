from playwright.sync_api import expect

from tests.support.browser import PHONE_VIEWPORT
from tests.web.explorer_page import SAMPLE_FRAGMENT

_IS_UNCOVERED_SCRIPT = """element => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return document.elementFromPoint(left + width / 2, top + height / 2) === element;
}"""


def test_typed_cell_stays_in_view_while_the_results_above_it_change(explorer):
    # The height that an on-screen keyboard leaves.
    explorer.page.set_viewport_size(PHONE_VIEWPORT | {"height": 400})
    explorer.load("x=&y=")
    explorer.get_cell(1, "x").click()
    for text in ["1\n2\n", "2\n5\n", "3\n5", "\n4\nfour\n"]:
        explorer.page.keyboard.type(text)
        explorer.wait_until_idle()
        assert explorer.page.locator(":focus").evaluate(_IS_UNCOVERED_SCRIPT), text
    expect(explorer.error_message).to_be_in_viewport()


def test_chart_stays_in_view_with_its_sliders(explorer):
    explorer.page.set_viewport_size(PHONE_VIEWPORT | {"height": 600})
    explorer.load(f"{SAMPLE_FRAGMENT}&tool=own-line")
    slider = explorer.page.get_by_label("Intercept slider")
    slider.press("ArrowUp")
    explorer.wait_until_idle()
    assert slider.evaluate(_IS_UNCOVERED_SCRIPT)
    expect(explorer.page.locator("#chart")).to_be_in_viewport(ratio=1)


def test_coefficient_table_shows_its_p_values_without_scrolling(explorer):
    explorer.page.set_viewport_size(PHONE_VIEWPORT)
    explorer.load("x=1,2,3,4,5,6&y=-1012.43,-1013.52,-1014.61,-1015.73,-1016.8,-1017.94")
    container = explorer.tool_output.locator(".scroll-container")
    assert "< 0.0001" in container.inner_text()
    assert container.evaluate("element => element.scrollWidth <= element.clientWidth")
