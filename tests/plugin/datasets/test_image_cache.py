import multiprocessing

import numpy as np

from mmtocnn.datasets.image_cache import ImageCache


def test_only_the_images_that_fit_are_decoded_once():
    cache, decoded = ImageCache(megabytes=2), []
    for key in "abcabc":
        cache.get(key, lambda key=key: decoded.append(key) or np.zeros((500, 600, 3), np.uint8))
    assert "".join(decoded) == "abcc"


def test_a_worker_finds_what_another_has_decoded():
    cache, image = ImageCache(megabytes=1), np.arange(60, dtype=np.uint8).reshape(4, 5, 3)
    worker = multiprocessing.get_context("fork").Process(target=cache.get, args=("a", image.copy))
    worker.start()
    worker.join()
    assert np.array_equal(cache.get("a", lambda: image * 0), image)
