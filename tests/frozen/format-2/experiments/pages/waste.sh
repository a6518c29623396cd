# waste.sh
. ./sizes.sh
echo "son sayfada boş yer: $(( $(pages_for 256) * 256 - RECORDS ))"
