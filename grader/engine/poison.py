"""What memory and registers hold before anything writes them."""

# NaN as a float, a half and a bfloat16, and far from any index or count as an int (-5898331).
# The float is a signalling NaN, so arithmetic changes its bits: "added to" differs from "never written".
POISON = 0xFFA5FFA5
POISON_WORD = (POISON << 32 | POISON) - (1 << 64)  # twice over, as an int64
