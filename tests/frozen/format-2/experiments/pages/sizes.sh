# sizes.sh
RECORDS=18500
pages_for() { echo $(( (RECORDS + $1 - 1) / $1 )); }
