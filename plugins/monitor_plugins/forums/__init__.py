"""Forums: Discourse, RSS and Atom."""
