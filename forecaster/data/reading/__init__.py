"""From the bytes of one source to its series. `reader.py` leads through the other modules."""
