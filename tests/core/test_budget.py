import pytest

from core.budget import (
    MOST_BYTES,
    STEPS_A_SECOND,
    Budget,
    OverBudgetError,
    Overrun,
    first_to_finish,
    paced,
    spend,
    within,
)


def taking(seconds):
    spend(seconds * STEPS_A_SECOND)
    return seconds


def test_steps_add_up_until_the_budget_is_spent():
    with Budget(10):
        taking(6)
        with pytest.raises(OverBudgetError):
            taking(5)
        taking(4)


def test_an_inner_budget_spends_the_outer_and_has_no_more_than_it():
    with Budget(10) as outer:
        with Budget(100):
            taking(7)
            with pytest.raises(OverBudgetError):
                taking(4)
        assert outer.left == 3 * STEPS_A_SECOND


def test_memory_is_limited_whatever_the_time():
    with pytest.raises(OverBudgetError), Budget(1e9):
        spend(0, MOST_BYTES + 1)


def test_a_hopeless_loop_gives_way_early_and_one_that_fits_ends():
    with Budget(1000):
        assert sum(taking(9) for _ in paced(range(100))) == 900
    with Budget(1000) as budget, pytest.raises(OverBudgetError):
        sum(taking(9) for _ in paced(range(1000)))
    assert budget.left > 900 * STEPS_A_SECOND


def test_a_slow_method_does_not_keep_a_quick_one_waiting():
    def slow():
        return sum(taking(0.1) for _ in range(900))

    with Budget(100) as budget:
        assert first_to_finish(slow, lambda: taking(1)) == 1
    assert budget.left > 90 * STEPS_A_SECOND
    with Budget(100):
        assert first_to_finish(slow, lambda: taking(500)) == pytest.approx(90)


def test_work_leaves_a_place_before_a_step_that_is_too_long_for_it():
    with pytest.raises(Overrun) as overrun:
        within(60, lambda: taking(100))
    assert overrun.value.seconds == 100
    assert within(60, lambda: taking(1)) == 1
