"""`pytest --smalti` renders the whole run on Smalti."""

import pytest

import smalti


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--smalti", action="store_true", help="render OpenGL headless, on Smalti")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py may import what draws, so this comes before them."""
    if not early_config.known_args_namespace.smalti:
        return
    try:
        smalti.use()
    except smalti.TooLateError as error:
        raise pytest.UsageError(f"--smalti: {error}") from error
