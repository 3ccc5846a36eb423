#!/bin/sh
# Becomes the engine in REAL_ENGINE. Before the subcommand SABOTAGE_AT, it runs SABOTAGE.
if [ "$1" = "$SABOTAGE_AT" ]; then
    eval "$SABOTAGE"
fi
exec "$REAL_ENGINE" "$@"
