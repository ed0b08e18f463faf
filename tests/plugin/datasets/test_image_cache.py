import numpy as np

from mmtocnn.datasets.image_cache import ImageCache


def test_only_the_images_that_fit_are_decoded_once():
    cache, decoded = ImageCache(megabytes=2), []
    for key in "abcabc":
        cache.get(key, lambda key=key: decoded.append(key) or np.zeros(2**20, np.uint8))
    assert "".join(decoded) == "abcc"
