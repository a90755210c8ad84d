import pytest

from tests.web.explorer_page import SAMPLE_FRAGMENT, TOOL_LABELS

OUTLIER_FRAGMENT = "x=1,2,3,4,5,6,7,8,9&y=2.1,3.9,6.1,7.9,40,12.1,13.9,16.1,17.9"


def test_curvature_note_has_a_button_for_the_recommended_model(explorer):
    explorer.load("x=1,2,3,4,5,6,7,8&y=2.01,5.64,10.42,15.96,22.4,29.3,37.2,45.1&tool=diagnostics")
    explorer.assert_no_api_jargon()
    explorer.click_button("Use the power model")
    explorer.wait_for_text("#equation", "x^1.4")


def test_outlier_note_has_a_button_that_leaves_the_row_out_until_it_is_put_back(explorer):
    explorer.load(f"{OUTLIER_FRAGMENT}&tool=diagnostics")
    explorer.assert_no_api_jargon()
    explorer.page.get_by_role("button", name="Leave this row out").first.click()
    explorer.wait_for_text("#fit-statistics", "n = 8")
    explorer.click_button("Delete row 1")
    explorer.wait_for_text("#excluded-notice", "Row 4 is left out")
    assert (
        explorer.page.locator("#points .omitted").get_attribute("title") == "Row 4: x 5, y 40, not in the fit"
    )
    assert 40 not in [float(row["y"]) for row in explorer.read_downloaded_residuals()]
    explorer.click_button("Put it back")
    explorer.wait_for_text("#fit-statistics", "n = 8")


def test_value_without_a_logarithm_offers_the_line_or_leaving_the_row_out(explorer):
    explorer.load("x=0,1,2,3&y=5,2,8,18&model=power")
    explorer.expect_error("leave the row out")
    assert "Use the straight line" in explorer.error_message.get_by_role("button").all_inner_texts()
    explorer.click_button("Leave this row out")
    explorer.expect_equation("y = 2x^2")


@pytest.mark.parametrize(
    "fragment",
    [
        "x=1,2,3&y=2,4,6",
        "x=1,2&y=2,4&model=polynomial&degree=3",
        f"{SAMPLE_FRAGMENT}&tool=what-if&rescale_x=0",
    ],
    ids=["perfect_fit", "degree", "zero_factor"],
)
def test_messages_of_every_tool_have_no_api_jargon(explorer, fragment):
    explorer.load(fragment)
    for tool_label in TOOL_LABELS:
        explorer.check_option(tool_label)
        explorer.assert_no_api_jargon()
