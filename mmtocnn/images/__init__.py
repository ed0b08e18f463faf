"""Finding, decoding, orienting, drawing on and saving images. Arrays are uint8 RGB, (H, W, 3)."""

from mmtocnn.images.decoding import MEAN_RGB, image_size, load_image, reorient
from mmtocnn.images.drawing import draw_polygons, save_image
from mmtocnn.images.opening import IMAGE_SUFFIXES, MAX_PIXELS
from mmtocnn.images.orientation import Orientation
from mmtocnn.images.picture import ImageSource, Picture, pages_of

__all__ = [
    "IMAGE_SUFFIXES",
    "MAX_PIXELS",
    "MEAN_RGB",
    "ImageSource",
    "Orientation",
    "Picture",
    "draw_polygons",
    "image_size",
    "load_image",
    "pages_of",
    "reorient",
    "save_image",
]
