"""What the pages of votes have in common."""

from abc import abstractmethod

from ...domain.runs import SourceFile
from ..view import View
from .groups import Setup


class VotesView(View):
    benchmark: str

    @property
    @abstractmethod
    def setups(self) -> list[Setup]: ...

    @property
    def run_ids(self) -> list[str]:
        return []

    @property
    def metrics_by_run(self) -> dict[str, str]:
        return {}

    @property
    def voted_benchmark(self) -> str:
        return self.benchmark

    @property
    def vote_files(self) -> list[SourceFile]:
        return list(dict.fromkeys(file for setup in self.setups for file in setup.files))
