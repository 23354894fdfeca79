"""The page and its files."""

from csp.constants import NONE, SELF

from editor.built import cache_hashed_files

EDITOR_MIDDLEWARE = ["servestatic.middleware.ServeStaticMiddleware", "csp.middleware.CSPMiddleware"]
STATIC_URL = "/static/"
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_ALLOW_ALL_ORIGINS = False
SERVESTATIC_ADD_HEADERS_FUNCTION = cache_hashed_files

# For every page; editor/policy.py adds what the editor needs. There is no form-action, because browsers
# apply it to the redirect that follows a form, and OAuth redirects to whichever client asked.
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "font-src": [SELF],
        "img-src": [SELF, "data:"],
        "connect-src": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}
