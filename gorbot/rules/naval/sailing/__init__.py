"""Carrying out posts: the chart, the turns and their clocks, and boardings."""
