"""Request bodies that the admission and load tests share."""

# Small, but slow to fit exactly, since x spans 200 orders of magnitude.
COSTLY_FIT_BODY = {
    "x": [(-1) ** index * 10.0 ** (7 * index - 100) / 3 for index in range(30)],
    "y": list(range(30)),
    "model": "polynomial",
    "degree": 8,
}
