#!/bin/sh
# An engine that misbehaves on request: engine.sh [FAULT MARKER]
# It commits FAULT when asked for a move, unless the file MARKER shows that it has done so before.
# Otherwise it is the real engine, which $PLYWARD names.
if [ $# -eq 0 ] || [ -e "$2" ]; then
    exec "$PLYWARD"
fi
while read -r command _; do
    case $command in
    uci) echo uciok ;;
    isready) echo readyok ;;
    go)
        : >"$2"
        case $1 in
        crash) echo "out of cheese" >&2 && exit 3 ;;
        orphan) sleep 600 & exit 0 ;;
        hang) trap '' HUP INT TERM; sleep 600 & echo $$ $! >"$2"; wait ;;
        flood) yes "info string $(printf '%0200d' 0)" ;;
        endless-line) cat /dev/zero ;;
        illegal) printf 'bestmove z9}\377\n' ;;
        no-move) echo bestmove ;;
        esac
        ;;
    esac
done
