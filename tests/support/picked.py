"""Real handles from the origin-private file system, since no test can drive a picker."""

# The browser never asks about its private folders, so the page's storage says what the writer has allowed.
PICKER = """if (isSecureContext) {
window.directoryAt = async (names) => {
    let directory = await navigator.storage.getDirectory();
    for (const name of names) directory = await directory.getDirectoryHandle(name, { create: true });
    return directory;
};
window.showDirectoryPicker = () => directoryAt(["Book"]);
FileSystemHandle.prototype.queryPermission = async () => (localStorage.withdrawn ? "prompt" : "granted");
FileSystemHandle.prototype.requestPermission = async () => (localStorage.removeItem("withdrawn"), "granted");
for (const [kind, method] of [
    [FileSystemFileHandle, "getFile"],
    [FileSystemDirectoryHandle, "getFileHandle"],
    [FileSystemDirectoryHandle, "values"],
]) {
    const real = kind.prototype[method];
    kind.prototype[method] = function (...given) {
        if (localStorage.withdrawn) throw new DOMException("Not allowed", "NotAllowedError");
        return real.apply(this, given);
    };
}}
"""
PUT = """async ([names, bytes]) => {
    const name = names.pop();
    const directory = await directoryAt(names);
    if (bytes === null) return directory.removeEntry(name, { recursive: true });
    const stream = await (await directory.getFileHandle(name, { create: true })).createWritable();
    await stream.write(new Uint8Array(bytes));
    await stream.close();
}"""
GET = """async (names) => {
    const name = names.pop();
    const file = await (await (await directoryAt(names)).getFileHandle(name)).getFile();
    return [...new Uint8Array(await file.arrayBuffer())];
}"""


class PrivateFolder:
    """The folder that `PICKER` picks, as another program sees it."""

    def __init__(self, page, name="Book"):
        self.page, self.name = page, name

    def put(self, path, content):
        """None deletes."""
        self.page.evaluate(PUT, [[self.name, *path.split("/")], None if content is None else list(content)])

    def get(self, path):
        """None if it is missing, or changes while it is read."""
        found = self.page.evaluate(
            f"names => ({GET})(names).catch(() => null)", [self.name, *path.split("/")]
        )
        return None if found is None else bytes(found)
