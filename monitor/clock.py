def clock(seconds: float) -> str:
    """A length of time as people read it: 4:05, or 1:04:05."""
    minutes, second = divmod(int(max(0, seconds)), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"
