# Where `.ci/install` puts the tools that this machine lacks, and that its own Debian does not have.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/holdthreat
export PATH=$tools/conda/lib/dotnet:$PATH:$tools/bin:$tools/conda/bin
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
as_root=()
((EUID == 0)) || as_root=(sudo)
