"""Exact cross-products of a Spark DataFrame, for `POST /models`. It needs the extra `fitline[spark]`."""

# Lazy, so that executors do not import the driver's modules.
lazy from fitline.distributed.driver import compute_cross_products

__all__ = ["compute_cross_products"]
