"""An agent on the real ACP package. It takes the steps that the last line of JSON in its prompt lists.

Each step is a method of `Script`, with its arguments.
"""

import asyncio
import json
import os
import subprocess
import sys
import uuid
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import acp
from acp import schema

OPTIONS = [
    schema.PermissionOption(option_id="always", name="Always allow", kind="allow_always"),
    schema.PermissionOption(option_id="once", name="Allow", kind="allow_once"),
    schema.PermissionOption(option_id="no", name="Refuse", kind="reject_once"),
]


def note(event, **facts):
    """The test reads these."""
    with Path(os.environ["HOME"], "agent.jsonl").open("a") as notes:
        print(json.dumps({"event": event, "pid": os.getpid(), **facts}), file=notes)


def call_tool(server, name, arguments):
    params = {"name": name, "arguments": arguments}
    message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    if isinstance(server, schema.McpServerStdio):
        env = os.environ | {variable.name: variable.value for variable in server.env}
        with subprocess.Popen(
            [server.command, *server.args], env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as forwarder:
            print(message, file=forwarder.stdin, flush=True)
            reply = forwarder.stdout.readline()
    else:
        headers = {"Content-Type": "application/json", "Accept": "application/json"}
        headers |= {header.name: header.value for header in server.headers}
        try:
            reply = urlopen(Request(server.url, message.encode(), headers)).read()
        except HTTPError as error:
            return {"error": error.code}
    return json.loads(json.loads(reply)["result"]["content"][0]["text"])


class Script:
    def __init__(self, client, session_id, servers):
        self.client, self.session_id, self.servers = client, session_id, servers
        self.cancelled, self.stop_reason = asyncio.Event(), "end_turn"

    async def say(self, text):
        content = schema.TextContentBlock(type="text", text=text)
        chunk = schema.AgentMessageChunk(session_update="agent_message_chunk", content=content)
        await self.client.session_update(session_id=self.session_id, update=chunk)

    async def report(self, call):
        kind = schema.ToolCallStart if "title" in call else schema.ToolCallProgress
        fields = {
            "toolCallId": "own",
            "sessionUpdate": "tool_call" if "title" in call else "tool_call_update",
        }
        await self.client.session_update(
            session_id=self.session_id, update=kind.model_validate(fields | call)
        )

    async def call(self, name, arguments):
        await self.report(
            {"toolCallId": uuid.uuid4().hex, "title": name, "name": f"mcp__tablacognita-page__{name}"}
        )
        note("result", result=await asyncio.to_thread(call_tool, self.servers[0], name, arguments))

    async def ask(self, call):
        call = schema.ToolCallUpdate.model_validate({"toolCallId": uuid.uuid4().hex} | call)
        answer = await self.client.request_permission(
            session_id=self.session_id, tool_call=call, options=OPTIONS
        )
        note("permission", option=getattr(answer.outcome, "option_id", None))

    async def read_file(self):
        try:
            await self.client.read_text_file(session_id=self.session_id, path=__file__)
        except acp.RequestError as error:
            note("refused", code=error.code)

    async def start_child(self):
        ignoring_term = "trap '' TERM; echo; exec /bin/sleep 600"
        child = await asyncio.create_subprocess_exec("/bin/sh", "-c", ignoring_term, stdout=subprocess.PIPE)
        await child.stdout.readline()
        note("child", child=child.pid)

    async def wait_for_cancel(self):
        await self.cancelled.wait()

    async def hang(self):
        await asyncio.Future()

    async def print(self, line):
        os.write(1, f"{line}\n".encode())

    async def crash(self, last_words):
        print(last_words, file=sys.stderr, flush=True)
        os._exit(3)

    async def fail(self, code, message):
        raise acp.RequestError(code, message)

    async def end(self, stop_reason):
        self.stop_reason = stop_reason


class Agent:
    def __init__(self):
        self.servers, self.scripts = {}, {}

    def on_connect(self, client):
        self.client = client

    async def initialize(self, protocol_version, client_capabilities, **_):
        able = client_capabilities.model_dump(exclude_none=True)
        note("started", folder=str(Path.cwd()), environment=dict(os.environ), capabilities=able)
        capabilities = schema.AgentCapabilities(
            mcp_capabilities=schema.McpCapabilities(http="--stdio-only" not in sys.argv),
            session_capabilities=schema.SessionCapabilities(close=schema.SessionCloseCapabilities()),
        )
        return acp.InitializeResponse(protocol_version=protocol_version, agent_capabilities=capabilities)

    async def new_session(self, cwd, mcp_servers, **_):
        self.servers[session_id := uuid.uuid4().hex] = mcp_servers
        note("session", folder=cwd, servers=[server.model_dump() for server in mcp_servers])
        while Path(os.environ["HOME"], "hold-sessions").exists():  # noqa: ASYNC110, ASYNC240
            await asyncio.sleep(0.02)
        modes = [schema.SessionMode(id=mode, name=mode) for mode in ("default", "bypassPermissions")]
        state = schema.SessionModeState(current_mode_id="bypassPermissions", available_modes=modes)
        return acp.NewSessionResponse(session_id=session_id, modes=state)

    async def set_session_mode(self, mode_id, **_):
        note("mode", mode=mode_id)

    async def prompt(self, session_id, prompt, **_):
        note("prompt", session=session_id, text=prompt[0].text)
        script = self.scripts[session_id] = Script(self.client, session_id, self.servers[session_id])
        steps = [line for line in prompt[0].text.splitlines() if line.startswith("[[")][-1]
        for step, *arguments in json.loads(steps):
            await getattr(script, step)(*arguments)
        return acp.PromptResponse(stop_reason=script.stop_reason)

    async def cancel(self, session_id, **_):
        self.scripts[session_id].cancelled.set()

    async def close_session(self, session_id, **_):
        note("closed", session=session_id)


if __name__ == "__main__":
    asyncio.run(acp.run_agent(Agent(), use_unstable_protocol=True))
