"""The stated limits. Each constant here is also generated into the client."""

MAX_PAYLOAD_BYTES = 2_097_152
# Bytes and not characters, since that is what some clients count before they cut a result.
# Codex cuts at 40,000 bytes, Gemini CLI at 40,000 characters and Claude Code at 50,000.
MAX_RESULT_BYTES = 30_000
MAX_ERROR_BYTES = 8_000
MAX_DOCUMENT_BYTES = 10 * 1024 * 1024
MAX_LOOSE_QUOTE_CHARACTERS = 20_000
MAX_LOOSE_REPLACEMENT_CHARACTERS = 100_000
MIN_SLIPPED_QUOTE_CHARACTERS = 20
MAX_SHORTLIST_CHARACTERS = 100_000
MAX_SHORTLIST_PLACES = 1000
MAX_BATCH_EDITS = 100
MAX_EDITED_DOCUMENTS = 1000
MAX_QUEUED_EVENTS = 50
MAX_WAIT_SECONDS = 4 * 3600

# Many clients give up on a call after 60 s, unless they hear of its progress.
SILENT_WAIT_SECONDS = 50
CONFIRMATION_TIMEOUT_SECONDS = 50
# Leaves room for the work that follows a late "Accept", such as a download.
CALL_TIMEOUT_SECONDS = 90
DEFAULT_LOCK_SECONDS = 30
MAX_LOCK_SECONDS = 120
