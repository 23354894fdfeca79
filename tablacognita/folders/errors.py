"""Why a file could not be reached, in the writer's words."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "your share of the disk is full",
    errno.EROFS: "the disk is read-only",
    errno.EACCES: "you lack permission for it, or its folder is read-only",
    errno.EPERM: "it is locked, or belongs to someone else",
    errno.ENOENT: "it is gone",
    errno.ENAMETOOLONG: "its name is too long",
    errno.ENOTDIR: "a file has the name of one of its folders",
}


class FolderError(Exception):
    status = 400


class Conflict(FolderError):
    """It would have replaced something that its caller has not seen."""

    status = 409


class OutOfReach(FolderError):
    status = 403


@contextmanager
def explaining(path: str, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = CAUSES.get(error.errno or 0) or str(error.strerror or error).lower()
        raise FolderError(f"“{path}” could not be {verb}, because {cause}.") from None
