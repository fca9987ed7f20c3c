"""Smalti, an OpenGL driver that needs no GPU. Call `use()` before anything draws."""

import functools
import os

from smalti import _headless, _loader
from smalti._loader import TooLateError

__all__ = ["TooLateError", "use"]


@functools.cache
def use() -> None:
    """Makes OpenGL render headless on Smalti, in this process and in those that it starts from now on.

    Calling it again does nothing. Raises TooLateError, and changes nothing, if another driver is already chosen.
    """
    _loader.refuse_other_drivers()
    _headless.refuse_settled_libraries()
    _loader.select_driver()
    os.environ.update(_headless.settings())
    _headless.adapt_moderngl()
