"""The size of an image, and how much fits in it."""

# A larger image is this size scaled up, so that a PNG for print keeps legible text.
BASE_WIDTH, BASE_HEIGHT = 800, 500
MAX_IMAGE_PIXELS = 3_200

_CATEGORY_HEIGHT = 15
# The titles, x axis and legend of a chart with a row for each category.
_FRAME_HEIGHT = 190


def compute_zoom(width: int, height: int) -> float:
    return max(1, min(width / BASE_WIDTH, height / BASE_HEIGHT))


def count_category_rows(width: int, height: int) -> int:
    """Return the number of labelled rows that fit in an image."""
    return max(1, round((height / compute_zoom(width, height) - _FRAME_HEIGHT) / _CATEGORY_HEIGHT))


def compute_image_height(width: int, category_count: int) -> int:
    """Return the base height, or the greater one that fits `category_count` labelled rows."""
    height = _FRAME_HEIGHT + category_count * _CATEGORY_HEIGHT
    if height <= BASE_HEIGHT:
        return BASE_HEIGHT
    return min(MAX_IMAGE_PIXELS, round(height * max(1, width / BASE_WIDTH)))
