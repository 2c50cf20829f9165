# Where `.ci/install` puts the tools that this machine lacks, and that its own Debian does not have.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/holdthreat
forky=$tools/forky
export PATH=$tools/conda/lib/dotnet:$PATH:$tools/bin:$tools/conda/bin
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
as_root=()
((EUID == 0)) || as_root=(sudo)

# Installs packages of Debian's `forky` in a folder of their own. It has Godot 4.6, and Rust for Windows.
install_from_forky() {
  mkdir -p "$tools"
  [[ -x $forky/usr/bin/apt-get ]] ||
    "${as_root[@]}" debootstrap --variant=minbase forky "$forky" "" /usr/share/debootstrap/scripts/sid >/dev/null
  "${as_root[@]}" chroot "$forky" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}
