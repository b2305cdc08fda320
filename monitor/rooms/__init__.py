"""Stored meetings at work: each in order and off the event loop. A server holds them, or a cluster's shards do."""
