"""Compute what each kind of `plot` shows. `fitline.plots` lays it out."""
