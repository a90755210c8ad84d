"""A cubic, weights and HC3 on a million stored rows of 17 digits, beside statsmodels over HTTP."""

from collections.abc import Sequence
from functools import partial

import pyarrow as pa

from benchmarks.analyses import build_stored_workload, run_servers
from benchmarks.cases import CASES, generate_frame
from benchmarks.harness import TARGET_COLUMNS, Workload, measure_interleaved, print_header, print_target
from benchmarks.stored import MILLION, encode_csv, upload_dataset

DATA_KIND = "17 digits"
TARGET_BY_DATABASE = {"SQLite": 2, "PostgreSQL": 1}


def run_benchmark(names: Sequence[str] = ("cubic", "weights", "HC3")) -> None:
    """A first request follows a write that clears every cache, so it reads and sums all rows."""
    print_header(*TARGET_COLUMNS)
    body = encode_csv(pa.Table.from_pandas(generate_frame(MILLION, DATA_KIND)[["x", "y", "w"]]))
    with run_servers() as (servers, peer):
        peer.request("PUT", "/stored", body)
        datasets = {database: upload_dataset(server, body) for database, server in servers.items()}
        for name in names:
            workloads = [Workload(partial(peer.request, "GET", f"/stored/{list(CASES).index(name)}"))]
            for database, server in servers.items():
                first_request = build_stored_workload(server, datasets[database], CASES[name])
                workloads += [first_request, Workload(first_request.run)]
            peer_timing, *timings = measure_interleaved(workloads, min_rounds=15)
            for database, first, repeated in zip(servers, timings[::2], timings[1::2], strict=True):
                label, target = f"Stored {name}, a million rows, {database}", TARGET_BY_DATABASE[database]
                print_target(label, DATA_KIND, first, "statsmodels", peer_timing, target)
                print_target("The same as a cache hit", DATA_KIND, repeated, "statsmodels", peer_timing, None)
