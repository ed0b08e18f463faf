"""Pascal VOC: an XML file of upright boxes for each image."""

from mmtocnn.formats import corners
from mmtocnn.formats.draft import DraftSet, Format
from mmtocnn.formats.label_files import LabelFile, flag

_OBJECT = "A VOC object has a name and a bndbox with xmin, ymin, xmax and ymax."


def _read(files: list[LabelFile], labels: DraftSet) -> None:
    boxes = []
    for file in files:
        with labels.faults.at(file):
            root = file.xml()
            if root.tag != "annotation" and labels.passes_over(file, file.path.stem):
                continue
            size = (float(root.findtext(f"size/{side}") or 0) for side in ("width", "height"))
            image = labels.add_image_of(file, file.path.stem, *size)
            for number, entry in enumerate(root.findall("object"), 1):
                with labels.faults.at(file, f"object {number}", _OBJECT) as place:
                    sides = ("xmin", "ymin", "xmax", "ymax")
                    box = corners.from_box(entry.findtext(f"bndbox/{side}") for side in sides)
                    name = entry.findtext("name", "").strip()
                    boxes.append((image, place, box, name, flag(entry.findtext("difficult"))))
    names = {name for _, _, _, name, _ in boxes}
    text = labels.text_classes(names)
    for image in labels.drafts:
        image.objects_labelled = bool(names - text)
    for image, place, box, name, difficult in boxes:
        if name in text:
            image.add_text(place, box, dont_care=difficult)
        else:
            image.add_object(box, name, difficult)


FORMAT = Format(
    name="voc",
    suffixes=(".xml",),
    orientation="displayed",
    recognises=lambda file: file.xml().tag == "annotation",
    read=_read,
)
