"""Reading defect data sets as people have them."""
