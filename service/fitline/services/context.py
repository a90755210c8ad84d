"""The request state that a use case needs: the workspace, the limits and the work budget."""

from fitline.limits import Limits
from fitline.numerics.budget import Budget, CostHint
from fitline.services.concurrency import Admission
from fitline.store.api_keys import ApiKey
from fitline.store.database import Database
from fitline.tables.readers.decoder_pool import get_thread_cpu_seconds

# The rest of FITLINE_MAX_WORK_SECONDS covers errors in the estimates, and encoding the response.
_KEYLESS_CPU_SHARE = 0.8


class ServiceContext:
    """Created at the start of a request, on the thread that serves it."""

    def __init__(
        self, database: Database, limits: Limits, api_key: ApiKey | None, admission: Admission
    ) -> None:
        self.database, self.limits, self.api_key, self.admission = database, limits, api_key, admission
        self.budget = (Budget if api_key else KeylessBudget)(limits.max_work_seconds)

    @property
    def workspace_id(self) -> int:
        assert self.api_key, "stored data is reachable only with an API key"
        return self.api_key.workspace_id


class KeylessBudget(Budget):
    """Also counts the CPU time of the thread and its decoders, since no estimate covers parsing."""

    __slots__ = ("_cpu_deadline",)

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self._cpu_deadline = get_thread_cpu_seconds() + _KEYLESS_CPU_SHARE * seconds

    def ensure_available(self, seconds: float, hint: CostHint) -> None:
        self.seconds = min(self.seconds, self._cpu_deadline - get_thread_cpu_seconds())
        super().ensure_available(seconds, hint)
