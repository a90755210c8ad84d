"""The options that every analysis shares. `api.schemas` validates them."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from fitline.formula.filter_syntax import RowFilter
from fitline.formula.model_spec import ModelName, ModelSpec, Weighting, build_model_spec
from fitline.formula.window import Window
from fitline.tables.table import Conventions, DateOrder, DecimalMark, Roles, TimeFormat


@dataclass(frozen=True, kw_only=True)
class ConventionOptions:
    decimal_mark: DecimalMark | None = None
    date_order: DateOrder | None = None
    time_format: TimeFormat | None = None
    missing: tuple[str, ...] | None = None

    @cached_property
    def conventions(self) -> Conventions:
        markers = () if self.missing is None else tuple(marker.strip() for marker in self.missing) or ("",)
        return Conventions(self.decimal_mark, self.date_order, markers, self.time_format)


@dataclass(frozen=True, kw_only=True)
class DataOptions(ConventionOptions):
    # Whether the analysis takes `formula`, and so a dataset's default.
    accepts_formula: ClassVar[bool] = False

    # Empty to ignore a dataset's default.
    formula: str | None = None
    x: str | None = None
    y: str | None = None
    weights: str | None = None
    x_origin: str | None = None
    exclude_rows: tuple[int, ...] = ()
    last: int | None = None
    where: RowFilter | None = None
    window: Window | None = None
    model: ModelName = "linear"
    degree: int | None = None
    through_origin: bool = False
    weighting: Weighting | None = None

    @property
    def control_names(self) -> tuple[str, ...]:
        """The `controls` option, in an analysis that has it."""
        return ()

    @property
    def group_name(self) -> str | None:
        """The `group_by` option, in an analysis that has it."""
        return None

    @property
    def filter_column_names(self) -> tuple[str, ...]:
        """The columns that the analysis's filters name, as written."""
        return self.where.column_names if self.where else ()

    @property
    def uses_all_columns(self) -> bool:
        """Whether the analysis needs the columns that neither its model nor its filters name."""
        return False

    @property
    def selection_window(self) -> Window | None:
        """The `window` option, in an analysis where it selects rows."""
        return self.window

    @property
    def selects_all_rows(self) -> bool:
        return not (self.last or self.exclude_rows or self.where or self.selection_window)

    def build_model(
        self, roles: Roles, controls: tuple[str, ...] = (), x_origin: float | None = None
    ) -> ModelSpec:
        """`roles` and `controls` hold exact column names, and `x_origin` is in microseconds since 1970."""
        x = roles.x or "x"
        return build_model_spec(
            x,
            roles.y or "y",
            self.model,
            self.degree or 1,
            self.through_origin,
            roles.weights,
            self.weighting,
            controls,
            None if x_origin is None else {x: x_origin},
        )
