; Inno Setup 6.3 or later. Untested. windows.py defines Version and Folder.
#define Window "{app}\forecaster-window.exe"

[Setup]
AppId=Forecaster
AppName=Forecaster
AppVersion={#Version}
DefaultDirName={autopf}\Forecaster
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
UninstallDisplayIcon={#Window}
Compression=lzma2
SolidCompression=yes
WizardStyle=modern

[InstallDelete]
; An earlier version's libraries must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Folder}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Forecaster"; Filename: "{#Window}"

[Registry]
Root: HKA; Subkey: "Software\Classes\.forecaster"; ValueType: string; ValueData: "Forecaster.Project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Forecaster.Project"; ValueType: string; ValueData: "Forecaster project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Forecaster.Project\DefaultIcon"; ValueType: string; ValueData: "{#Window},0"
Root: HKA; Subkey: "Software\Classes\Forecaster.Project\shell\open\command"; ValueType: string; ValueData: """{#Window}"" ""%1"""

[Run]
Filename: "{#Window}"; Description: "Start Forecaster"; Flags: nowait postinstall skipifsilent
