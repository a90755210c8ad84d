import pytest

from fitline.analyses import plot


@pytest.fixture
def capture_chart(client, monkeypatch):
    """A function that posts a body and returns its `Chart` without rendering it."""

    def post_and_capture(body):
        charts = []
        monkeypatch.setattr(plot, "render_chart", lambda chart, *_: charts.append(chart) or b"")
        response = client.post("/plot", json=body)
        assert response.status_code == 200, response.text
        return charts[0]

    return post_and_capture
