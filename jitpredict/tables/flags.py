"""The words that data sets use for yes and no, or for a faulty and a clean row."""

_YES = "true t yes y wahr vrai verdadero buggy bug defective defect faulty fp"
_NO = "false f no n falsch faux falso clean nonbuggy non-buggy nondefective non-defective non-faulty nfp"
FLAGS = dict.fromkeys(_YES.split(), 1.0) | dict.fromkeys(_NO.split(), 0.0)
