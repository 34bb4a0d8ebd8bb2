"""The game's data: cards, commands, events and state, and how events make the state."""
