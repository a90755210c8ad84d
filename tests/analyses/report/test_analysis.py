import base64
import re
from xml.etree import ElementTree

import lxml.html
import numpy as np
import pytest
from markdown_it import MarkdownIt
from statsmodels.stats.anova import anova_lm

from tests.support.clients import assert_problem
from tests.support.datasets import create_dataset
from tests.support.formula_data import build_body, fit_oracle, generate_columns

# By hand: Sxx = 10, Sxy = 9, Syy = 10, SSE = 1.9.
TEXTBOOK = {"x": [1, 2, 3, 4, 5], "y": [12, 13, 14, 16, 15]}
MARKUP = ["<script>alert(1)</script>", "a|b *c* [d](http://e) &amp;", "`<img src=x>", "f\n# g\x1b[2J"]


def post_report(client, body, **options):
    response = client.post("/report", json=body | options)
    assert response.status_code == 200, response.text
    return response.text


def parse_report(client, body, document_format):
    text = post_report(client, body, format=document_format)
    if document_format == "markdown":
        text = MarkdownIt().enable("table").render(text)
    return lxml.html.document_fromstring(text)


def read_table(page, section):
    table = page.xpath("//h2[. = $section]/following::table[1]", section=section)[0]
    return [[cell.text_content().strip() for cell in row] for row in table.iter("tr")]


def read_numbers(table, header):
    index = table[0].index(header)
    return {row[0]: float(row[index]) for row in table[1:] if row[index]}


def test_text_report_of_a_line_has_the_hand_computed_tables(client):
    lines = [line.split() for line in post_report(client, TEXTBOOK).splitlines()]
    for expected in (
        "y = 0.9x + 11.3",
        "-0.8000 -0.2000 -0.1000 0.0000 1.1000",
        "x 0.9000 0.2517 3.576 0.0374 * 0.09910 1.701",
        "Regression 1 8.1000 8.1000 12.79 0.0374",
        "Error 3 1.9000 0.6333",
        "Total 4 10.0000",
    ):
        assert expected.split() in lines


@pytest.mark.parametrize("document_format", ["markdown", "html"])
def test_formula_report_matches_statsmodels(client, document_format):
    columns = generate_columns(60)
    page, fit = (
        parse_report(client, build_body(columns, "y ~ g + a"), document_format),
        fit_oracle(columns, "y ~ g + a"),
    )
    coefficients, anova = read_table(page, "Coefficients"), read_table(page, "Analysis of variance")
    names = ["intercept", "g[q]", "g[r]", "a"]
    expected_columns = {"Estimate": fit.params, "Std. Error": fit.bse, "Upper 95%": fit.conf_int()[1]}
    for header, expected in expected_columns.items():
        assert read_numbers(coefficients, header) == pytest.approx(
            dict(zip(names, expected, strict=True)), rel=1e-3
        )
    term_ss = anova_lm(fit, typ=2)["sum_sq"]
    assert read_numbers(anova, "Sum Sq") == pytest.approx(
        {
            "Regression": fit.ess,
            "g": term_ss["g"],
            "a": term_ss["a"],
            "Error": fit.ssr,
            "Total": fit.centered_tss,
        },
        rel=1e-3,
    )
    summary = dict(zip(*read_table(page, "Model summary"), strict=True))
    assert [float(summary[name]) for name in ("S", "R²", "Adjusted R²")] == pytest.approx(
        [fit.scale**0.5, fit.rsquared, fit.rsquared_adj], rel=1e-3
    )


def test_robust_report_has_hc3_errors(client):
    columns = generate_columns(30)
    page = parse_report(client, build_body(columns, "y ~ a + b", robust=True), "markdown")
    errors = read_numbers(read_table(page, "Coefficients"), "Std. Error")
    assert list(errors.values()) == pytest.approx(fit_oracle(columns, "y ~ a + b").HC3_se.tolist(), rel=1e-3)
    assert "HC3" in page.text_content()


def test_unusual_row_keeps_its_number_after_a_filter(client):
    columns = generate_columns(60)
    columns.loc[40, ["y", "b"]] = 99, 2
    page = parse_report(client, build_body(columns, "y ~ a + b + g", where="b > 1"), "markdown")
    assert read_numbers(read_table(page, "Unusual rows"), "Observed") == {"41": 99}
    assert "Row 41 lies farther" in page.text_content()
    assert "b > 1" in page.text_content()


