import pytest

from fitline.errors import FitlineError
from fitline.lti.protocol.urls import parse_origin
from fitline.settings import Settings


@pytest.mark.parametrize(
    "url",
    [
        "http://lms.test/",
        "http://localhost.lms.test/",
        "https://lms.test@other.test/",
        "https://lms.test\\@other.test/",
        "https://lms.test/a b",
        "https://lms.test/\n",
        "https://lms.test/#part",
        "https://lms.test:99999/",
        "https://[:]/",
        "javascript:alert(1)",
        "lms.test",
    ],
)
def test_parse_origin_rejects_insecure_or_ambiguous_url(url):
    with pytest.raises(FitlineError, match="https://"):
        parse_origin(url, Settings(lti_allow_loopback_http=True))


def test_parse_origin_normalizes_case_and_default_port():
    assert parse_origin("https://LMS.test:443/a?b=c", Settings()) == "https://lms.test"
    assert parse_origin("https://lms.test:8443", Settings()) == "https://lms.test:8443"
