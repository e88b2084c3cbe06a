<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-cghdesk">
    <comment>cghdesk project</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="cghdesk"/>
    <glob pattern="*.cghdesk"/>
  </mime-type>
</mime-info>
