import msgspec
import numpy as np

from fitline.formula.model_frame import ModelFrame
from fitline.formula.model_spec import LINEAR_MODEL
from fitline.numerics.budget import Budget
from fitline.regression.cross_products_document import CrossProductsDocument, build_document_json
from fitline.regression.model_statistics import compute_model_statistics

FRAME = ModelFrame.from_xy(np.arange(1, 4), np.array([1.0, 2.0, 4.0]), np.array([0.1, -0.5, 2.0]))
STATISTICS = compute_model_statistics(FRAME, LINEAR_MODEL, Budget(1))


def test_document_of_a_line_has_the_version_1_layout():
    variable = {"transform": None, "power": 1, "is_categorical": False, "reference": None}
    assert build_document_json(STATISTICS) == {
        "version": 1,
        "model": {
            "response": {"column": "y", **variable},
            "terms": [[{"column": "x", **variable}]],
            "intercept": True,
            "weights": None,
            "date_origins": {},
            "levels": {},
            "from_formula": False,
        },
        "n": 3,
        "dropped_rows": 0,
        "ranges": {"y": [-0.5, 2], "x": [1, 4]},
        "matrix": [["3", "7", "8/5"], ["7", "21", "71/10"], ["8/5", "71/10", "213/50"]],
    }


def test_document_decodes_to_the_same_statistics():
    decoded = msgspec.convert(build_document_json(STATISTICS), CrossProductsDocument).to_statistics()
    assert (decoded.model, decoded.ranges) == (STATISTICS.model, STATISTICS.ranges)
    assert decoded.cross_products.matrix == STATISTICS.cross_products.matrix
