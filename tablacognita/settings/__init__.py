"""Django settings, one module for each app. Every choice an operator has is an environment variable."""

from .accounts import *
from .assistant import *
from .base import *
from .billing import *
from .cloud import *
from .editor import *
from .library import *
from .relay import *
