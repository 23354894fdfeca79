"""The sentence model that browsers use to find similar pages."""

from .environment import Variables


class LibraryVariables(Variables):
    embedding_model: str = "Xenova/all-MiniLM-L6-v2"
    """A repository on the Hugging Face hub, or a folder laid out like one."""
    embedding_weights: str = "onnx/model_quantized.onnx"


_library = LibraryVariables()

EMBEDDING_MODEL = _library.embedding_model
EMBEDDING_WEIGHTS = _library.embedding_weights
