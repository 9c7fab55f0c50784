"""The first lessons' houses as plain numbers, for a picture that should not wait for pandas."""

COLUMNS = {"area (100 sq ft)": [10, 15, 18, 24, 30], "price ($1,000)": [250, 380, 410, 540, 620]}
