import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE_VIEWPORT, open_page
from tests.web.explorer_page import SAMPLE_FRAGMENT, ExplorerPage, get_center

# A point snaps to a grid, so it may end up this far from the pointer.
SNAP_TOLERANCE_PIXELS = 5


def test_page_without_a_fragment_fits_the_example_data(explorer):
    explorer.load()
    expect(explorer.points).to_have_count(10)
    expect(explorer.conclusion).to_contain_text("there is evidence that the slope of Score")
    explorer.assert_fit_matches_table()


def test_click_adds_a_point_at_the_pointer(explorer):
    explorer.load()
    box = explorer.page.locator("#chart").bounding_box()
    position = box["x"] + 0.8 * box["width"], box["y"] + 0.7 * box["height"]
    explorer.page.mouse.click(*position)
    expect(explorer.points).to_have_count(11)
    explorer.assert_fit_matches_table()
    assert get_center(explorer.points.last) == pytest.approx(position, abs=SNAP_TOLERANCE_PIXELS)


def test_drag_updates_the_fit_before_release_and_is_one_undo_step(explorer):
    explorer.load()
    initial_rows = explorer.read_table_rows()
    initial_path = explorer.get_mark("fitted-line").get_attribute("d")
    x, y = get_center(explorer.points.last)
    mouse = explorer.page.mouse
    mouse.move(x, y)
    mouse.down()
    mouse.move(x, y + 360, steps=12)
    explorer.assert_fit_matches_table()
    expect(explorer.conclusion).to_contain_text("not enough evidence")
    assert explorer.get_mark("fitted-line").get_attribute("d") != initial_path
    assert get_center(explorer.points.last)[1] == pytest.approx(y + 360, abs=SNAP_TOLERANCE_PIXELS)
    mouse.up()
    explorer.click_button("Undo")
    assert explorer.read_table_rows() == initial_rows


def test_undo_key_reverts_a_drag_and_not_the_text_typed_before_it(explorer):
    keyboard, mouse = explorer.page.keyboard, explorer.page.mouse
    explorer.load("x=&y=")
    explorer.type_text(explorer.get_cell(1, "x"), "1\n12\n2\n13\n3\n15\n4\n14\n5\n16")
    typed_rows = explorer.read_table_rows()
    x, y = get_center(explorer.points.first)
    mouse.move(x, y)
    mouse.down()
    mouse.move(x, y - 60, steps=2)
    mouse.up()
    dragged_rows = explorer.read_table_rows()
    keyboard.press("Control+z")
    explorer.expect_equation("y = 0.9x + 11.3")
    assert explorer.read_table_rows() == typed_rows != dragged_rows
    keyboard.press("Control+Shift+z")
    assert explorer.read_table_rows() == dragged_rows


def test_touch_drag_moves_a_point(browser, server):
    with open_page(browser, viewport=PHONE_VIEWPORT, has_touch=True, is_mobile=True) as page:
        explorer = ExplorerPage(page, server.url)
        explorer.load(SAMPLE_FRAGMENT)
        x, y = get_center(explorer.points.first)
        cdp_session = page.context.new_cdp_session(page)
        for event_type, offset in [
            ("touchStart", 0),
            ("touchMove", 30),
            ("touchMove", 90),
            ("touchEnd", None),
        ]:
            touch_points = [] if offset is None else [{"x": x, "y": y - offset}]
            cdp_session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": touch_points})
        explorer.assert_fit_matches_table()
        assert float(explorer.read_table_rows()[0][1]) > 13


def test_double_click_and_delete_button_each_remove_a_row(explorer):
    explorer.load(SAMPLE_FRAGMENT)
    explorer.points.first.dblclick()
    explorer.click_button("Delete row 4")
    assert explorer.read_table_rows() == [("2", "13"), ("3", "14"), ("4", "16")]
    explorer.assert_fit_matches_table()


def test_keyboard_focuses_moves_deletes_and_restores_a_point(isolated_explorer):
    explorer, page = isolated_explorer, isolated_explorer.page
    page.clock.install()
    explorer.load(SAMPLE_FRAGMENT)
    for key in ["Tab", "Tab", "Tab", "PageDown", "ArrowUp", "ArrowUp"]:
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Row 2: x 2, y 13.2")).to_be_focused()
    page.keyboard.press("Delete")
    expect(page.get_by_role("button", name="Row 2: x 3, y 14")).to_be_focused()
    explorer.assert_fit_matches_table()
    page.clock.run_for(1000)
    # Without row 2, the slope is Sxy / Sxx = 7.75 / 8.75.
    assert page.get_by_role("status").inner_text().startswith("y = 0.8857x + 11.37. ")
    page.keyboard.press("Control+z")
    expect(explorer.points).to_have_count(5)


def test_edit_aborts_the_pending_request_so_its_stale_response_is_never_rendered(isolated_explorer):
    explorer, page = isolated_explorer, isolated_explorer.page
    explorer.load(SAMPLE_FRAGMENT)
    # The handler never resolves the route, so the request for y = 99 stays pending.
    page.route(
        "**/fit",
        lambda route: None if 99 in route.request.post_data_json["columns"]["y"] else route.fallback(),
    )
    with page.expect_request("**/fit") as stale_request:
        explorer.get_cell(5, "y").fill("99")
    with page.expect_event("requestfailed", lambda request: request == stale_request.value):
        explorer.get_cell(5, "y").fill("17")
    explorer.wait_until_idle()
    assert stale_request.value.failure == "net::ERR_ABORTED"
    assert explorer.equation.inner_text() == "y = 1.3x + 10.5"


def test_overdue_response_hides_the_old_equation_and_offers_a_retry(isolated_explorer):
    explorer, page = isolated_explorer, isolated_explorer.page
    page.clock.install()
    explorer.load(SAMPLE_FRAGMENT)
    page.route("**/fit", lambda route: None, times=1)
    with page.expect_request("**/fit"):
        explorer.get_cell(5, "y").fill("17")
    page.clock.run_for(1000)
    assert not explorer.equation.is_visible()
    assert page.locator("#waiting-notice").is_visible()
    page.clock.run_for(10_000)
    explorer.click_button("Try again")
    explorer.expect_equation("y = 1.3x + 10.5")
    assert explorer.equation.is_visible()


def test_moving_a_point_on_a_date_axis_produces_a_date(explorer):
    explorer.load("x=2026-01-01,2026-02-01,2026-03-01,2026-04-01&y=0,31,59,90")
    expect(explorer.equation).to_have_text("y = x")
    expect(explorer.page.locator("#chart-svg")).to_contain_text("2026-03")
    explorer.points.first.press("ArrowLeft")
    expect(explorer.get_cell(1, "x")).to_have_value("2025-12-30")
    expect(explorer.page.locator("#fit-statistics")).to_contain_text("x in days since 2025-12-30")


def test_network_error_is_displayed_until_a_retry_succeeds(isolated_explorer):
    explorer, page = isolated_explorer, isolated_explorer.page
    explorer.load(SAMPLE_FRAGMENT)
    page.context.set_offline(True)
    explorer.fill_input("Row 5, y", "16")
    expect(explorer.error_message).to_contain_text("could not be reached")
    expect(explorer.equation).to_be_empty()
    page.context.set_offline(False)
    explorer.click_button("Try again")
    explorer.expect_equation("y = 1.1x + 10.9")
    expect(explorer.error_message).to_be_empty()
    assert set(page.errors) == {"Failed to load resource: net::ERR_INTERNET_DISCONNECTED"}
    page.errors.clear()
