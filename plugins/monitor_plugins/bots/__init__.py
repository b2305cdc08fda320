"""Meeting bots, the way into Zoom, Teams and Meet."""
