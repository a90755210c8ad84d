"""The peer of `scores`: FastAPI, pandas and statsmodels' `get_prediction`, with the fit held in memory."""

import io

import numpy as np
import orjson
import pandas as pd
import pyarrow as pa
import statsmodels.formula.api as smf
from fastapi import FastAPI, Request, Response
from pyarrow import csv

app = FastAPI()


def _read_csv(body: bytes) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(body), engine="pyarrow")


@app.put("/model")
async def fit_model(formula: str, request: Request) -> None:
    frame = _read_csv(await request.body())
    app.state.fit = smf.ols(formula, frame).fit()
    app.state.ranges = frame.drop(columns="y").select_dtypes("number").agg(["min", "max"]).to_dict("list")


def _score_frame(frame: pd.DataFrame) -> dict[str, np.ndarray]:
    """`extrapolation` tests only the ranges, and not the leverage."""
    prediction, y = app.state.fit.get_prediction(frame), frame["y"].to_numpy()
    lower, upper = prediction.conf_int(obs=True).T
    is_outside_range = np.zeros(len(frame), bool)
    for name, (low, high) in app.state.ranges.items():
        values = frame[name].to_numpy()
        is_outside_range |= (values < low) | (values > high)
    return {
        "row": np.arange(1, len(frame) + 1),
        "predicted": prediction.predicted_mean,
        "prediction_lower": lower,
        "prediction_upper": upper,
        "extrapolation": is_outside_range,
        "residual": y - prediction.predicted_mean,
        "outside_interval": (y < lower) | (y > upper),
    }


@app.post("/json")
async def score_json(request: Request) -> Response:
    body = orjson.loads(await request.body())
    scores = pd.DataFrame(_score_frame(pd.DataFrame(body.get("rows") or body["columns"])))
    return Response(orjson.dumps({"rows": scores.to_dict("records")}), media_type="application/json")


@app.post("/csv")
async def score_csv(request: Request) -> Response:
    scores = pd.DataFrame(_score_frame(_read_csv(await request.body())))
    return Response(scores.to_csv(index=False), media_type="text/csv")


@app.post("/tuned-csv")
async def score_csv_with_pyarrow(request: Request) -> Response:
    """pyarrow writes the CSV, several times faster than pandas."""
    csv.write_csv(pa.table(_score_frame(_read_csv(await request.body()))), output := io.BytesIO())
    return Response(output.getvalue(), media_type="text/csv")
