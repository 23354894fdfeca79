"""What a server process holds for the accounts that it serves.

Workers talk through groups on the channel layer, so each hears only of its own accounts:

- `tab.<account>.<socket>` is one tab's consumer, and gets its calls and cancellations.
- `account.<account>` is every worker that serves the account, and gets news of its keys, slots and tabs.

Redis stores only which workers are alive and which tabs they have, in keys that expire and hold no text.
"""
