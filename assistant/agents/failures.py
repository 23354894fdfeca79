"""Why an agent gave no answer, in words for the writer."""

from acp import RequestError

from relay.stdio.messages import member

from ..run import RunFailed
from .programs import Program

NOT_SIGNED_IN = -32000
MAX_QUOTED_CHARACTERS = 300
TOO_MANY_STEPS = "took too many steps, so it was stopped. Ask for less at a time."
UNFINISHED = {
    "max_tokens": "reached its length limit before it had finished. Ask for less at a time.",
    "max_turn_requests": TOO_MANY_STEPS,
    "refusal": "declined to answer this. Reword the request.",
    "cancelled": "stopped before it had finished. Try again.",
}
GIBBERISH = "does not answer in the Agent Client Protocol as we know it. Update it, and try again."


def refusal(program: Program, error: RequestError) -> RunFailed:
    if error.code == NOT_SIGNED_IN:
        advice = f"Run “{program.sign_in}” in a terminal and sign in, then try again."
        return RunFailed(f"{program.name} is not signed in. {advice}")
    said = member(error.data, "details") or member(error.data, "message") or error
    return RunFailed(f"{program.name} failed{quoted(str(said)[:MAX_QUOTED_CHARACTERS])}. Try again.")


def quoted(said: str) -> str:
    said = " ".join(said.split()).rstrip(".")
    return f" (“{said}”)" if said else ""
