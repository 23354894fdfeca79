"""The environment variables that every part of the server shares."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


class Variables(BaseSettings):
    """A group of `TABLACOGNITA_*` variables."""

    model_config = SettingsConfigDict(env_prefix="TABLACOGNITA_", env_ignore_empty=True)


class Environment(Variables):
    data_dir: Path = user_data_path("tablacognita", appauthor=False)
    public_url: str = ""
    secret_key: str = ""
    debug: bool = False
    standalone: bool = False
    database_url: str = Field("", validation_alias="DATABASE_URL")
    redis_url: str = Field("", validation_alias="REDIS_URL")


env = Environment()
