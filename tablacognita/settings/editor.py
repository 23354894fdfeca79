"""The page and its files."""

EDITOR_MIDDLEWARE = ["servestatic.middleware.ServeStaticMiddleware"]
STATIC_URL = "/static/"
SERVESTATIC_USE_FINDERS = True
