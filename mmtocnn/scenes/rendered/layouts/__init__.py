"""Each kind of page, as a function from ``Assets`` to HTML."""
