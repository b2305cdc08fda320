"""Alerts out: signed webhooks, and chat or e-mail through Apprise."""
