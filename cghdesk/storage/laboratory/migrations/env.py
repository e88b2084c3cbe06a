"""Alembic runs this file to apply the revisions."""

from alembic import context

from cghdesk.storage.laboratory.tables import VERSION_TABLE

context.configure(context.config.attributes["connection"], version_table=VERSION_TABLE, transactional_ddl=True)
context.run_migrations()
