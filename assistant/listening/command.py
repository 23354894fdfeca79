"""What `tablacognita listen` offers, from its options. Django is not imported."""

import asyncio
import logging
import os
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar
from urllib.parse import urlsplit

from click import ClickException

from relay.common.logs import DiscreetFormatter
from relay.stdio.upstream import LOOPBACK, endpoint_of

from .. import agents, llm
from ..agents.programs import KNOWN, installed
from ..endpoints import TIMEOUT_SECONDS, Endpoint, check_address, check_command, check_key
from ..protocol import Offer
from ..run import Answerer
from .client import Listener, Refused
from .client import logger as progress

T = TypeVar("T")
Choices = list[tuple[Offer, Answerer]]


def listen(url: str, agent_ids: Sequence[str], model_url: str | None, model: str | None) -> None:
    try:
        server = endpoint_of(url)
    except ValueError as error:
        raise ClickException(str(error)) from None
    if not (key := os.environ.get("TABLACOGNITA_KEY", "").strip()):
        raise ClickException("Put a key from the Account panel in TABLACOGNITA_KEY.")
    computer = socket.gethostname().partition(".")[0]
    choices = _model(model_url, model, computer) if model_url or model else []
    if agent_ids or not choices:
        choices += _agents(agent_ids, computer)
    _print_progress()
    # Two computers may offer the same agent.
    named = [(it.model_copy(update={"id": f"{computer}:{it.id}"}), answerer) for it, answerer in choices]
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(Listener(server, key, named).listen())
    except Refused as refusal:
        raise ClickException(str(refusal)) from None


def _model(url: str | None, name: str | None, computer: str) -> Choices:
    if not (url and name):
        raise ClickException("A model needs both --model-url and --model.")
    url = _checked("--model-url", check_address, url)
    key = _checked("TABLACOGNITA_ASSISTANT_KEY", check_key, os.environ.get("TABLACOGNITA_ASSISTANT_KEY", ""))
    variable = "TABLACOGNITA_ASSISTANT_TIMEOUT"
    seconds = _checked(variable, _check_seconds, os.environ.get(variable) or str(TIMEOUT_SECONDS))
    endpoint, host = Endpoint("compatible", url, name, key, timeout_seconds=seconds), urlsplit(url).hostname
    recipient = f"a program on {computer}" if host in LOOPBACK else f"{host}, by way of {computer}"
    llm.warm(endpoint.provider)
    offer = Offer(id=f"model:{endpoint.name}", kind="model", name=endpoint.name, recipient=recipient)
    return [(offer, partial(llm.answer, endpoint))]


def _agents(wanted: Sequence[str], computer: str) -> Choices:
    variable = "TABLACOGNITA_ASSISTANT_AGENT"
    programs = {
        it.id: it for it in installed(_checked(variable, check_command, os.environ.get(variable, "")))
    }
    if not programs:
        commands = ", ".join(program.command[0] for program in KNOWN)
        raise ClickException(f"None of these agents is on PATH: {commands}. Install one, or add --model.")
    if missing := [name for name in wanted if name not in programs]:
        raise ClickException(f"No agent “{missing[0]}” is installed. There is: {', '.join(programs)}.")
    return [(programs[it].offer(computer), partial(agents.answer, programs[it])) for it in wanted or programs]


def _checked(name: str, check: Callable[[str], T], value: str) -> T:
    try:
        return check(value)
    except ValueError as error:
        raise ClickException(f"{name}: {error}.") from None


def _check_seconds(text: str) -> float:
    with suppress(ValueError):
        if (seconds := float(text)) > 0:
            return seconds
    raise ValueError("give a number of seconds above 0")


def _print_progress() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(DiscreetFormatter("%(asctime)s %(message)s", "%H:%M:%S"))
    logging.basicConfig(handlers=[handler])
    progress.setLevel(logging.INFO)
