"""Text, workbooks and DataFrames into rows, cells and named columns."""
