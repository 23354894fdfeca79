"""The operator's model, and the hosts that writers' own models may be at."""

from typing import Annotated, Any, Self

from pydantic import PositiveFloat, PositiveInt, field_validator, model_validator
from pydantic_settings import NoDecode

from assistant.endpoints import (
    PROVIDER_HOSTS,
    TIMEOUT_SECONDS,
    Provider,
    check_address,
    check_command,
    check_key,
    listed_host,
)

from .environment import Variables


class AssistantVariables(Variables):
    assistant_provider: Provider = "compatible"
    assistant_url: str = ""
    assistant_model: str = ""
    assistant_key: str = ""
    assistant_agent: str = ""
    assistant_allowance: PositiveInt = 50
    assistant_timeout: PositiveFloat = TIMEOUT_SECONDS
    assistant_hosts: Annotated[list[str], NoDecode] = PROVIDER_HOSTS

    @field_validator("assistant_url")
    @classmethod
    def _address(cls, url: str) -> str:
        return url and check_address(url)

    @field_validator("assistant_key")
    @classmethod
    def _key(cls, key: str) -> str:
        return check_key(key)

    @field_validator("assistant_agent")
    @classmethod
    def _command(cls, command: str) -> str:
        return check_command(command)

    @field_validator("assistant_hosts", mode="before")
    @classmethod
    def _hosts(cls, hosts: Any) -> list[str]:
        names = hosts.replace(",", " ").split() if isinstance(hosts, str) else hosts
        return [] if names == ["none"] else [listed_host(name) for name in names]

    @model_validator(mode="after")
    def _complete(self) -> Self:
        is_named = self.assistant_provider != "compatible"
        needed = {"MODEL": self.assistant_model}
        needed |= {"KEY": self.assistant_key} if is_named else {"URL": self.assistant_url}
        is_begun = is_named or self.assistant_key or any(needed.values())
        if is_begun and (missing := [name for name, value in needed.items() if not value]):
            names = " and ".join(f"TABLACOGNITA_ASSISTANT_{name}" for name in missing)
            raise ValueError(f"the assistant's model also needs {names}")
        return self


_assistant = AssistantVariables()

ASSISTANT_PROVIDER = _assistant.assistant_provider
ASSISTANT_URL = _assistant.assistant_url
ASSISTANT_MODEL = _assistant.assistant_model
ASSISTANT_KEY = _assistant.assistant_key
ASSISTANT_AGENT = _assistant.assistant_agent
ASSISTANT_ALLOWANCE = _assistant.assistant_allowance
ASSISTANT_TIMEOUT = _assistant.assistant_timeout
ASSISTANT_HOSTS = _assistant.assistant_hosts
