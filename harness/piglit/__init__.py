"""Runs piglit's `quick` profile, or a part of it, at far less cost than piglit's own runner."""
