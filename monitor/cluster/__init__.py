"""More than one machine. Ray places, watches and restarts the actors; PostgreSQL holds everything that must last."""
