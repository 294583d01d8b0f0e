"""Small pictures of animals, made on first use. They carry no metadata, and the folder may be deleted at any time."""

from reid_core.catalog.queries import Animal
from reid_core.catalog.store import Store
from reid_core.files import write_whole
from reid_core.media.encode import to_jpeg
from reid_core.segmentation.chip import Frame

SIDE = 420


def thumbnail(store: Store, animal: Animal) -> bytes:
    path = store.folder / "thumbnails" / f"{animal.key}.jpg"
    if not path.is_file():
        frame = Frame(store.photo(animal))
        write_whole(path, to_jpeg(frame.picture(frame.view_of(store.region(animal)), SIDE), 82))
    return path.read_bytes()
