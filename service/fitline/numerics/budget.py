"""A limit on computation time. Exact arithmetic slows as operands grow, so its cost is estimated first."""

from enum import Enum, auto

_WORD_BITS = 64
# Fitted to timings of gmpy2: the call overhead, and GMP's subquadratic multiplication of n words.
_CALL_SECONDS = 6e-8
_WORD_PRODUCT_SECONDS, _MULTIPLICATION_EXPONENT = 3e-9, 1.6
# Reducing a fraction is a GCD: linear on short operands, and a few multiplications on long ones.
_GCD_SECONDS_PER_BIT, _GCD_MULTIPLICATION_COUNT = 2e-9, 5


class Computation(Enum):
    """The computations in `numerics` and `regression` that can exceed a budget."""

    CROSS_PRODUCTS = auto()
    LEAST_SQUARES = auto()
    ROBUST_COVARIANCE = auto()
    ANCOVA = auto()
    INFLUENCE = auto()
    SUMMARY_DEDUCTION = auto()
    WHAT_IF = auto()
    TRENDS = auto()
    THEIL_SEN = auto()


# How to reduce a cost: text from an analysis, or a computation whose text is in `budget_errors`.
type CostHint = str | Computation


class BudgetExceededError(Exception):
    """`estimated_seconds` covers the work done so far and the rejected step, but no later step."""

    def __init__(self, estimated_seconds: float, limit_seconds: float, hint: CostHint) -> None:
        super().__init__(estimated_seconds, limit_seconds, hint)
        self.estimated_seconds = estimated_seconds
        self.limit_seconds = limit_seconds
        self.hint = hint


class Budget:
    """The estimated computation time that remains for one request or batch, in `seconds`."""

    __slots__ = ("limit_seconds", "seconds")

    def __init__(self, seconds: float) -> None:
        self.limit_seconds = self.seconds = seconds

    def ensure_available(self, seconds: float, hint: CostHint) -> None:
        """Raise `BudgetExceededError` if fewer than `seconds` remain. Deduct nothing."""
        if seconds > self.seconds:
            raise BudgetExceededError(self.limit_seconds - self.seconds + seconds, self.limit_seconds, hint)

    def spend(self, seconds: float, hint: CostHint) -> None:
        """Deduct `seconds`. Call it before the work that they estimate."""
        self.ensure_available(seconds, hint)
        self.seconds -= seconds


def estimate_multiplication_seconds(bits: float) -> float:
    """Estimate the time to multiply two integers of `bits` bits."""
    return float(_CALL_SECONDS + _WORD_PRODUCT_SECONDS * (bits / _WORD_BITS) ** _MULTIPLICATION_EXPONENT)


def estimate_rational_seconds(bits: float) -> float:
    """Estimate the time of one operation on rationals of `bits` bits, mostly spent reducing the result."""
    return _GCD_SECONDS_PER_BIT * bits + _GCD_MULTIPLICATION_COUNT * estimate_multiplication_seconds(bits)
