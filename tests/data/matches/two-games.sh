#!/bin/sh
# An engine whose option Depth has another range in each of its games. It never moves.
deepest=99
while read -r line; do
    case $line in
    uci)
        echo "option name Game type combo default chess var chess var tictactoe"
        echo "option name Depth type spin default 5 min 1 max $deepest"
        echo uciok
        ;;
    "setoption name Game value tictactoe") deepest=9 ;;
    isready) echo readyok ;;
    esac
done
