"""The streaming protocols of Anthropic, OpenAI (both) and Google, as far as a scripted model needs them.

`events` gives a reply's events in two lists: its content, and those that say that it has ended.
"""

import json
import re
import uuid


class AnthropicMessages:
    name, route = "anthropic", "/v1/messages"

    def tools(self, body):
        return [tool["name"] for tool in body.get("tools", [])]

    def results(self, body):
        contents = [message["content"] for message in body["messages"]]
        blocks = [block for content in contents if isinstance(content, list) for block in content]
        return [text_of(block["content"]) for block in blocks if block["type"] == "tool_result"]

    def events(self, reply, model):
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": new_id("msg"), "type": "message", "role": "assistant", "model": model}
        events = [{"type": "message_start", "message": message | {"content": [], "usage": usage}}]
        words = [{"type": "text_delta", "text": piece} for piece in pieces(reply.text)]
        blocks = [({"type": "text", "text": ""}, words)] if words else []
        for name, arguments in reply.calls:
            block = {"type": "tool_use", "id": new_id("toolu"), "name": name, "input": {}}
            blocks.append((block, [{"type": "input_json_delta", "partial_json": as_json(arguments)}]))
        for index, (block, deltas) in enumerate(blocks):
            events.append({"type": "content_block_start", "index": index, "content_block": block})
            events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
            events.append({"type": "content_block_stop", "index": index})
        delta = {"stop_reason": reason(reply, "end_turn", "tool_use", "max_tokens")}
        return events, [{"type": "message_delta", "delta": delta, "usage": usage}, {"type": "message_stop"}]


class OpenAiChat:
    name, route = "chat", "/v1/chat/completions"

    def tools(self, body):
        return [tool["function"]["name"] for tool in body.get("tools", [])]

    def results(self, body):
        return [text_of(message["content"]) for message in body["messages"] if message["role"] == "tool"]

    def events(self, reply, model):
        head = {"id": new_id("chat"), "object": "chat.completion.chunk", "created": 1, "model": model}

        def chunk(delta, finish_reason=None):
            choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
            return head | {"provider": "Scripted", "choices": [choice]}

        deltas = [{"role": "assistant"}, *({"content": piece} for piece in pieces(reply.text))]
        for index, (name, arguments) in enumerate(reply.calls):
            function = {"name": name, "arguments": as_json(arguments)}
            call = {"index": index, "id": new_id("call"), "type": "function", "function": function}
            deltas.append({"tool_calls": [call]})
        return list(map(chunk, deltas)), [chunk({}, reason(reply, "stop", "tool_calls", "length")), "[DONE]"]


class OpenAiResponses:
    name, route = "responses", "/responses"

    def tools(self, body):
        return [tool.get("name", tool["type"]) for tool in body.get("tools", [])]

    def results(self, body):
        return [text_of(it["output"]) for it in body["input"] if it.get("type", "").endswith("call_output")]

    def events(self, reply, model):
        response = {"id": new_id("resp"), "object": "response", "created_at": 1, "model": model, "output": []}
        events = [{"type": "response.created", "response": response | {"status": "in_progress"}}]
        items = []
        if reply.text:
            content = [{"type": "output_text", "text": reply.text, "annotations": []}]
            message = {"type": "message", "id": new_id("msg"), "role": "assistant", "content": content}
            items.append((message, {"content": []}, "output_text", pieces(reply.text)))
        for name, arguments in reply.calls:
            call = {"type": "function_call", "id": new_id("fc"), "call_id": new_id("call"), "name": name}
            call["arguments"] = as_json(arguments)
            items.append((call, {"arguments": ""}, "function_call_arguments", [call["arguments"]]))
        for index, (item, empty, kind, deltas) in enumerate(items):
            place = {"output_index": index, "item_id": item["id"], "content_index": 0}
            events.append({"type": "response.output_item.added", "item": item | empty} | place)
            events += [{"type": f"response.{kind}.delta", "delta": delta} | place for delta in deltas]
            events.append({"type": "response.output_item.done", "item": item} | place)
        status = reason(reply, "completed", "completed", "incomplete")
        ended = response | {"status": status, "output": [item for item, *_ in items]}
        if status == "incomplete":
            ended["incomplete_details"] = {"reason": "max_output_tokens"}
        events.append({"type": f"response.{status}", "response": ended})
        numbered = [event | {"sequence_number": number} for number, event in enumerate(events)]
        return numbered[:-1], numbered[-1:]


class GoogleGenerateContent:
    name, route = "gemini", ":streamGenerateContent"

    def tools(self, body):
        return [it["name"] for tool in body.get("tools", []) for it in tool.get("functionDeclarations", [])]

    def results(self, body):
        parts = [part for content in body["contents"] for part in content["parts"]]
        responses = [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]
        return [next(iter(response.values())) for response in responses]

    def events(self, reply, model):
        def candidate(part, **fields):
            return {"candidates": [{"content": {"role": "model", "parts": [part]}, **fields}]}

        parts = [{"text": piece} for piece in pieces(reply.text)]
        parts += [{"functionCall": {"name": name, "args": arguments}} for name, arguments in reply.calls]
        ending = candidate({"text": ""}, finishReason=reason(reply, "STOP", "STOP", "MAX_TOKENS"))
        return list(map(candidate, parts)), [ending]


PROTOCOLS = [AnthropicMessages(), OpenAiChat(), OpenAiResponses(), GoogleGenerateContent()]


def reason(reply, said, called, too_long):
    return too_long if reply.ending == "length" else called if reply.calls else said


def pieces(text):
    return re.findall(r"\s*\S+|\s+", text)


def as_json(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def text_of(content):
    return content if isinstance(content, str) else "".join(block.get("text", "") for block in content)


def server_sent_event(event):
    if isinstance(event, str):
        return f"data: {event}\n\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


def new_id(kind):
    return f"{kind}_{uuid.uuid4().hex}"
