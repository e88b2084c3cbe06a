; An Inno Setup script for dist\cghdesk. It has never been compiled.

[Setup]
AppName=cghdesk
AppVersion=0.1.0
DefaultDirName={autopf}\cghdesk
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
OutputDir=..\..\dist
OutputBaseFilename=cghdesk-setup

[Files]
Source: "..\..\dist\cghdesk\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\cghdesk"; Filename: "{app}\cghdesk-window.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.cghdesk"; ValueType: string; ValueData: "cghdesk.Project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\cghdesk.Project"; ValueType: string; ValueData: "cghdesk project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\cghdesk.Project\DefaultIcon"; ValueType: string; ValueData: "{app}\cghdesk-window.exe,0"
Root: HKA; Subkey: "Software\Classes\cghdesk.Project\shell\open\command"; ValueType: string; ValueData: """{app}\cghdesk-window.exe"" ""%1"""
