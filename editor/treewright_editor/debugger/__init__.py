"""The debugger: why, the timeline, breakpoints, the heat map, recordings and attaching to a game."""
