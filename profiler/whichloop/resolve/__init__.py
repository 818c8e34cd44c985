"""Turn a raw recording into the model. This is cheap, and needs no second process."""