def test_aliased_coefficient_keeps_its_row(client):
    columns = generate_columns(30).assign(c=lambda table: 2 * table.b)
    table = read_table(parse_report(client, build_body(columns, "y ~ b + c"), "markdown"), "Coefficients")
    assert table[3][:2] == ["c", "aliased"]


@pytest.mark.parametrize("document_format", ["markdown", "html"])
def test_markup_in_names_and_levels_stays_text(client, document_format):
    columns = generate_columns(40)[["y", "a"]].assign(g=MARKUP * 10)
    columns.loc[0, "y"] = 999
    columns.columns = ["y", MARKUP[0], MARKUP[1]]
    page = parse_report(client, build_body(columns, "y ~ .", title=MARKUP[2]), document_format)
    assert not page.xpath("//script | //a | //em | //img[not(starts-with(@src, 'data:'))]")
    assert [heading.text_content() for heading in page.iter("h1")] == [MARKUP[2]]
    levels = [MARKUP[2], MARKUP[1], "f # g [2J"]
    assert [row[0] for row in read_table(page, "Coefficients")[2:] if row[0]] == [
        MARKUP[0],
        *(f"{MARKUP[1]}[{level}]" for level in levels),
    ]


@pytest.mark.parametrize("document_format", ["markdown", "html"])
def test_quoted_name_keeps_its_backticks(client, document_format):
    columns = generate_columns(40).assign(y=lambda table: table.y + table.a**2).rename(columns={"a": "a 1"})
    page = parse_report(client, build_body(columns, "y ~ `a 1` + b", where="`a 1` > 0"), document_format)
    assert "y ~ `a 1` + b" in page.text_content()
    assert "`a 1` > 0" in page.text_content()
    assert "I(`a 1`^2)" in [code.text for code in page.iter("code")]


def test_text_report_has_no_control_character_from_the_data(client):
    text = post_report(client, build_body(generate_columns(40).assign(g=MARKUP * 10), "y ~ g"))
    assert "g[f # g [2J]" in text
    assert not re.search(r"[\x00-\x09\x0b-\x1f]", text)


def test_html_report_embeds_its_plots_and_loads_nothing(client):
    page = parse_report(client, build_body(generate_columns(30), "y ~ a + b"), "html")
    sources = [link.removeprefix("data:image/svg+xml;base64,") for _, _, link, _ in page.iterlinks()]
    assert [ElementTree.fromstring(base64.b64decode(source))[0].text for source in sources] == [
        "Observed against fitted y",
        "Residuals of y",
        "Normal Q–Q plot for y",
        "Influence on the fit of y",
        "Coefficients for y",
    ]


def test_report_of_a_summary_omits_the_sections_that_need_rows(client):
    page = parse_report(client, {"summary": {"slope": 2, "intercept": 3}}, "html")
    assert "y = 2x + 3" in page.text_content()
    assert not {"Residuals", "Diagnostics", "Plots"} & {heading.text for heading in page.iter("h2")}


@pytest.mark.parametrize("formula", ["y ~ 1", "y ~ 0 + g", "b ~ a + w", "sqrt(y) ~ a:g", "y ~ ."])
def test_report_of_a_degenerate_model_prints_no_nan(client, formula):
    columns = generate_columns(5).assign(b=np.ones(5))
    text = parse_report(client, build_body(columns, formula), "html").text_content()
    assert "Coefficients" in text
    assert not re.search(r"\b(nan|None|inf)\b", text)


@pytest.mark.parametrize("backend", ["sqlite"])
def test_stored_report_after_appending_a_level_equals_the_inline_one(authenticated_client):
    columns = generate_columns(40)
    columns.loc[36:, ["g", "y"]] = [["new", 20], ["new", 21], ["new", 22], ["p", 99]]
    dataset = create_dataset(authenticated_client, build_body(columns[:36], "y ~ a + g"))
    authenticated_client.get(f"{dataset}/fit").raise_for_status()
    authenticated_client.post(
        f"{dataset}/rows", json={"columns": columns[36:].to_dict("list")}
    ).raise_for_status()
    expected = post_report(authenticated_client, build_body(columns, "y ~ a + g"))
    assert "`g[new]`" in expected
    assert authenticated_client.get(f"{dataset}/report").text == expected


def test_unknown_format_is_rejected(client):
    assert "`format`" in assert_problem(client.post("/report?format=pdf", json=TEXTBOOK), "invalid_input")
