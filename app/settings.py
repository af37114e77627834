"""The `EVALMARGIN_*` settings, and where the bundled files are."""

from importlib.metadata import version
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

VERSION = version("evalmargin")


def _default_database_url() -> str:
    return f"sqlite:///{user_data_path('evalmargin', appauthor=False) / 'evalmargin.db'}"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="EVALMARGIN_", env_ignore_empty=True, frozen=True)

    database_url: str = Field(default_factory=_default_database_url)


def bundled(folder: str) -> Path:
    """`templates`, `static` or `migrations`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder
