"""What a table keeps between rolls: characters, saved rolls, panels and fights."""
