"""The subprocess that decodes workbooks and Parquet files under limits on its memory and CPU time.

A few kilobytes of either format can decode to gigabytes, and their native readers cannot be interrupted.
To start quickly, this package imports neither NumPy nor pyarrow until it receives a Parquet file.
"""
