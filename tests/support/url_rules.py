"""Compiles each URL rule once per process. Compiling takes most of the time of `create_app`."""

from werkzeug.routing import Rule

_compiled_rules = {}


class CachedRule(Rule):
    def compile(self):
        # Every test application has the same converters and URL map options.
        key = self.rule, self.merge_slashes, repr(self.defaults)
        if compiled := _compiled_rules.get(key):
            vars(self).update(compiled)
        else:
            initial = vars(self).copy()
            super().compile()
            _compiled_rules[key] = {
                name: value for name, value in vars(self).items() if value is not initial.get(name)
            }
