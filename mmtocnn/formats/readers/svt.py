"""Street View Text: one XML file of upright words."""

import re
from typing import Any
from xml.sax import ContentHandler, SAXParseException
from xml.sax.xmlreader import Locator

from defusedxml import DefusedXmlException, sax

from mmtocnn.errors import InputError
from mmtocnn.formats import corners
from mmtocnn.formats.draft import DraftSet, Format
from mmtocnn.formats.label_files import LabelFile

_IMAGE = "An SVT image has an imageName."
_WORD = "An SVT taggedRectangle has x, y, width and height."


class _Handler(ContentHandler):
    """Gathers images and words with their line numbers, which an element tree would lose."""

    def __init__(self) -> None:
        super().__init__()
        self.images: list[dict[str, Any]] = []
        self._text: list[str] = []

    def setDocumentLocator(self, locator: Locator) -> None:
        self._position = locator

    def startElement(self, name: str, attrs: Any) -> None:
        self._text = []
        place = f"line {self._position.getLineNumber()}"
        if name == "image":
            self.images.append({"place": place, "words": []})
        elif name.lower() == "resolution" and self.images:
            self.images[-1].update(width=attrs.get("x"), height=attrs.get("y"))
        elif name == "taggedRectangle" and self.images:
            self.images[-1]["words"].append({**attrs, "place": place})

    def characters(self, content: str) -> None:
        self._text.append(content)

    def endElement(self, name: str) -> None:
        if name == "imageName" and self.images:
            self.images[-1]["imageName"] = "".join(self._text).strip()
        elif name == "tag" and self.images and self.images[-1]["words"]:
            self.images[-1]["words"][-1]["tag"] = "".join(self._text).strip()


def _parse(file: LabelFile) -> list[dict[str, Any]]:
    handler = _Handler()
    try:
        # The text is decoded already, so what the declaration says of its encoding is dropped.
        sax.parseString(re.sub(r"^\s*<\?xml[^>]*>", "", file.text()).encode(), handler)
    except SAXParseException as error:
        raise InputError(
            f"{file}, line {error.getLineNumber()}: not valid XML ({error.getMessage()}). "
            "Mend the file."
        ) from error
    except DefusedXmlException as error:
        raise InputError(
            f"{file}: declares XML entities, which are never expanded. Delete its DOCTYPE."
        ) from error
    except (LookupError, ValueError) as error:
        raise InputError(f"{file}: {error}. Save it as UTF-8.") from error
    return handler.images


def _read(files: list[LabelFile], labels: DraftSet) -> None:
    (file,) = files
    for entry in _parse(file):
        with labels.faults.at(file, entry["place"], _IMAGE):
            name = entry["imageName"]
            image = labels.add_image(file, name, entry.get("width"), entry.get("height"))
            for word in entry["words"]:
                with labels.faults.at(file, word["place"], _WORD) as place:
                    box = corners.from_xywh([word[key] for key in ("x", "y", "width", "height")])
                    image.add_text(place, box, word.get("tag"))


FORMAT = Format(
    name="svt",
    suffixes=(".xml",),
    orientation="stored",
    recognises=lambda file: any("imageName" in image for image in _parse(file)),
    read=_read,
    one_file=True,
)
