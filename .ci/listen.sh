# `listen LOG COMMAND...` starts a command of the program on a free port, and sets `address` once it has printed one.
# The caller must end the process, whose id is in `$!`.
listen() {
  local log=$1
  shift
  # The log is emptied first, so that the address of an earlier server is never read.
  : >"$log"
  "$@" --port 0 >"$log" 2>&1 &
  for _ in {1..300}; do
    address=$(grep -om1 '127\.0\.0\.1:[0-9]*' "$log" | head -n 1) && return
    sleep 0.1
  done
  kill $! 2>/dev/null
  cat "$log" >&2
  return 1
}
