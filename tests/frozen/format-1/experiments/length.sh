# Measures the JSON that it is given.
printf '{"bytes": %d}' "$(wc -c)"
