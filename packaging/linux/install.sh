#!/bin/sh
# Gives this user a menu entry, an icon and the .cghdesk file type for the program in this folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}

install -D -m 644 "$here/cghdesk.svg" "$data/icons/hicolor/scalable/apps/cghdesk.svg"
install -D -m 644 "$here/cghdesk.xml" "$data/mime/packages/cghdesk.xml"
mkdir -p "$data/applications"
{
    grep -v '^Exec=' "$here/cghdesk.desktop"
    printf 'Exec="%s/cghdesk" %%F\n' "$here"
} > "$data/applications/cghdesk.desktop"
if command -v update-mime-database > /dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database > /dev/null; then update-desktop-database "$data/applications"; fi
echo "cghdesk is in the applications menu, and opens .cghdesk files."
