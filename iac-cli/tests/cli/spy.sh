#!/bin/sh
# Stands in front of the engine in SPY_ENGINE, and records its arguments and interrupts in SPY_LOG.
if [ "$1" = version ] && [ -n "$SPY_VERSION" ]; then
    echo "$SPY_VERSION"
    exit
fi
echo "$* (process $$)" >> "$SPY_LOG"
"$SPY_ENGINE" "$@" &
engine=$!
# The pause leaves time for a wrongful second interrupt to arrive and be recorded.
trap 'echo SIGINT >> "$SPY_LOG"; sleep 1; kill -INT $engine; interrupted=1' INT
while :; do
    interrupted=
    wait $engine
    code=$?
    [ -n "$interrupted" ] || exit $code
done
