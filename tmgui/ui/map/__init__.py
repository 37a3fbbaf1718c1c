"""The map: routes, stays and the tiles behind them."""
