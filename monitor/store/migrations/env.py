"""Alembic runs this, on the connection that `Database` hands it."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table="format_version")
context.run_migrations()
