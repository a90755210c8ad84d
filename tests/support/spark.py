"""A local Spark session: two cores, on loopback, without its UI."""

import os
import sys
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from unittest.mock import patch

lazy from pyspark.sql import SparkSession


@contextmanager
def run_spark(settings):
    environment = {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    with TemporaryDirectory() as directory, patch.dict(os.environ, environment):
        defaults = {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "ERROR",
            "spark.sql.shuffle.partitions": "2",
            "spark.sql.warehouse.dir": directory,
        }
        with SparkSession.builder.master("local[2]").config(map=defaults | settings).getOrCreate() as session:
            yield session
