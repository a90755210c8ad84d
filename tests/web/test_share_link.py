import pytest
from playwright.sync_api import expect

from tests.web.explorer_page import SAMPLE_FRAGMENT, TOOL_LABELS


def test_share_link_restores_the_view_and_omits_the_key_and_unused_columns(explorer, server):
    explorer.load()
    explorer.click_button("Datasets")
    explorer.submit_api_key(server.api_key)
    expect(explorer.page.locator("#save-form")).to_be_visible()
    explorer.click_button("Close")
    explorer.upload_text("ID,Hours,Quiz,Exam\n501,1,7,12\n502,2,5,13\n503,3,3,14\n504,4,1,16\n505,99,,\n")
    explorer.wait_for_text("#source-description", "5 rows")
    explorer.select_option("y column", "Exam")
    explorer.check_option("Predict")
    explorer.fill_input("Predict at", "10")
    fragment = explorer.create_share_link().partition("#")[2]
    assert fragment == "begin&x=1,2,3,4,99&y=12,13,14,16,&x_name=Hours&y_name=Exam&tool=predict&at=10&end"
    assert explorer.page.url == f"{server.url}/#"
    explorer.load(fragment)
    expect(explorer.get_output_row("Predicted Exam")).to_have_text("Predicted Exam23.5")


def test_released_share_link_with_every_setting_round_trips(explorer):
    fragment = (
        f"{SAMPLE_FRAGMENT}&x_name=a&y_name=b&bands=false&show_residuals=true&x_on_y=true&tool=own-line"
        "&slope=1&intercept=11&rescale_x=2&shift_x=3&rescale_y=4&shift_y=5&standardize=true&swap_axes=true"
        "&at=6&kind=qq&model=polynomial&degree=3"
    )
    explorer.load(fragment)
    assert explorer.create_share_link().partition("#")[2] == f"begin&{fragment}&end"


def test_share_link_keeps_an_incomplete_row_that_defines_day_zero(explorer):
    explorer.load("x=2026-01-01,2026-01-03,2026-01-04&y=,5,6")
    fragment = explorer.create_share_link().partition("#")[2]
    explorer.load(SAMPLE_FRAGMENT)
    explorer.load(fragment)
    assert explorer.equation.inner_text() == "y = x + 3"


def test_share_link_truncated_at_any_position_shows_an_error(explorer):
    explorer.load(f"{SAMPLE_FRAGMENT}&model=power")
    fragment = explorer.create_share_link().partition("#")[2]
    script = """fragment => Array.from({ length: fragment.length - 5 }, (_, index) => {
        history.replaceState(null, "", `#${fragment.slice(0, index + 5)}`);
        dispatchEvent(new HashChangeEvent("hashchange"));
        return document.querySelectorAll("#points button").length;
    })"""
    assert set(explorer.page.evaluate(script, fragment)) == {0}
    explorer.expect_error("truncated")


def test_tool_parameter_selects_each_tool(explorer):
    tool_names = ["summary", "own-line", "what-if", "predict", "diagnostics", "models", "working", "practice"]
    explorer.load()
    for tool_name, tool_label in zip(tool_names, TOOL_LABELS, strict=True):
        explorer.page.evaluate("fragment => { location.hash = fragment }", f"tool={tool_name}")
        expect(explorer.page.get_by_label(tool_label, exact=True)).to_be_checked()


@pytest.mark.parametrize(
    "fragment", ["x=1,2,3&y=1", "x=" + "1," * 2000 + "&y=" + "1," * 2000], ids=["truncated", "too_many_rows"]
)
def test_invalid_share_link_shows_an_error_and_no_points(explorer, fragment):
    explorer.load(fragment)
    expect(explorer.error_message).to_contain_text("truncated or invalid")
    expect(explorer.points).to_have_count(0)
