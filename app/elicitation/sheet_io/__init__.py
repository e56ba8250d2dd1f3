"""Reading and writing elicitation sheets as spreadsheets and ELAN files."""
