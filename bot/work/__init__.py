"""Work whose cost a user controls: when it runs, and where. `scheduler` has the rule."""
