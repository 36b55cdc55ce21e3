"""Which commits fix a defect, and which commits they blame."""
