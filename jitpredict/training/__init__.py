"""From labelled commits to a model file, and the backtest that judges it."""
