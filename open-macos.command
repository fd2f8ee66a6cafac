#!/bin/sh
# Opens mhbench's page. The first time, it installs mhbench into this folder's own environment.
cd "$(dirname "$0")" || exit 1
for python in python3 python3.14 python3.13 python3.12 python3.11; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        exec "$python" launcher/launch.py "$@"
    fi
done
cat launcher/no-python.txt
exit 1
