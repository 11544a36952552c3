"""The self-test: the main job and each part that loads late, in an offscreen window."""
