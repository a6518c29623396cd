# count.sh
. ./sizes.sh
printf 'kayıt/sayfa  sayfa\n'
for size in 16 64 256; do printf '%11d  %5d\n' "$size" "$(pages_for "$size")"; done
