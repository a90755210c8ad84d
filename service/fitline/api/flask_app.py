"""A Flask subclass that skips the work that a route does not need."""

from collections.abc import Callable, Iterable
from typing import Any, override
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Request
from werkzeug.routing import MapAdapter, Rule

type DirectHandler = Callable[[Request], WSGIApplication]


class FitlineFlask(Flask):
    def __init__(self, import_name: str) -> None:
        super().__init__(import_name, static_folder=None)
        self._direct_routes: dict[tuple[str, str], tuple[Rule, DirectHandler]] = {}

    def add_direct_route(self, method: str, endpoint: str, handler: DirectHandler) -> None:
        """Serve a registered rule without URL matching or contexts, unless the application has hooks.

        The rule must have no variables, and `handler` must use none of Flask's context globals.
        """
        (rule,) = self.url_map.iter_rules(endpoint)
        self._direct_routes[method, rule.rule] = rule, handler

    @override
    def wsgi_app(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        route = self._direct_routes.get((environ["REQUEST_METHOD"], environ["PATH_INFO"]))
        if route is None or self.before_request_funcs.get(None) or self.after_request_funcs.get(None):
            return super().wsgi_app(environ, start_response)
        request = Request(environ)
        request.url_rule, handler = route
        try:
            return handler(request)(environ, start_response)
        except Exception as error:
            with self.request_context(environ):
                return self.make_response(self.handle_user_exception(error))(environ, start_response)
        finally:
            request.close()
            environ["werkzeug.request"] = None  # a reference cycle, which would keep the body in memory

    @override
    def ensure_sync(self, func: Callable[..., Any]) -> Callable[..., Any]:
        """No view is a coroutine function."""
        return func

    @override
    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        """No route or generated URL depends on the host, so it is neither validated nor IDNA-encoded."""
        if request is None:
            return super().create_url_adapter(None)
        return MapAdapter(
            self.url_map,
            server_name=request.environ.get("HTTP_HOST", ""),
            script_name=request.root_path,
            subdomain="",
            url_scheme=request.scheme,
            path_info=request.path,
            default_method=request.method,
        )
