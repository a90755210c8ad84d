"""Runs the application under gunicorn, with a worker that slow clients cannot starve."""

lazy from fitline.server.application import Server

__all__ = ["Server"]
