"""Transcripts, chat logs and exports, recognised by their content."""
