"""Questions about dice that go beyond the odds of one roll."""
