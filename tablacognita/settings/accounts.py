"""Sign-in, keys and OAuth."""

ACCOUNT_APPS = ["accounts"]
ACCOUNT_MIDDLEWARE: list[str] = []
