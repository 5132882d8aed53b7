"""The tree that every stage shares, and what can be said of it without rolling or counting."""
