"""Helpers for tests of stored datasets."""

from fractions import Fraction

from tests.support.clients import assert_success

SAMPLE_DATASET = {"columns": {"hours": [1, 2, 3, 4, 5], "score": [12, 13, 15, 14, 16], "who": list("abcde")}}


def create_dataset(client, body=SAMPLE_DATASET, **query):
    """Returns the new dataset's URL path."""
    response = client.post("/datasets", params=query, **build_body_arguments(body))
    return f"/datasets/{assert_success(response)['id']}"


def build_body_arguments(body):
    """Returns httpx's keyword argument for `body`, which is a JSON object or the content of a file."""
    return {"json": body} if isinstance(body, dict) else {"content": body}


def fetch_rows(client, dataset, limit=1000):
    """Reads all pages, and returns each row's values by row number."""
    rows, after = {}, 0
    while after is not None:
        page = assert_success(client.get(f"{dataset}/rows", params={"after": after, "limit": limit}))
        rows |= {row["row"]: row["values"] for row in page["rows"]}
        after = page["next"]
    return rows


def is_cache_hit(response):
    assert response.is_success, response.text
    return {"fitline; hit": True, "fitline; fwd=miss": False}[response.headers["Cache-Status"]]


def compute_exact_coefficients(points):
    """Returns the slope and intercept of points with short decimals, computed with fractions."""
    xs, ys = ([Fraction(str(value)) for value in column] for column in zip(*points, strict=True))
    mean_x, mean_y = sum(xs) / len(xs), sum(ys) / len(ys)
    sxy = sum((x - mean_x) * (y - mean_y) for x, y in zip(xs, ys, strict=True))
    slope = sxy / sum((x - mean_x) ** 2 for x in xs)
    return float(slope), float(mean_y - slope * mean_x)


def get_coefficients(fit):
    return fit["slope"], fit["intercept"]
