#!/bin/sh
# Runs a task on a worker, from the archive $1: ladle-ARCHITECTURE-HASH.
# Spark passes on only the exit code, which failures.cc puts into words.
name=${1##*/}
case $name in "ladle-$(uname -m)-"*) ;; *) exit 90 ;; esac

# A cleaner of old files may have taken some of them.
is_whole() {
  (cd "$1" && xargs ls <contents) >/dev/null 2>&1
}

# Into the folder $1, where other tasks may be doing the same.
unpack() {
  is_whole "$1/$name" && return
  find "$1" -maxdepth 1 -name 'ladle-*-*' -type d -mtime +7 -exec rm -rf {} +
  new=$(mktemp -d "$1/$name.XXXXXX") || return
  if tar -xzmf - --no-same-owner -C "$new" <"$2" && is_whole "$new"; then
    [ ! -e "$1/$name" ] || is_whole "$1/$name" || rm -rf "${1:?}/$name"
    mv -T "$new" "$1/$name" 2>/dev/null
  fi
  rm -rf "$new"
  is_whole "$1/$name"
}

unpack_in_turn() (
  exec 9>"$1/lock"
  flock 9 2>/dev/null
  chmod u+x "$1/lock" && [ -x "$1/lock" ] && unpack "$@"
)

# Later jobs find it there, unless the folder is not this user's alone or allows no programs.
umask 077
folder=${TMPDIR:-/tmp}/ladle-$(id -u)
mkdir -p "$folder"
if [ "$(stat -c %u:%A "$folder")" != "$(id -u):drwx------" ] || ! unpack_in_turn "$folder" "$1"; then
  folder=$(cd "${1%/*}" && pwd)/unpacked
  mkdir -p "$folder" && unpack_in_turn "$folder" "$1" || exit 91
fi
touch "$folder/$name"
LD_LIBRARY_PATH=$folder/$name/lib:$folder/$name/lib/mariadb exec "$folder/$name/bin/ladle" spark-task
