import pytest

from bot.work.calculator import Calculator


@pytest.fixture
async def calculator():
    calculator = Calculator()
    yield calculator
    await calculator.close()
