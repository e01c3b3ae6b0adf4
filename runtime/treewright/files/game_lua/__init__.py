"""What a project takes from the game's own Lua files, read afresh and never saved."""
