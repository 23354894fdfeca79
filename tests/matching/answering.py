"""Answers a tab's questions, one JSON line each, so that the client's tests meet the real matching policy."""

import json
import sys

from relay import matching
from relay.protocol.questions import QUESTIONS

if __name__ == "__main__":
    for line in sys.stdin.buffer:
        name, question = json.loads(line)
        print(json.dumps(matching.answer(QUESTIONS[name].model_validate(question)).model_dump()), flush=True)
