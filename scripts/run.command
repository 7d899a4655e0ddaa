#!/bin/bash
# On a Mac, double-click this file to open Logit Lab.
"$(dirname "$0")/run" "$@" && exit
status=$?
# Terminal can be set to close the window, and the message with it.
[ $# = 0 ] && [ -t 0 ] && read -rp "Press Return to close."
exit $status
