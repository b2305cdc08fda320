"""Speech to utterances: microphones, browsers and recordings."""
